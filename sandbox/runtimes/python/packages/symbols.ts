// Emscripten's linker indexes some 9,000 symbols and the whole function table as it starts. That costs each worker
// time and memory, and only extension modules need it, so it is put off until one is loaded.

import type { Emscripten } from "../emscripten";

/** `start` hands an instance to Emscripten. The function returned does the indexing, once. */
export function startUnindexed(
  module: Emscripten,
  { exports }: WebAssembly.Instance,
  start: (instance: WebAssembly.Instance) => void,
): () => void {
  // The linker goes through the exports just after they have been copied to the module.
  const ownKeys = (target: object): (string | symbol)[] =>
    Reflect.get(module, "_malloc") ? [] : Reflect.ownKeys(target);
  const table = exports["__indirect_function_table"]!;
  Object.defineProperty(table, "length", { value: 0, configurable: true });
  start({ exports: new Proxy<WebAssembly.Exports>({ ...exports }, { ownKeys }) });
  Reflect.deleteProperty(table, "length");

  let isIndexed = false;
  return () => {
    if (isIndexed) return;
    isIndexed = true;
    module.updateTableMap(0, module.wasmTable.length);
    module.updateGOT(exports);
  };
}
