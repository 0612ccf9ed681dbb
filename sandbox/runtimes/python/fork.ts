// `os.fork`. The interpreter's whole state is its memory, so a child is a worker with a copy of it. The WebAssembly
// stack cannot be copied, but Python's own frames are in memory, and the child evaluates them from the innermost out.

import { concatBytes, decodeText, encodeText } from "../../bytes/text";
import type { Emscripten, Pointer } from "./emscripten";
import { FRAME, THREAD_FRAME_WORD } from "./frames";
import { suspendable } from "./jspi";

const IMMORTAL_REFERENCES = 2 ** 30;
const CODE_UNIT_BYTES = 2;

/** The memory, then as JSON all that a child needs besides, and last the memory's length. */
export function packProcess(module: Emscripten, outside: object): Uint8Array {
  const stack = [module._emscripten_stack_get_base(), module._emscripten_stack_get_end(), module.stackSave()];
  const memory = module.HEAPU8.subarray(0, module._sbrk(0));
  const length = new Uint8Array(Uint32Array.of(memory.length).buffer);
  return concatBytes([memory, encodeText(JSON.stringify({ stack, outside })), length]);
}

/** `restoreMemory` may be called again, to undo what was done to the memory since. */
export function unpackProcess<Outside>(
  module: Emscripten,
  image: Uint8Array,
): { outside: Outside; restoreMemory: () => void } {
  const [length] = new Uint32Array(image.slice(-4).buffer);
  const { stack, outside } = JSON.parse(decodeText(image.subarray(length, -4))) as {
    stack: [Pointer, Pointer, Pointer];
    outside: Outside;
  };
  const restoreMemory = (): void => {
    if (length! > module.HEAPU8.length) module.growMemory(length!);
    module.HEAPU8.set(image.subarray(0, length));
    module._emscripten_stack_set_limits(stack[0], stack[1]);
    module.stackRestore(stack[2]);
  };
  return { outside, restoreMemory };
}

/** Raises `inChild` in the innermost frame, and goes on from there. Both are of `_warren.fork`. */
export async function resumeFrames(module: Emscripten, inChild: Pointer, returnIntoC: Pointer): Promise<void> {
  const thread = module._PyThreadState_Get();
  const word = (frame: Pointer, field: number): number => frame / 4 + field;
  const isPython = (frame: Pointer): boolean => module.HEAPU8[frame + FRAME.ownerByte]! < FRAME.firstOwnerInC;
  const previous = (frame: Pointer): Pointer => module.HEAPU32[word(frame, FRAME.previous)]!;
  const evaluate = suspendable(module.__PyEval_EvalFrameDefault);

  module._PyErr_SetNone(inChild);
  let result: Pointer = 0;
  for (let frame = module.HEAPU32[word(thread, THREAD_FRAME_WORD)]!; ;) {
    const wasCalledByC = frame === 0 || !isPython(frame);
    while (frame !== 0 && !isPython(frame)) frame = previous(frame);
    module.HEAPU32[word(thread, THREAD_FRAME_WORD)] = frame;
    // An exception passes through C as if it were not there. A value cannot.
    if (wasCalledByC && (result !== 0 || frame === 0)) {
      module._PyErr_Clear();
      result = await suspendable(module._PyObject_CallNoArgs)(returnIntoC);
    }

    const words = module.HEAPU32;
    const steps = result === 0 ? 1 : words[word(frame, FRAME.returnOffset)]! & 0xffff;
    words[word(frame, FRAME.instruction)]! += steps * CODE_UNIT_BYTES;
    if (result !== 0) {
      words[words[word(frame, FRAME.stackTop)]! / 4] = result | Number(words[result / 4]! >= IMMORTAL_REFERENCES);
      words[word(frame, FRAME.stackTop)]! += 4;
    }
    const caller = previous(frame);
    words[word(thread, THREAD_FRAME_WORD)] = caller;
    result = await evaluate(thread, frame, Number(result === 0));
    frame = caller;
  }
}
