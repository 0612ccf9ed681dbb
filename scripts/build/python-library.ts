import { unzipSync, zipSync } from "fflate";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { LIBRARY_PATHS } from "../../sandbox/runtimes/python/interpreter";
import { Compiler } from "../../sandbox/runtimes/python/packages/compiler";
import { ROOT } from "./step";

/** Modules that Pyodide omits, or that have to differ here. They are compiled only when a program imports them. */
const OWN_MODULES = path.join(ROOT, "sandbox/runtimes/python/stdlib");
/** Pyodide's bridge to JavaScript, which is never started, and the stand-ins for two modules that are there in C. */
const UNUSED = /^_?pyodide\/|^_py(io|datetime)\.py$/;

export function pyodideFile(name: string): Buffer<ArrayBuffer> {
  return readFileSync(createRequire(import.meta.url).resolve(`pyodide/${name}`));
}

/** The source files of the standard library, as programs see it. */
export function standardLibrary(): Record<string, Uint8Array> {
  const pyodide = Object.entries(unzipSync(pyodideFile("python_stdlib.zip")))
    .filter(([name]) => !UNUSED.test(name))
    // `sysconfig` finds its data by `sys.platform`.
    .map(([name, source]) => [name.replace("_sysconfigdata__emscripten_", "_sysconfigdata__linux_"), source] as const);
  const own = readdirSync(OWN_MODULES, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".py"))
    .toSorted()
    .map((name) => [name.replaceAll(path.sep, "/"), readFileSync(path.join(OWN_MODULES, name))] as const);
  return Object.fromEntries([...pyodide, ...own]);
}

/** The `.pyc` files of the modules that are wanted, named as their sources but for the extension. */
export async function bytecodeOf(
  library: Record<string, Uint8Array>,
  isWanted: (name: string) => boolean,
): Promise<Record<string, Uint8Array>> {
  const libraries = { stdlib: zipSync(library, { level: 0 }), packages: zipSync({}) };
  const compiler = await Compiler.start(pyodideFile("pyodide.asm.wasm"), libraries);
  const compiled = Object.entries(library)
    .filter(([name]) => name.endsWith(".py") && isWanted(name))
    .map(([name, source]) => [`${name}c`, compiler.compile(source, `${LIBRARY_PATHS.stdlib}/${name}`)!] as const);
  return Object.fromEntries(compiled);
}
