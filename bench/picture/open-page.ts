import { build } from "esbuild";
import path from "node:path";
import type { Browser, Page } from "playwright-core";
import { DIST, ROOT } from "../../scripts/build/step";

const HTML = `<!doctype html><html lang="en"><title>Picture</title><link rel="stylesheet" href="/page.css">
<main style="height: 100vh"></main><script src="/page.js"></script>`;

export async function openPicturePage(browser: Browser, nodes = 1): Promise<Page> {
  const { outputFiles } = await build({
    entryPoints: [path.join(ROOT, "bench/picture/page.tsx")],
    outdir: "/",
    bundle: true,
    minify: true,
    write: false,
  });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.context().route("http://localhost/**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.startsWith("/assets/")) return route.fulfill({ path: path.join(DIST, pathname) });
    const file = outputFiles.find((each) => `/${path.basename(each.path)}` === pathname);
    const contentType = file ? `text/${pathname.endsWith(".css") ? "css" : "javascript"}` : "text/html";
    return route.fulfill({ contentType: `${contentType}; charset=utf-8`, body: file?.text ?? HTML });
  });
  await page.goto(`http://localhost/?nodes=${nodes}`);
  await page.evaluate(() => picture.warm());
  return page;
}
