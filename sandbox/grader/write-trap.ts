// Kills a program at one of its writes to a file. The machine sees only small changes, so they are grouped here into
// what a programmer calls one write, and a program never dies in the middle of one.

import { relative } from "pathe";
import type { FileSystem } from "../kernel/file-system";
import type { Process } from "../kernel/process";
import { PROJECT_DIR, type FileChange } from "../kernel/protocol";

export interface FileWrite {
  /** From 1, counted since the trap was set. */
  number: number;
  /** Relative to the project folder. For a rename, the new name. */
  file: string;
}

export interface WriteTrap {
  when: "before" | "after";
  matches: (write: FileWrite) => boolean;
}

/** A rename arrives as a removal and a write of the same bytes, in either order. */
function renamedTo(files: FileSystem, pair: FileChange[]): string | undefined {
  const removal = pair.find(({ op }) => op === "remove");
  const written = pair.find(({ op }) => op === "write");
  const old = removal && files.read(removal.path);
  if (!old || !written || !("data" in written)) return undefined;
  const isSame = old.length === written.data.length && old.every((byte, index) => byte === written.data[index]);
  return isSame ? written.path : undefined;
}

export function setWriteTrap(process: Process, files: FileSystem, trap: WriteTrap, kill: () => void): void {
  let number = 0;
  let isMidWrite = false;
  let isSprung = false;
  process.intercept = (effect, next, apply) => {
    if (effect.type !== "file") return apply();
    const { change } = effect;
    const following = next?.type === "file" ? next.change : undefined;
    const newPath = following && !isMidWrite ? renamedTo(files, [change, following]) : undefined;
    if (!isMidWrite) isSprung = trap.matches({ number: ++number, file: relative(PROJECT_DIR, newPath ?? change.path) });
    if (isSprung && trap.when === "before") return kill();
    apply();
    isMidWrite = newPath !== undefined || (following?.op === "append" && following.path === change.path);
    if (isSprung && !isMidWrite) kill();
  };
}
