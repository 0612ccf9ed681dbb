import { rmSync } from "node:fs";
import path from "node:path";
import { ASSETS, bundleForBrowser, type BuildStep } from "./step";

const output = path.join(ASSETS, "editor");

/** Monaco is bundled outside Next, whose build it would make six times slower. */
export const step: BuildStep = {
  output,
  async run() {
    rmSync(output, { recursive: true, force: true });
    await Promise.all([
      bundleForBrowser({
        entryPoints: { editor: "app/workbench/editor/monaco/index.ts" },
        outdir: output,
        globalName: "warrenEditor",
        loader: { ".ttf": "file" },
        // Monaco reads this only to find workers, and is told where its one worker is.
        define: { "import.meta.url": "document.baseURI" },
      }),
      bundleForBrowser({ entryPoints: { worker: "monaco-editor/editor/editor.worker" }, outdir: output }),
    ]);
  },
};
