// Every write to a socket is traced to the learner's line, which lies some fifteen calls above it. Walking there in
// Python makes an object of each frame, and costs as much as the write does, so this reads the frames where they lie.

import type { SourceLocation } from "../../events/values";
import { PROJECT_DIR } from "../../kernel/protocol";
import type { Emscripten, Pointer } from "./emscripten";
import { FRAME, THREAD_FRAME_WORD } from "./frames";

// Field positions in CPython's objects and code objects.
const TYPE_WORD = 1;
const FILENAME_WORD = 20;
const REFERENCE_TAG = 1;

const [ROOT, ...SYSTEM_FOLDERS] = ["/", "/usr/lib/", "/usr/bin/", "/boot/"].map((path) =>
  new TextEncoder().encode(path),
);

/** The innermost line on Python's stack that is the learner's own. */
export function callingLine(module: Emscripten): SourceLocation | undefined {
  const field = (owner: Pointer, word: number): Pointer => module.HEAPU32[owner / 4 + word]!;
  const thread = module._PyThreadState_Get();
  for (let frame = field(thread, THREAD_FRAME_WORD); frame !== 0; frame = field(frame, FRAME.previous)) {
    const code = field(frame, FRAME.executable) & ~REFERENCE_TAG;
    // Where C calls Python, there is a frame without code.
    if (field(code, TYPE_WORD) !== module._PyCode_Type) continue;
    const path = module._PyUnicode_AsUTF8(field(code, FILENAME_WORD));
    const isIn = (folder: Uint8Array): boolean => folder.every((byte, index) => module.HEAPU8[path + index] === byte);
    if (path === 0) module._PyErr_Clear();
    else if (!SYSTEM_FOLDERS.some(isIn) && isIn(ROOT!)) {
      const line = module._PyUnstable_InterpreterFrame_GetLine(frame);
      const file = module.UTF8ToString(path);
      return line > 0
        ? { file: file.startsWith(`${PROJECT_DIR}/`) ? file.slice(PROJECT_DIR.length + 1) : file, line }
        : undefined;
    }
  }
  return undefined;
}
