import { parseWorkFile, UnreadableWork, type WorkFile } from "../../../sandbox/lesson/work-file";
import { Ungradable } from "./tree";

export function mayBeHandIn(path: string): boolean {
  return /\.(json|txt|warren)$/i.test(path);
}

/** Systems rename what is uploaded, so a hand-in file is known by its name or by its text. */
export function parseHandIn(path: string, bytes: Buffer): WorkFile | undefined {
  if (!mayBeHandIn(path)) return undefined;
  if (!/\.warren[^/]*$/i.test(path) && !/"format"\s*:\s*"warren-work"/.test(bytes.toString())) return undefined;
  try {
    return parseWorkFile(bytes, `the hand-in file ${path}`);
  } catch (error) {
    throw error instanceof UnreadableWork ? new Ungradable(`unreadable: ${error.message}`) : error;
  }
}
