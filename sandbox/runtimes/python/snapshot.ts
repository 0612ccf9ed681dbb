// A snapshot is the interpreter's memory without its stack, which is empty between programs.

import type { Emscripten, Pointer } from "./emscripten";

/** Roughly. Another value would cost only download size or time. */
const STATIC_DATA_BYTES = 4 * 1024 * 1024;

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

/**
 * Most static data is as the WebAssembly file has it, so a snapshot is stored as its difference from that image.
 * Changes `snapshot` in place, and doing it again changes it back.
 */
export function toggleImage(snapshot: Uint8Array, image: Uint8Array): void {
  const words = Math.min(snapshot.length, image.length, STATIC_DATA_BYTES) >>> 2;
  const [changed, original] = [snapshot, image].map(
    ({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset, words),
  );
  for (let i = 0; i < words; i++) changed![i]! ^= original![i]!;
}

/** Takes a newly loaded module. Returns a function that puts it in the snapshot's state, as often as needed. */
export function snapshotRestorer(module: Emscripten, snapshot: Uint8Array): () => void {
  const [low, high] = stackBounds(module);
  // Python calls C functions through a trampoline that depends on the engine, so the snapshot's own must not be kept.
  const trampolineWord = (module.__PyRuntime + module.HEAPU32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]!) / 4;
  const trampoline = module.HEAPU32[trampolineWord]!;
  module._sbrk(high + snapshot.length - low - module._sbrk(0));

  return () => {
    module.HEAPU8.set(snapshot.subarray(0, low));
    module.HEAPU8.set(snapshot.subarray(low), high);
    module.HEAPU32[trampolineWord] = trampoline;
    module._emscripten_stack_set_limits(high, low);
    module.stackRestore(high);
  };
}
