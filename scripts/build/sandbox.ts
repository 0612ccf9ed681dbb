import type { Plugin } from "esbuild";
import path from "node:path";
import { ASSETS, bundleForBrowser, type BuildStep } from "./step";

const output = path.join(ASSETS, "sandbox");

/** zod's `z` holds its messages in every language, a sixth of the machine's script, and only English is shown. */
const englishOnly: Plugin = {
  name: "english-only",
  setup: (build) =>
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

export const step: BuildStep = {
  output,
  run: () =>
    bundleForBrowser({
      entryPoints: {
        machine: "sandbox/host/machine-worker.ts",
        frame: "sandbox/host/frame-main.ts",
        headless: "sandbox/host/headless-page.ts",
      },
      outdir: output,
      plugins: [englishOnly],
    }),
};
