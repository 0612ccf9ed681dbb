// Loading an extension module, or making a ctypes callback, changes more than the memory: it adds functions to the table, and symbols to
// Emscripten's linker. So its worker cannot be reset, and a forked child has to load it again, at the same addresses.

import type { Emscripten, Pointer } from "../emscripten";

type Step = { open: Pointer } | { handle: Pointer; symbol: string } | { callback: CallbackCall; args: number[] };
type CallbackCall = "ffi_closure_alloc_js" | "ffi_prep_closure_loc_js";

/** What a child needs to follow its parent. */
export interface Linkage {
  steps: Step[];
  memoryBases: Pointer[];
  addresses: Record<string, number>;
  tableSize: number;
}

interface LinkerCalls extends Record<CallbackCall | "ffi_closure_free_js", (...args: number[]) => unknown> {
  _dlopen_js: (handle: Pointer) => number;
  _dlsym_js: (handle: Pointer, symbol: Pointer, index: Pointer) => number;
}

type Imports = Record<string, Record<string, WebAssembly.ImportValue>>;

export class Extensions {
  private steps: Step[] = [];
  private readonly memoryBases: Pointer[] = [];
  private linker!: LinkerCalls;

  constructor(private readonly owner: { module: Emscripten; indexSymbols(): void }) {}

  get anyLoaded(): boolean {
    return this.steps.length > 0;
  }

  watch(imports: object): void {
    const calls = imports as LinkerCalls;
    const { _dlopen_js: open, _dlsym_js: find } = (this.linker = { ...calls });
    const noteBase = (given: Imports): Imports => (
      this.memoryBases.push(Number(given["env"]!["__memory_base"])),
      given
    );
    const opening: typeof open = (handle) => {
      this.note({ open: handle });
      return withImports(noteBase, false, () => open(handle));
    };
    const finding: typeof find = (handle, symbol, index) => {
      this.note({ handle, symbol: this.owner.module.UTF8ToString(symbol) });
      return find(handle, symbol, index);
    };
    Object.assign(calls, { _dlopen_js: Object.assign(opening, open), _dlsym_js: Object.assign(finding, find) });
    this.watchCallbacks(calls);
  }

  private note(step: Step): void {
    if (!("callback" in step)) this.owner.indexSymbols();
    this.steps.push(step);
  }

  private watchCallbacks(calls: LinkerCalls): void {
    for (const callback of ["ffi_closure_alloc_js", "ffi_prep_closure_loc_js"] as const) {
      const call = this.linker[callback];
      calls[callback] = Object.assign(
        (...args: number[]) => (this.steps.push({ callback, args }), call(...args)),
        call,
      );
    }
    // A callback keeps its place in the table, so that the places depend only on the steps.
    const forget = (closure: Pointer): void => {
      const fillsIt = (step: Step): boolean =>
        "callback" in step && step.callback === "ffi_prep_closure_loc_js" && step.args[0] === closure;
      this.steps = this.steps.filter((step) => !fillsIt(step));
    };
    calls.ffi_closure_free_js = Object.assign(forget, this.linker.ffi_closure_free_js);
  }

  describe(): Linkage {
    const { GOT, wasmTable } = this.owner.module;
    const symbols = this.anyLoaded ? Object.entries(GOT) : [];
    const addresses = Object.fromEntries(symbols.map(([name, { value }]) => [name, value as number]));
    return { steps: this.steps, memoryBases: this.memoryBases, addresses, tableSize: wasmTable.length };
  }

  /** Needs the parent's memory, and spoils it. */
  repeat({ steps, memoryBases, addresses, tableSize }: Linkage): void {
    const { module } = this.owner;
    const atSameBase = (given: Imports): Imports => {
      const base = memoryBases[this.memoryBases.length]!;
      this.memoryBases.push(base);
      const env = new Proxy({}, { get: (_, name: string) => (name === "__memory_base" ? base : given["env"]![name]) });
      return { ...given, env };
    };
    for (const step of steps) {
      this.note(step);
      if ("open" in step) withImports(atSameBase, true, () => this.linker._dlopen_js(step.open));
      else if ("callback" in step) this.linker[step.callback](...step.args);
      else this.linker._dlsym_js(step.handle, module.stringToNewUTF8(step.symbol), module._malloc(4));
    }
    for (const [name, address] of Object.entries(addresses)) module.GOT[name]!.value = address;
    if (module.wasmTable.length !== tableSize) throw new Error("a forked child could not load its parent's extensions");
  }
}

/** Emscripten's linker has no hook, so this stands in for the constructor that it calls. */
function withImports<Result>(change: (imports: Imports) => Imports, skipSetUp: boolean, link: () => Result): Result {
  const { Instance } = WebAssembly;
  const construct = (_: unknown, [code, imports]: [WebAssembly.Module, Imports]): object => {
    const instance = new Instance(code, change(imports));
    const setUp = { __wasm_apply_data_relocs: () => {}, __wasm_call_ctors: () => {} };
    return skipSetUp ? { exports: { ...instance.exports, ...setUp } } : instance;
  };
  Object.assign(WebAssembly, { Instance: new Proxy(Instance, { construct }) });
  try {
    return link();
  } finally {
    Object.assign(WebAssembly, { Instance });
  }
}
