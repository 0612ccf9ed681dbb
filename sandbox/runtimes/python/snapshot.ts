// A snapshot is the interpreter's memory without its stack, which is empty between programs.

import type { Emscripten, Pointer } from "./emscripten";

/** Roughly. Another value would cost only download size or time. */
const STATIC_DATA_BYTES = 4 * 1024 * 1024;
/** A worker's own copy is a third of its memory, and pays only while short programs follow each other. */
const COPY_KEPT_MS = 300;

/** Static data lies below the stack, and the heap above it. */
function stackBounds(module: Emscripten): [low: Pointer, high: Pointer] {
  return [module._emscripten_stack_get_end(), module._emscripten_stack_get_base()];
}

/** Blanks the heap's free blocks, so that they cost nothing to download. */
function blankFreeMemory(module: Emscripten): void {
  const end = module._sbrk(0);
  const blocks: Pointer[] = [];
  for (let size = 1 << 16; size >= 32; size /= 2) {
    let block: Pointer;
    do {
      blocks.push((block = module._malloc(size)));
      module.HEAPU8.fill(0, block, block + size);
    } while (block + size < end);
  }
  for (const block of blocks) module._free(block);
}

export function takeSnapshot(module: Emscripten): Uint8Array {
  blankFreeMemory(module);
  const [low, high] = stackBounds(module);
  const heap = module.HEAPU8.subarray(high, module._sbrk(0));
  const snapshot = new Uint8Array(low + heap.length);
  snapshot.set(module.HEAPU8.subarray(0, low));
  snapshot.set(heap, low);
  return snapshot;
}

/** The memory before any code has run, when it holds only what the WebAssembly file does. */
async function imageOf(code: WebAssembly.Module): Promise<ArrayBuffer> {
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  const address = new WebAssembly.Global({ value: "i32", mutable: true });
  for (const { module, name, kind } of WebAssembly.Module.imports(code)) {
    (imports[module] ??= {})[name] = kind === "function" ? () => {} : address;
  }
  const { exports } = await WebAssembly.instantiate(code, imports);
  return (exports["memory"] as WebAssembly.Memory).buffer;
}

/**
 * Most static data is as the WebAssembly file has it, so a snapshot is stored as its difference from that image.
 * Changes `snapshot` in place, and doing it again changes it back.
 */
export async function toggleImage(snapshot: ArrayBufferLike, code: WebAssembly.Module): Promise<void> {
  const words = STATIC_DATA_BYTES / 4;
  const [changed, original] = [new Int32Array(snapshot, 0, words), new Int32Array(await imageOf(code), 0, words)];
  for (let i = 0; i < words; i++) changed[i]! ^= original[i]!;
}

/** A waiting program makes no garbage, so no collector would come. Even `transfer` leaves Chromium holding the bytes. */
export function free(buffer: ArrayBuffer): void {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  for (const port of [port1, port2]) port.close();
}

/** Takes a newly loaded module. Returns a function that puts it in the snapshot's state, as often as needed. */
export function snapshotRestorer(module: Emscripten, stored: Blob): () => Promise<void> {
  const [low, high] = stackBounds(module);
  // Python calls C functions through a trampoline that depends on the engine, so the snapshot's own must not be kept.
  const trampolineWord = (module.__PyRuntime + module.HEAPU32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]!) / 4;
  const trampoline = module.HEAPU32[trampolineWord]!;
  module._sbrk(high + stored.size - low - module._sbrk(0));

  let copy: ArrayBuffer | undefined;
  let expiry: ReturnType<typeof setTimeout> | undefined;
  const dropCopy = (): void => {
    free(copy!);
    copy = undefined;
  };

  return async () => {
    clearTimeout(expiry);
    copy ??= await stored.arrayBuffer();
    module.HEAPU8.set(new Uint8Array(copy, 0, low));
    module.HEAPU8.set(new Uint8Array(copy, low), high);
    module.HEAPU32[trampolineWord] = trampoline;
    module._emscripten_stack_set_limits(high, low);
    module.stackRestore(high);
    expiry = setTimeout(dropCopy, COPY_KEPT_MS);
  };
}
