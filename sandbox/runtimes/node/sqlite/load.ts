// `node:sqlite` is a download of its own, which a program gets before it starts if one of the learner's scripts names it.

import { decodeText } from "../../../bytes/text";
import { standIn } from "../builtins/unavailable";
import { codedError, invalidArgument } from "../errors";
import type { Program } from "../program";
import { SQLITE_ASSETS, SQLITE_GLOBAL } from "./assets";
import type { SqliteHost } from "./engine";
import type { createModule } from "./index";

const NAME_IT = 'Name it in one of your own files, as in import "node:sqlite".';
const { Function: BrowserFunction, WebAssembly: BrowserWasm } = globalThis;

interface Loaded {
  createModule: typeof createModule;
  code: WebAssembly.Module;
}

let loaded: Loaded | undefined;
const modules = new WeakMap<Program, object>();

export async function loadSqliteIfNamed(program: Program): Promise<void> {
  if (!program.sharing.mentions(/node:sqlite/)) return;
  if (!loaded) {
    const [script, code] = await program.link.bundles([SQLITE_ASSETS.script, SQLITE_ASSETS.code]);
    const bundle = new BrowserFunction(`${decodeText(script!)}; return ${SQLITE_GLOBAL}`)() as Pick<
      Loaded,
      "createModule"
    >;
    loaded = { createModule: bundle.createModule, code: new BrowserWasm.Module(code as Uint8Array<ArrayBuffer>) };
  }
  const host: SqliteHost = { program, code: loaded.code, codedError, invalidArgument };
  modules.set(program, loaded.createModule(host));
}

export function sqliteFor(program: Program): object {
  return modules.get(program) ?? standIn("node:sqlite", NAME_IT);
}
