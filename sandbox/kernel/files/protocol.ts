// How the machine and a process keep the same files.
//
// Node's `fs` cannot wait for an answer, so a process works on a copy. It reports each change by inode, which keeps an
// open file itself whatever happens to its name. With each turn it gets the present state of the inodes that others
// have changed. On the virtual clock only one process runs at a time, so its copy is never out of date. In a live
// terminal they run at once, and claims.ts keeps them apart where that matters.

export type InodeKind = "file" | "folder" | "symlink";

export interface Lock {
  pid: number;
  /** The open file that holds a lock of `flock`. It is 0 for a lock of `fcntl`, which the whole process holds. */
  openFile: number;
  exclusive: boolean;
  start: number;
  /** Just past the last byte. */
  end: number;
}

/** Times are in milliseconds since the epoch. */
export interface Attributes {
  mode: number;
  accessedAt: number;
  modifiedAt: number;
}

export type FileOperation = { at: number } & (
  | { op: "create"; folder: number; name: string; inode: number; kind: InodeKind; mode: number; target?: string }
  | { op: "link"; folder: number; name: string; inode: number }
  | { op: "unlink"; folder: number; name: string }
  | { op: "rename"; folder: number; name: string; toFolder: number; toName: string }
  /** Null appends. */
  | { op: "write"; inode: number; offset: number | null; data: Uint8Array }
  | { op: "truncate"; inode: number; size: number }
  | ({ op: "attributes"; inode: number } & Partial<Attributes>)
  /** All that the process now holds on this inode. */
  | { op: "locks"; inode: number; locks: Lock[] }
  /** Wake the process when another next changes this inode or its locks. */
  | { op: "watch"; inode: number }
  /** The inode has no name left, and the process has closed it. */
  | { op: "forget"; inode: number }
);

export interface InodeState extends Attributes {
  id: number;
  volume: number;
  kind: InodeKind;
  createdAt: number;
  changedAt: number;
  target?: string;
  size: number;
  /** The bytes that the process lacks. */
  pieces: { offset: number; data: Uint8Array }[];
  entries: [name: string, inode: number][];
  locks: Lock[];
}

/** What a process starts with. */
export interface FileImage {
  root: number;
  inodes: InodeState[];
  mounts: { point: number; inode: number; readOnly: boolean }[];
  /** The process numbers the inodes that it makes from here up. */
  firstInode: number;
}

/** Stands for every claim that a process which cannot wait may turn out to need in this turn. */
export const ANY_CLAIM = "*";

/** The claim on one entry of a folder, or without a name on an inode's locks. */
export function claimOn(inode: number, name = ""): string {
  return `${inode}/${name}`;
}
