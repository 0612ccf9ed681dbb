import { zipSync } from "fflate";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LIBRARY_PATHS } from "../../sandbox/runtimes/python/interpreter";
import { packBundle, STDLIB_BUNDLE } from "../../sandbox/runtimes/python/packages/bundle";
import { Compiler } from "../../sandbox/runtimes/python/packages/compiler";
import { pyodideFile, standardLibrary } from "./python-library";
import { ASSETS, type BuildStep } from "./step";

/** Small or seldom used, or large and in the snapshot already. */
const LEFT_AS_SOURCE = /^(encodings|asyncio|xmlrpc|xml\/(dom|sax))\/|^(mailbox|imaplib|pickletools)\.py$/;

const file = path.join(ASSETS, STDLIB_BUNDLE);

/** Packages import far more of the library than the snapshot holds. Programs without them never download this. */
export const step: BuildStep = {
  reads: ["sandbox/runtimes/python/stdlib"],
  output: path.dirname(file),
  async run() {
    const library = standardLibrary();
    const libraries = { stdlib: zipSync(library, { level: 0 }), packages: zipSync({}) };
    const compiler = await Compiler.start(pyodideFile("pyodide.asm.wasm"), libraries);
    const compiled = Object.entries(library)
      .filter(([name]) => name.endsWith(".py") && !LEFT_AS_SOURCE.test(name))
      .map(([name, source]) => [
        `__pycache__/stdlib/${name}c`,
        compiler.compile(source, `${LIBRARY_PATHS.stdlib}/${name}`)!,
      ]);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, packBundle(Object.fromEntries(compiled) as Record<string, Uint8Array>));
  },
};
