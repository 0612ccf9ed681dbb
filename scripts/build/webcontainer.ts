import path from "node:path";
import { ASSETS, bundle, type BuildStep } from "./step";

const output = path.join(ASSETS, "webcontainer");

export const step: BuildStep = {
  output,
  async run() {
    await bundle({
      entryPoints: ["sandbox/runtimes/webcontainer/relay.ts"],
      outdir: output,
      platform: "node",
      target: "node18",
    });
  },
};
