import path from "node:path";
import { ASSETS, bundleForBrowser, type BuildStep } from "./step";

const output = path.join(ASSETS, "sandbox");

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
    }),
};
