import { join } from "pathe";
import type { FileSystem } from "../file-system";
import { LIMITS } from "../limits";
import { Pipe, type Sink, type Source } from "../streams";
import { FileError } from "./errors";
import { requireRoomFor, type Inode, type InodeChange } from "./inode";
import { perform } from "./operations";
import { claimOn, type FileImage, type FileOperation, type InodeState } from "./protocol";

const PAGE_BYTES = 4096;

/** The machine's side of one process's copy of the files: what the process has, and what of that is out of date. */
export class ProcessFiles {
  private readonly known = new Map<number, Inode>();
  /** With the pages of each that have changed. */
  private readonly stale = new Map<Inode, Set<number>>();
  /** The claims on the names that others have changed, and the locks that they have taken. */
  private readonly missed = new Set<string>();
  private readonly awaited = new Set<Inode>();
  /** Removed, and kept alive by this process. They are on no volume's account. */
  private readonly nameless = new Set<Inode>();

  constructor(
    private readonly files: FileSystem,
    private readonly pid: number,
    private readonly wake: () => void,
  ) {}

  image(nameless: Inode[] = []): FileImage {
    const { root, mounts, disk } = this.files;
    const inodes: InodeState[] = [];
    for (const top of [root, ...nameless, ...[...mounts].flatMap(([point, { inode }]) => [point, inode])])
      this.introduce(top, inodes);
    return {
      root: root.id,
      inodes,
      mounts: [...mounts].map(([point, { inode, readOnly }]) => ({ point: point.id, inode: inode.id, readOnly })),
      firstInode: disk.nextRange(),
    };
  }

  namelessFiles(): Inode[] {
    return [...this.known.values()].filter(({ kind, links }) => kind === "file" && links.length === 0);
  }

  /** What brings the copy up to date. */
  takeUpdates(): InodeState[] {
    const states: InodeState[] = [];
    for (const [inode, pages] of this.stale) {
      for (const entry of inode.entries.values()) this.introduce(entry, states);
      states.push(stateOf(inode, piecesOf(inode.data, pages)));
    }
    this.stale.clear();
    this.missed.clear();
    return states;
  }

  hasMissed(claims: string[]): boolean {
    return claims.some((claim) => this.missed.has(claim));
  }

  /** Throws a `FileError` if the disk is full. */
  apply(change: FileOperation): void {
    const inode = this.subjectOf(change);
    if (change.op === "watch") return inode && this.watch(inode);
    if (change.op === "forget") return this.forget(change.inode);
    if (change.op === "create" && (this.known.has(change.inode) || this.known.size > 10 * LIMITS.files)) {
      throw new FileError("ENOSPC", "No space left: it keeps too many removed files open");
    }
    const displaced = change.op === "rename" ? this.known.get(change.toFolder)?.entries.get(change.toName) : inode;
    try {
      perform(change, this.known, this.pid, this);
      if (change.op === "create") this.known.get(change.inode)!.watchers.add(this.onChange);
    } catch (error) {
      if (!(error instanceof FileError) || error.code === "ENOSPC") throw error;
      this.reconcile(change, inode);
    }
    if (displaced?.links.length !== 0) return;
    this.nameless.add(displaced);
    requireRoomFor([...this.nameless].reduce((bytes, { size }) => bytes + size, 0));
  }

  /** The path that a change is about to affect. For a rename, the new one. */
  pathOf(change: FileOperation): string | undefined {
    const [id, name] =
      change.op === "rename"
        ? [change.toFolder, change.toName]
        : "folder" in change
          ? [change.folder, change.name]
          : [change.inode, ""];
    const inode = this.known.get(id);
    const path = inode && this.files.pathsOf(inode)[0];
    return path && join(path, name);
  }

  /** An open file of the process, as a child's standard stream. */
  streamOf(id: number, position: number): Source & Sink {
    const inode = this.known.get(id);
    const read: Source["read"] = (onData) => {
      const rest = new Pipe();
      if (inode && position < inode.size) rest.write(inode.data.slice(position));
      position = inode?.size ?? 0;
      rest.end();
      return rest.read(onData);
    };
    return { tty: false, write: () => {}, ...(inode?.kind === "file" && this.files.appender(inode)), read };
  }

  /** Releases the process's locks. */
  close(): void {
    for (const id of this.known.keys()) this.forget(id);
  }

  private readonly onChange = ({ inode, author, range, name, locked }: InodeChange): void => {
    // The process's own change came out the same here, unless another had come before it.
    if (author === this && !this.stale.has(inode)) return;
    const pages = this.markStale(inode);
    if (range) for (let page = Math.floor(range[0] / PAGE_BYTES); page * PAGE_BYTES < range[1]; page++) pages.add(page);
    if (author === this) return;
    // Unlocking takes no claim. A process that has missed it simply came just before.
    if ((locked || name !== undefined) && this.missed.size < LIMITS.files) this.missed.add(claimOn(inode.id, name));
    if (this.awaited.delete(inode)) this.wake();
  };

  private markStale(inode: Inode): Set<number> {
    if (!this.stale.has(inode)) this.stale.set(inode, new Set());
    return this.stale.get(inode)!;
  }

  private subjectOf(change: FileOperation): Inode | undefined {
    return "folder" in change ? this.known.get(change.folder)?.entries.get(change.name) : this.known.get(change.inode);
  }

  /** The shell or the editor changed a name during the process's turn. Theirs stands, and the process learns of it. */
  private reconcile(change: FileOperation, existing: Inode | undefined): void {
    if (change.op === "create" && existing?.kind === change.kind) this.known.set(change.inode, existing);
    for (const id of ["folder" in change && change.folder, "toFolder" in change && change.toFolder]) {
      if (id && this.known.has(id)) this.markStale(this.known.get(id)!);
    }
  }

  private watch(inode: Inode): void {
    if (this.stale.has(inode)) this.wake();
    else this.awaited.add(inode);
  }

  private forget(id: number): void {
    const inode = this.known.get(id);
    this.known.delete(id);
    if (!inode || this.known.has(inode.id)) return;
    inode.watchers.delete(this.onChange);
    for (const collection of [this.stale, this.awaited, this.nameless]) collection.delete(inode);
    if (inode.locks.some((lock) => lock.pid === this.pid)) inode.setLocks(this.pid, [], this);
  }

  private introduce(inode: Inode, states: InodeState[]): void {
    if (this.known.has(inode.id)) return;
    this.known.set(inode.id, inode);
    inode.watchers.add(this.onChange);
    for (const entry of inode.entries.values()) this.introduce(entry, states);
    states.push(stateOf(inode, inode.size > 0 ? [{ offset: 0, data: inode.data.slice() }] : []));
  }
}

function stateOf(inode: Inode, pieces: InodeState["pieces"]): InodeState {
  const { id, kind, mode, createdAt, accessedAt, modifiedAt, changedAt, target, size, locks } = inode;
  const entries = [...inode.entries].map(([name, entry]): [string, number] => [name, entry.id]);
  const times = { createdAt, accessedAt, modifiedAt, changedAt };
  return { id, volume: inode.volume.id, kind, mode, ...times, target, size, pieces, entries, locks };
}

/** One piece for each run of pages. */
function piecesOf(data: Uint8Array, pages: Set<number>): InodeState["pieces"] {
  return [...pages]
    .filter((page) => !pages.has(page - 1) && page * PAGE_BYTES < data.length)
    .map((first) => {
      let end = first + 1;
      while (pages.has(end)) end++;
      return { offset: first * PAGE_BYTES, data: data.slice(first * PAGE_BYTES, end * PAGE_BYTES) };
    });
}
