// The lesson page as a student meets it: a built site on a static host that compresses, in a browser with no cache.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type Browser, type Page } from "playwright-core";
import sirv from "sirv";
import { browserLaunchOptions } from "../cli/find-browser";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { listen } from "../cli/site/listen";
import { buildSite, Scratch } from "../tests/support/site";
import { medianOf, millisecondsFor, type Figure } from "./figure";
import { slowLinkTo } from "./slow-link";

const LANGUAGES = { Python: "Python is ready", JavaScript: "Node.js is ready" };
const CORE_LESSONS = ["hello-queue", "work-queues", "pub-sub-logs", "ml-pipeline"];
/** Long enough for a spare process to be warm again. */
const PAUSE_MS = 1000;

function atMost(work: string, value: number, limitMs: number): Figure {
  return { work, value, unit: "ms", target: { text: `at most ${limitMs} ms`, met: value <= limitMs } };
}

function compress(dir: string): void {
  for (const name of readdirSync(dir, { recursive: true, encoding: "utf8" })) {
    const file = path.join(dir, name);
    if (/\.(html|js|css|json|wasm)$/.test(name)) writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  }
}

async function newPage(browser: { newPage(): Promise<Page> }): Promise<Page> {
  const page = await browser.newPage();
  await page.setViewportSize({ width: 1366, height: 768 });
  page.setDefaultTimeout(180_000);
  return page;
}

function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Timed inside the page, from the click until `text` is in the element, so that Playwright's polling is left out. */
function clickUntil(page: Page, name: string, selector: string, text: string): Promise<number> {
  return page.getByRole("button", { name, exact: true }).evaluate(
    (button: HTMLElement, wanted) =>
      new Promise<number>((resolve) => {
        const start = performance.now();
        const observer = new MutationObserver(() => {
          if (!document.querySelector(wanted.selector)?.textContent.includes(wanted.text)) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
        button.click();
      }),
    { selector, text },
  );
}

async function runToOutput(page: Page): Promise<number> {
  await press(page, "Clear terminal 1");
  await page.waitForTimeout(PAUSE_MS);
  const milliseconds = await clickUntil(page, "Run", '[data-terminal="1"] .xterm-rows', "Sent");
  await page.getByRole("tab", { name: "Terminal 1" }).waitFor();
  return milliseconds;
}

async function warmPage(browser: Browser, site: string, language: string, ready: string): Promise<Figure[]> {
  const page = await newPage(browser);
  await page.goto(`${site}lessons/hello-queue/`);
  await page.getByRole("radio", { name: language }).check();
  await page.getByText(ready).waitFor();
  const figures = [atMost(`Run to first output, ${language}`, await medianOf(7, () => runToOutput(page)), 100)];

  for (const slug of CORE_LESSONS) {
    await page.goto(`${site}lessons/${slug}/`);
    await press(page, "Solution");
    await press(page, "Use the solution");
    await page.getByText(ready).waitFor();
    await page.waitForTimeout(PAUSE_MS);
    const milliseconds = await clickUntil(page, "Check", '[aria-label="Results"] output', " points");
    await page.getByText("All checks passed").waitFor({ timeout: 1000 });
    figures.push(atMost(`The first Check of ${slug}, ${language}`, milliseconds, 3000));
  }
  await page.close();
  return figures;
}

/** When the text, the editor and a warm Python are there, from the start of the visit. */
async function firstVisit(site: string, cpuSlowdown: number): Promise<[number, number, number]> {
  // A profile on disk, since a private window's cache is too small for Python.
  await using profile = await chromium.launchPersistentContext("", browserLaunchOptions());
  const page = await newPage(profile);
  await (await profile.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: cpuSlowdown });
  const visit = page.goto(`${site}lessons/hello-queue/`, { waitUntil: "commit" });
  return await Promise.all([
    millisecondsFor(() => visit.then(() => page.getByRole("heading", { name: "Hello, queue", level: 1 }).waitFor())),
    millisecondsFor(() => visit.then(() => page.locator(".view-line").first().waitFor())),
    millisecondsFor(() => visit.then(() => page.getByText(LANGUAGES.Python).waitFor())),
  ]);
}

async function slowFirstVisit(site: string): Promise<Figure[]> {
  using link = await slowLinkTo(site);
  const times = await firstVisit(link.url, 4);
  const visit = "First visit at 10 Mbit/s, page's CPU slowed 4×";
  const parts = ["the text is there", "the editor is there"];
  const megabytes = link.bytesCarried() / 1e6;
  return [
    ...parts.map((part, index) => ({ work: `${visit}: ${part}`, value: times[index]!, unit: "ms" })),
    atMost(`${visit}: Python is warm`, times[2], 8000),
    { work: "Downloaded by then", value: megabytes, unit: "MB", target: { text: "8 MB", met: megabytes <= 8 } },
  ];
}

export async function measure(): Promise<Figure[]> {
  using scratch = new Scratch();
  await buildSite(BUNDLED_COURSE_DIR, scratch.dir);
  compress(scratch.dir);
  const server = createServer(sirv(scratch.dir, { gzip: true, etag: true }));
  const { href: site } = await listen(server, { host: "127.0.0.1", port: 0 });
  const browser = await chromium.launch(browserLaunchOptions());
  try {
    const [, , python] = await firstVisit(site, 1);
    const figures = [atMost("First visit: Python is warm", python, 10_000), ...(await slowFirstVisit(site))];
    for (const [language, ready] of Object.entries(LANGUAGES)) {
      figures.push(...(await warmPage(browser, site, language, ready)));
    }
    return figures;
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
}
