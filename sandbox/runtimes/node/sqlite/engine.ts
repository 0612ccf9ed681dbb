// SQLite's official WebAssembly build, without the 470 kB of JavaScript that it comes with.

import { decodeText, encodeText } from "../../../bytes/text";
import { tableFunction } from "../../wasm-shims";
import type { codedError, invalidArgument } from "../errors";
import type { Program } from "../program";
import { systemCalls } from "./system-calls";

/** This folder is bundled apart, so it is handed what it needs of the runtime. */
export interface SqliteHost {
  program: Program;
  code: WebAssembly.Module;
  codedError: typeof codedError;
  invalidArgument: typeof invalidArgument;
}

export type Pointer = number;
type Call = (...args: (number | bigint)[]) => number;
type Api = Record<"emscripten_builtin_memalign" | "__wasm_call_ctors", Call> & Record<string, Call>;

const PAGE_BYTES = 65_536;
const MEMORY_PAGES = { initial: 256, maximum: 8192 };
const [X_RANDOMNESS_WORD, X_SLEEP_WORD] = [14, 15];
const SQLITE_BUSY = 5;

/** One program's SQLite. */
export class Engine {
  readonly api: Api;
  /** Since the present call began. */
  metOtherProcess = false;
  /** What a function of the program's threw, in the present call. */
  thrown: { error: unknown } | undefined;
  private slept = false;
  private readonly memory = new WebAssembly.Memory(MEMORY_PAGES);
  private cachedView = new DataView(this.memory.buffer);
  private readonly scratch: Pointer;

  constructor(readonly host: SqliteHost) {
    const calls = new Proxy<object>(
      { ...systemCalls(this), memory: this.memory },
      { get: (known, name) => (Reflect.get(known, name) as unknown) ?? (() => 0) },
    );
    const imports = { env: calls, wasi_snapshot_preview1: calls } as WebAssembly.Imports;
    this.api = new WebAssembly.Instance(host.code, imports).exports as Api;
    this.api.__wasm_call_ctors();
    this.scratch = this.call("malloc", 8);

    // This build's default takes no locks.
    const vfs = this.withBytes("unix", (name) => this.call("vfs_find", name));
    this.call("vfs_register", vfs, 1);
    const random = this.pointerTo(3, 1, (_, length, at) => {
      this.bytes(at, length).set(host.program.random.bytes(length));
      return length;
    });
    const sleep = this.pointerTo(2, 1, (_, microseconds) => ((this.slept = true), microseconds));
    this.view.setUint32(vfs + 4 * X_RANDOMNESS_WORD, random, true);
    this.view.setUint32(vfs + 4 * X_SLEEP_WORD, sleep, true);
  }

  get view(): DataView {
    if (this.cachedView.buffer !== this.memory.buffer) this.cachedView = new DataView(this.memory.buffer);
    return this.cachedView;
  }

  /** Calls `sqlite3_<name>`. */
  call<Result = number>(name: string, ...args: (number | bigint)[]): Result {
    return this.api[`sqlite3_${name}`]!(...args) as Result;
  }

  /** Runs a call that takes a place for its result, and gives its status and that result. */
  withResult(call: (result: Pointer) => number): [status: number, result: Pointer] {
    return [call(this.scratch), this.word(this.scratch)];
  }

  /** Gives `use` a copy of the bytes, with a zero after them. */
  withBytes<Result>(data: string | Uint8Array, use: (at: Pointer, length: number) => Result): Result {
    const bytes = typeof data === "string" ? encodeText(data) : data;
    const at = this.call("malloc", bytes.length + 1);
    if (!at) throw new RangeError("out of memory");
    this.bytes(at, bytes.length).set(bytes);
    this.view.setUint8(at + bytes.length, 0);
    try {
      return use(at, bytes.length);
    } finally {
      this.call("free", at);
    }
  }

  /** Gives the status of a call on a database if it is one of `fine`, and otherwise throws as Node does. */
  checked(database: Pointer, call: () => number, fine = [0]): number {
    this.metOtherProcess = this.slept = false;
    this.thrown = undefined;
    const status = call();
    if (fine.includes(status)) return status;
    if (this.thrown) throw (this.thrown as { error: unknown }).error;
    if ((status & 0xff) === SQLITE_BUSY && this.slept && this.metOtherProcess) {
      const advice = "Leave out the timeout, and when the database is locked, await a timer and try again.";
      throw this.host.program.unsupported("Waiting in node:sqlite for another program's lock", advice);
    }
    const errcode = this.call("extended_errcode", database);
    const details = { errcode, errstr: this.text(this.call("errstr", errcode)) };
    const error = new Error(this.text(this.call("errmsg", database)));
    throw Object.assign(error, { code: "ERR_SQLITE_ERROR" }, details);
  }

  pointerTo(arity: number, results: 0 | 1, callee: (...args: [number, number, number]) => number | void): Pointer {
    const table = this.api["__indirect_function_table"] as unknown as WebAssembly.Table;
    return table.grow(1, tableFunction(arity, results, callee as () => void));
  }

  word(at: Pointer): number {
    return this.view.getUint32(at, true);
  }

  bytes(at: Pointer, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, at, length);
  }

  text(at: Pointer, length = new Uint8Array(this.memory.buffer, at).indexOf(0)): string {
    return decodeText(this.bytes(at, length));
  }

  writeText(text: string, at: Pointer, room: number): number {
    return new TextEncoder().encodeInto(text, this.bytes(at, room)).written;
  }

  grow(bytes: number): boolean {
    const pages = Math.ceil((bytes * 1.2) / PAGE_BYTES);
    if (pages <= MEMORY_PAGES.maximum) this.memory.grow(pages - this.memory.buffer.byteLength / PAGE_BYTES);
    return pages <= MEMORY_PAGES.maximum;
  }
}
