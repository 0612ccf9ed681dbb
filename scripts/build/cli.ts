import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import manifest from "../../package.json";
import { bundle, DIST, ROOT, type BuildStep } from "./step";

const output = path.join(DIST, "cli");

export const step: BuildStep = {
  reads: ["cli/commands"],
  output,
  async run() {
    rmSync(output, { recursive: true, force: true });
    // One bundle for each command, so that a command loads only what it uses.
    const commands = readdirSync(path.join(ROOT, "cli/commands")).map((file) => `cli/commands/${file}`);
    await bundle({
      entryPoints: ["cli/main.ts", ...commands],
      entryNames: "[name]",
      outdir: output,
      chunkNames: "chunks/[name]-[hash]",
      splitting: true,
      platform: "node",
      format: "esm",
      target: "node20",
      // Pyodide mentions `ws`, for sockets that Warren never lets it open.
      external: [...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }), "ws"],
      logOverride: { "direct-eval": "silent" },
      loader: { ".css": "text" },
    });
    // One file, since nothing else of Warren is in sight where it runs.
    await bundle({
      entryPoints: ["cli/native/agent/agent.ts"],
      outfile: path.join(output, "native-agent.js"),
      platform: "node",
      format: "esm",
      target: "node20",
    });
  },
};
