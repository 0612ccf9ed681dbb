import { LIMITS, mebibytes } from "../limits";
import { FileError } from "./errors";
import type { Attributes, InodeKind, Lock } from "./protocol";

/** `author` is whoever made the change, so that it can skip its own. */
export interface Stamp {
  at: number;
  author?: unknown;
}

export interface InodeChange {
  inode: Inode;
  author: unknown;
  /** The bytes that changed. */
  range?: [from: number, to: number];
  /** The entry of a folder that came or went. */
  name?: string;
  onlyLocks?: boolean;
  /** A lock was taken, and not just given up. */
  locked?: boolean;
}

export type InodeWatcher = (change: InodeChange) => void;

/** One tree's share of the disk. Only what has a name counts. */
export class Volume {
  bytes = 0;
  names = 0;
  readonly watchers = new Set<InodeWatcher>();

  constructor(readonly id: number) {}
}

export function requireRoomFor(bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new FileError("ENOSPC", `No space left: files may hold ${mebibytes(LIMITS.fileBytes)} in all`);
}

const NO_BYTES = new Uint8Array();
const DEFAULT_MODES: Record<InodeKind, number> = { file: 0o644, folder: 0o755, symlink: 0o777 };

/** A file, a folder or a symbolic link, apart from its names. */
export class Inode implements Attributes {
  mode: number;
  accessedAt: number;
  modifiedAt: number;
  changedAt: number;
  /** Where a symbolic link leads. */
  target: string | undefined;
  size = 0;
  locks: Lock[] = [];
  readonly entries = new Map<string, Inode>();
  readonly links: { folder: Inode; name: string }[] = [];
  readonly watchers = new Set<InodeWatcher>();
  /** Spare room at the end, all zeros, keeps appending to a log linear. */
  private bytes: Uint8Array = NO_BYTES;

  constructor(
    readonly id: number,
    readonly kind: InodeKind,
    readonly volume: Volume,
    readonly createdAt: number,
  ) {
    this.mode = DEFAULT_MODES[kind];
    this.accessedAt = this.modifiedAt = this.changedAt = createdAt;
  }

  /** The bytes stay the inode's own: copy them before keeping or posting them. */
  get data(): Uint8Array {
    return this.bytes.subarray(0, this.size);
  }

  isWithin(folder: Inode): boolean {
    return this === folder || (this.links[0]?.folder.isWithin(folder) ?? false);
  }

  requireRoomToGrow(size: number): void {
    if (size > this.size) requireRoomFor(this.links.length > 0 ? this.volume.bytes + size - this.size : size);
  }

  requireRoomForName(): void {
    if (this.volume.names < LIMITS.files) return;
    throw new FileError("ENOSPC", `No space left: there may be ${LIMITS.files} files and folders`);
  }

  write(offset: number, data: Uint8Array, stamp: Stamp): void {
    const end = offset + data.length;
    const from = Math.min(offset, this.size);
    this.requireRoomToGrow(end);
    if (end > this.size) this.resize(end);
    this.bytes.set(data, offset);
    this.modified(stamp, { range: [from, end] });
  }

  truncate(size: number, stamp: Stamp): void {
    const range: [number, number] = size < this.size ? [size, this.size] : [this.size, size];
    this.requireRoomToGrow(size);
    this.resize(size);
    this.modified(stamp, { range });
  }

  /** Changes only the size: it checks no limit, and tells nobody. */
  resize(size: number): void {
    if (size > this.bytes.length || size < this.bytes.length / 4) {
      const kept = this.data.subarray(0, size);
      this.bytes = new Uint8Array(size + (size > this.size ? this.size : 0));
      this.bytes.set(kept);
    } else this.bytes.fill(0, size, this.size);
    if (this.links.length > 0) this.volume.bytes += size - this.size;
    this.size = size;
  }

  link(name: string, inode: Inode, stamp: Stamp): void {
    this.unlink(name, stamp);
    this.entries.set(name, inode);
    this.volume.names++;
    if (inode.links.push({ folder: this, name }) === 1) this.volume.bytes += inode.size;
    inode.changedAt = stamp.at;
    this.modified(stamp, { name });
  }

  unlink(name: string, stamp: Stamp): void {
    const inode = this.entries.get(name);
    if (!inode) return;
    this.entries.delete(name);
    this.volume.names--;
    const index = inode.links.findIndex((link) => link.folder === this && link.name === name);
    inode.links.splice(index, 1);
    if (inode.links.length === 0) this.volume.bytes -= inode.size;
    this.modified(stamp, { name });
  }

  setAttributes({ mode, accessedAt, modifiedAt }: Partial<Attributes>, { at, author }: Stamp): void {
    this.mode = mode ?? this.mode;
    this.accessedAt = accessedAt ?? this.accessedAt;
    this.modifiedAt = modifiedAt ?? this.modifiedAt;
    this.changedAt = at;
    this.tell({ inode: this, author });
  }

  setLocks(pid: number, locks: Lock[], author: unknown): void {
    const wasHeld = ({ exclusive, start, end }: Lock): boolean =>
      this.locks.some((old) => old.pid === pid && old.exclusive === exclusive && old.start <= start && old.end >= end);
    const locked = !locks.every(wasHeld);
    this.locks = [...this.locks.filter((lock) => lock.pid !== pid), ...locks.map((lock) => ({ ...lock, pid }))];
    this.tell({ inode: this, author, onlyLocks: true, locked });
  }

  private modified({ at, author }: Stamp, what: Pick<InodeChange, "range" | "name">): void {
    this.modifiedAt = this.changedAt = at;
    this.tell({ inode: this, author, ...what });
  }

  private tell(change: InodeChange): void {
    for (const watcher of this.watchers) watcher(change);
    for (const watcher of this.volume.watchers) watcher(change);
  }
}
