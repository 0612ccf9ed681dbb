// Turns the worker's global scope into Node's. Every clock reads the program's time, and all chance follows its seed.

import { Buffer } from "./builtins/buffer";
import { webcrypto } from "./builtins/crypto";
import { fetch } from "./builtins/fetch";
import { performance } from "./builtins/perf-hooks";
import { timers } from "./builtins/timers";
import { addMissingFunctions } from "./builtins/unavailable";
import { installLocalTime, localArguments } from "./local-time";
import { running } from "./running";

/** What Node has too. The rest goes, so that a stray `name` or `close()` is the ReferenceError that it is in Node. */
const KEPT = new Set(
  `globalThis Infinity NaN undefined eval isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI
  encodeURIComponent escape unescape Object Function Boolean Symbol Number BigInt Math Date String RegExp Array Map Set
  WeakMap WeakSet WeakRef FinalizationRegistry ArrayBuffer SharedArrayBuffer DataView Atomics JSON Promise Proxy Reflect
  Iterator Intl WebAssembly Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array
  BigInt64Array BigUint64Array AbortController AbortSignal Blob File DOMException Event CustomEvent EventTarget FormData
  Headers Request Response ReadableStream WritableStream TransformStream TextDecoder TextEncoder TextDecoderStream
  TextEncoderStream URL URLSearchParams atob btoa queueMicrotask structuredClone constructor`.split(/\s+/),
);

export function installGlobals(): void {
  watchBrowserWork();
  for (
    let scope: object = globalThis;
    scope !== EventTarget.prototype;
    scope = Object.getPrototypeOf(scope) as object
  ) {
    for (const name of Object.getOwnPropertyNames(scope)) if (!KEPT.has(name)) Reflect.deleteProperty(scope, name);
  }
  const perProgram = { process: undefined, console: undefined };
  Object.assign(globalThis, timers, perProgram, { global: globalThis, Buffer, fetch, performance, crypto: webcrypto });
  installSharedMemory();
  addMissingFunctions("globalThis", globalThis);
  Math.random = () => running().random.fraction();
  installLocalTime();
  installClocks();
}

/** The frame has no shared memory, and a program has no thread to share it with. Loggers make some as they load. */
function installSharedMemory(): void {
  Reflect.set(globalThis, "SharedArrayBuffer", class SharedArrayBuffer extends ArrayBuffer {});
  Atomics.wait = () => {
    throw running().unsupported("Atomics.wait", "Await a timer instead.");
  };
}

function installClocks(): void {
  const now = (): number => Math.floor(running().loop.now());
  Date.now = now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? localArguments(args) : [now()], newTarget) as Date,
    apply: (target) => new target(now()).toString(),
  });

  const { prototype } = Intl.DateTimeFormat;
  const format = Object.getOwnPropertyDescriptor(prototype, "format");
  Object.defineProperty(prototype, "format", {
    get(this: Intl.DateTimeFormat) {
      const formatDate = format?.get?.call(this) as Intl.DateTimeFormat["format"];
      return (date: Date | number = now()) => formatDate(date);
    },
  });

  AbortSignal.timeout = (delayMs) => {
    const controller = new AbortController();
    const abort = (): void =>
      controller.abort(new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    timers.setTimeout(abort, delayMs).unref();
    return controller.signal;
  };
}

/** These answer in a later task of the browser's, for which the event loop must wait. */
function watchBrowserWork(): void {
  const bodyReaders = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
  const methodsByOwner: [object, string[]][] = [
    [Response.prototype, bodyReaders],
    [Request.prototype, bodyReaders],
    [Blob.prototype, bodyReaders],
    [WebAssembly, ["compile", "instantiate"]],
  ];
  for (const [owner, names] of methodsByOwner) {
    for (const name of names.filter((method) => method in owner)) {
      const original = Reflect.get(owner, name) as (...args: unknown[]) => Promise<unknown>;
      Reflect.set(owner, name, async function (this: unknown, ...args: unknown[]) {
        const work = original.apply(this, args);
        running().loop.waitForBrowser(work);
        return work;
      });
    }
  }
}
