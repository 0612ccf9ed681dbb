import { FileError } from "../../kernel/files/errors";
import type { Inode } from "../../kernel/files/inode";
import { claimOn, type Attributes, type Lock } from "../../kernel/files/protocol";
import type { ChildStream } from "../../kernel/protocol";
import type { FileCopy } from "./file-copy";

/** Linux's flags of `open`. */
export const OPEN_FLAGS = {
  O_RDONLY: 0,
  O_WRONLY: 1,
  O_RDWR: 2,
  O_CREAT: 64,
  O_EXCL: 128,
  O_TRUNC: 512,
  O_APPEND: 1024,
  O_DIRECTORY: 65_536,
  O_NOFOLLOW: 131_072,
};
const { O_RDONLY, O_WRONLY, O_APPEND } = OPEN_FLAGS;

export const END_OF_ANY_FILE = Number.MAX_SAFE_INTEGER;

export interface LockRequest {
  mode: "shared" | "exclusive" | "unlock";
  /** Absent for `flock`, whose locks are on whole files, and never meet those of `fcntl`. */
  range?: [start: number, end: number];
}

export function canRead(flags: number): boolean {
  return (flags & 3) !== O_WRONLY;
}

export function canWrite(flags: number): boolean {
  return (flags & 3) !== O_RDONLY;
}

/** What `open` makes, and `dup` shares. */
export class OpenFile {
  position = 0;
  private descriptors = 1;
  private readonly id: number;

  constructor(
    private readonly files: FileCopy,
    readonly inode: Inode,
    public flags: number,
    private readonly readOnly: boolean,
  ) {
    this.id = files.nextId();
    files.retain(inode);
  }

  /** A view of the file's own bytes. With no `offset`, it moves the position on. */
  read(length: number, offset?: number): Uint8Array {
    if (!canRead(this.flags)) throw new FileError("EBADF");
    if (this.inode.kind === "folder") throw new FileError("EISDIR");
    this.files.mappings.store(this.inode);
    const start = offset ?? this.position;
    const bytes = this.inode.data.subarray(start, start + length);
    if (offset === undefined) this.position += bytes.length;
    return bytes;
  }

  /** Copies the bytes. As on Linux, a file that was opened to append does so even when given an `offset`. */
  write(bytes: Uint8Array, offset?: number): void {
    const { files, inode } = this;
    if (!canWrite(this.flags)) throw new FileError("EBADF");
    if (bytes.length === 0) return;
    const start = this.flags & O_APPEND ? null : (offset ?? this.position);
    files.mappings.store(inode);
    files.change({ op: "write", inode: inode.id, offset: start, data: new Uint8Array(bytes) });
    files.mappings.load(inode);
    if (offset === undefined) this.position = start === null ? inode.size : start + bytes.length;
  }

  truncate(size: number): void {
    const { files, inode } = this;
    if (!canWrite(this.flags) || size < 0) throw new FileError("EINVAL");
    if (size === inode.size) return this.setAttributes({ modifiedAt: Math.floor(files.link.peek()) });
    files.mappings.store(inode);
    files.change({ op: "truncate", inode: inode.id, size });
    files.mappings.load(inode);
  }

  setAttributes(attributes: Partial<Attributes>): void {
    if (this.readOnly) throw new FileError("EROFS");
    this.files.change({ op: "attributes", inode: this.inode.id, ...attributes });
  }

  /** A lock of another that stands in the way of this one. */
  obstacleTo(request: LockRequest): Lock | undefined {
    const wanted = this.lockFor(request);
    return this.inode.locks.find(
      (lock) =>
        request.mode !== "unlock" &&
        !hasSameOwner(lock, wanted) &&
        (lock.openFile === 0) === (wanted.openFile === 0) &&
        (lock.exclusive || wanted.exclusive) &&
        lock.start < wanted.end &&
        wanted.start < lock.end,
    );
  }

  /** Throws EAGAIN if another holds the lock. */
  lock(request: LockRequest): void {
    const { mode, range } = request;
    if (range && mode !== "unlock" && !(mode === "shared" ? canRead : canWrite)(this.flags))
      throw new FileError("EBADF");
    if (this.obstacleTo(request)) {
      // Changing a lock of `flock` first gives up the old one, or two readers who both want to write would wait for ever.
      if (!range) this.lock({ mode: "unlock" });
      throw new FileError("EAGAIN");
    }
    if (mode !== "unlock") this.files.link.require([claimOn(this.inode.id)]);
    const wanted = this.lockFor(request);
    const own = this.inode.locks.filter((lock) => lock.pid === wanted.pid);
    if (mode === "unlock" && !own.some((lock) => hasSameOwner(lock, wanted))) return;
    const kept = own.flatMap((lock) => (hasSameOwner(lock, wanted) ? without(lock, wanted) : [lock]));
    this.files.mappings.store();
    this.files.change({ op: "locks", inode: this.inode.id, locks: mode === "unlock" ? kept : [...kept, wanted] });
  }

  /** Wakes the process when another next changes the file or its locks. */
  watch(): void {
    this.files.change({ op: "watch", inode: this.inode.id });
  }

  /** Parent and child cannot share a position here. Both append from now on, which comes to the same. */
  shareWithChild(): ChildStream {
    if (canWrite(this.flags)) this.flags |= O_APPEND;
    return { inode: this.inode.id, position: this.position };
  }

  duplicate(): void {
    this.descriptors++;
  }

  /** As POSIX has it, closing any descriptor of a file drops all of the process's `fcntl` locks on it. */
  close(): void {
    if (this.inode.locks.length > 0) this.lock({ mode: "unlock", range: [0, END_OF_ANY_FILE] });
    if (--this.descriptors > 0) return;
    if (this.inode.locks.length > 0) this.lock({ mode: "unlock" });
    this.files.release(this.inode);
  }

  private lockFor({ mode, range }: LockRequest): Lock {
    const [start, end] = range ?? [0, END_OF_ANY_FILE];
    return { pid: this.files.link.pid, openFile: range ? 0 : this.id, exclusive: mode === "exclusive", start, end };
  }
}

function hasSameOwner(a: Lock, b: Lock): boolean {
  return a.pid === b.pid && a.openFile === b.openFile;
}

function without(lock: Lock, { start, end }: Lock): Lock[] {
  const parts = [
    { ...lock, end: Math.min(lock.end, start) },
    { ...lock, start: Math.max(lock.start, end) },
  ];
  return parts.filter((part) => part.start < part.end);
}
