import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { BASE_PATH_PLACEHOLDER, SITE_PATHS } from "../../sandbox/lesson/site";
import { PYTHON_PACKAGES, thirdPartyNotices } from "./notices";
import { bundleForBrowser, DIST, ROOT, type BuildStep } from "./step";

const output = path.join(DIST, "shell");
const exported = path.join(ROOT, "out");

/** Each page's template, and where Next exports it. */
const PAGES = {
  home: "index.html",
  lesson: "lesson/index.html",
  playground: "playground/index.html",
  glossary: "glossary/index.html",
  broker: "broker/index.html",
  "not-found": "404.html",
};

/** A browser that would load these cannot run the sandbox anyway. */
const OLD_BROWSER_POLYFILLS = /<script src="[^"]*(\/_next\/[^"]+)" noModule[^>]*><\/script>/;

function exportWithNext(): void {
  execFileSync(process.execPath, [createRequire(import.meta.url).resolve("next/dist/bin/next"), "build"], {
    cwd: ROOT,
    env: {
      ...process.env,
      NEXT_PUBLIC_BASE_PATH: BASE_PATH_PLACEHOLDER,
      NEXT_TELEMETRY_DISABLED: "1",
      // Next would add a build machine's id to the address of every script.
      NEXT_DEPLOYMENT_ID: undefined,
    },
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** A server may be reading the old folder, so it goes only when the new one is whole. */
function swapIn(staged: string): void {
  const old = `${output}.old`;
  rmSync(old, { recursive: true, force: true });
  if (existsSync(output)) renameSync(output, old);
  renameSync(staged, output);
  rmSync(old, { recursive: true, force: true });
}

export const step: BuildStep = {
  reads: ["app", "next.config.mjs", path.relative(ROOT, PYTHON_PACKAGES)],
  compiles: ["app/**/*.tsx"],
  output,
  async run() {
    exportWithNext();
    const staged = `${output}.new`;
    rmSync(staged, { recursive: true, force: true });
    mkdirSync(path.join(staged, "static"), { recursive: true });
    cpSync(path.join(exported, "_next"), path.join(staged, "static/_next"), { recursive: true });
    for (const icon of readdirSync(exported).filter((name) => /\.(svg|png)$/.test(name))) {
      cpSync(path.join(exported, icon), path.join(staged, "static", icon));
    }
    for (const [name, file] of Object.entries(PAGES)) {
      const html = readFileSync(path.join(exported, file), "utf8");
      const polyfills = OLD_BROWSER_POLYFILLS.exec(html)?.[1];
      if (polyfills) rmSync(path.join(staged, "static", polyfills), { force: true });
      writeFileSync(path.join(staged, `${name}.html`), html.replace(OLD_BROWSER_POLYFILLS, ""));
    }
    rmSync(exported, { recursive: true });

    writeFileSync(path.join(staged, "static", SITE_PATHS.notices), thirdPartyNotices());
    await bundleForBrowser({
      entryPoints: { "service-worker": "app/offline/service-worker.ts", scorm: "app/scorm/launcher.ts" },
      outdir: staged,
    });
    swapIn(staged);
  },
};
