import type { Plugin } from "esbuild";
import path from "node:path";
import { X509_ASSET } from "../../sandbox/kernel/tls/library";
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

/** Leaves the `import()` of the code for certificates to the browser, which finds it beside the machine's script. */
const x509OnFirstUse: Plugin = {
  name: "x509-on-first-use",
  setup: (build) =>
    build.onResolve({ filter: /\/x509$/ }, ({ kind, importer }) =>
      kind === "dynamic-import"
        ? { path: `./${path.basename(X509_ASSET)}`, external: true }
        : { errors: [{ text: `${importer} may import only the types of sandbox/x509.` }] },
    ),
};

export const step: BuildStep = {
  output,
  async run() {
    await bundleForBrowser({
      entryPoints: ["sandbox/x509/index.ts"],
      outfile: path.join(ASSETS, X509_ASSET),
      format: "esm",
    });
    await bundleForBrowser({
      entryPoints: {
        machine: "sandbox/host/worker/machine-worker.ts",
        frame: "sandbox/host/frame/frame-main.ts",
        headless: "sandbox/host/page/headless-page.ts",
      },
      outdir: output,
      plugins: [englishOnly, x509OnFirstUse],
    });
  },
};
