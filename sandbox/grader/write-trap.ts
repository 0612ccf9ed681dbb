// Kills a program at one of its writes to a file. The machine sees only small changes, so they are grouped here into
// what a programmer calls one write.

import { relative } from "pathe";
import type { FileOperation } from "../kernel/files/protocol";
import type { Process } from "../kernel/process";
import { PROJECT_DIR } from "../kernel/protocol";

export interface FileWrite {
  /** From 1, counted since the trap was set. */
  number: number;
  /** Relative to the project folder. For a rename, the new name. */
  file: string;
}

export interface WriteTrap {
  /** `during` is once a file that is being overwritten has been emptied. For any other write it is `before`. */
  when: "before" | "during" | "after";
  matches: (write: FileWrite) => boolean;
}

/** These leave every name and every byte as it was. */
const NO_WRITES = new Set<FileOperation["op"]>(["attributes", "locks", "watch", "forget"]);

export function setWriteTrap(process: Process, trap: WriteTrap, kill: () => void): void {
  let number = 0;
  let isMidWrite = false;
  let isSprung = false;
  process.intercept = (effect, next, apply) => {
    if (effect.type !== "file" || NO_WRITES.has(effect.change.op)) return apply();
    const { change } = effect;
    const path = process.files.pathOf(change);
    if (path === undefined) return apply();
    if (!isMidWrite) isSprung = trap.matches({ number: ++number, file: relative(PROJECT_DIR, path) });
    if (isSprung && trap.when !== "after") {
      if (trap.when === "during" && change.op === "truncate" && change.size === 0) apply();
      return kill();
    }
    apply();
    const following = next?.type === "file" ? next.change : undefined;
    const changesBytes = following?.op === "write" || following?.op === "truncate";
    isMidWrite = changesBytes && "inode" in change && following.inode === change.inode;
    if (isSprung && !isMidWrite) kill();
  };
}
