import { FileTree } from "../../kernel/files/file-tree";
import { Inode, Volume } from "../../kernel/files/inode";
import { perform } from "../../kernel/files/operations";
import type { FileImage, FileOperation, InodeState } from "../../kernel/files/protocol";
import type { Effect } from "../../kernel/protocol";
import { Mappings } from "./mappings";

type Untimed<Operation> = Operation extends unknown ? Omit<Operation, "at"> : never;

/** What the files need of the process's link to the machine. */
export interface FileLink {
  readonly pid: number;
  /** The time, without counting as the program's own reading of the clock. */
  peek(): number;
  emit(effect: Effect): void;
  /** Returns once the process holds these, or throws `MustClaim`. */
  require(claims: string[]): void;
}

/** One process's copy of its host's inodes. kernel/files/protocol.ts says how it is kept in step. */
export class FileCopy extends FileTree {
  readonly mappings = new Mappings(this);
  /** Hears of each inode that another process has changed, just before this copy follows. */
  readonly observers = new Set<(inode: Inode, state: InodeState) => void>();
  /** Grows with each change that this process makes. */
  changes = 0;
  private readonly inodes = new Map<number, Inode>();
  private readonly volumes = new Map<number, Volume>();
  /** How many open files, mappings and mounts keep each inode alive. */
  private readonly uses = new Map<Inode, number>();
  private lastId: number;

  constructor(
    image: FileImage,
    readonly link: FileLink,
  ) {
    const top = image.inodes.find(({ id }) => id === image.root)!;
    super(new Inode(top.id, "folder", new Volume(top.volume), top.createdAt));
    this.inodes.set(top.id, this.root);
    this.volumes.set(top.volume, this.root.volume);
    this.lastId = image.firstInode;
    this.update(image.inodes.splice(0));
    for (const { point, inode, readOnly } of image.mounts) {
      this.mounts.set(this.inodes.get(point)!, { inode: this.inodes.get(inode)!, readOnly });
    }
    for (const { inode } of [{ inode: this.root }, ...this.mounts.values()]) this.retain(inode);
  }

  nextId(): number {
    return ++this.lastId;
  }

  inode(id: number): Inode | undefined {
    return this.inodes.get(id);
  }

  /** Makes a change here, and reports it. Bytes must own their whole buffer. */
  change(operation: Untimed<FileOperation>): void {
    const change = { ...operation, at: Math.floor(this.link.peek()) };
    perform(change, this.inodes, this.link.pid);
    this.changes++;
    this.link.emit({ type: "file", change });
  }

  update(states: InodeState[]): void {
    if (states.length === 0) return;
    const displaced = states.flatMap(({ id }) => [...(this.inodes.get(id)?.entries.values() ?? [])]);
    for (const state of states) {
      const inode = this.inodes.get(state.id);
      if (inode) for (const observer of this.observers) observer(inode, state);
      else this.inodes.set(state.id, new Inode(state.id, state.kind, this.volume(state.volume), state.createdAt));
    }
    for (const state of states) this.adopt(state, this.inodes.get(state.id)!);
    for (const inode of displaced) this.dropIfUnused(inode);
  }

  retain(inode: Inode): void {
    this.uses.set(inode, (this.uses.get(inode) ?? 0) + 1);
  }

  release(inode: Inode): void {
    const uses = this.uses.get(inode)! - 1;
    if (uses > 0) this.uses.set(inode, uses);
    else this.uses.delete(inode);
    this.dropIfUnused(inode);
  }

  protected dropIfUnused(inode: Inode | undefined): void {
    if (!inode || inode.links.length > 0 || this.uses.has(inode) || !this.inodes.delete(inode.id)) return;
    this.change({ op: "forget", inode: inode.id });
    // A folder that still has entries was moved to where this host cannot see it.
    for (const [name, entry] of inode.entries) {
      inode.unlink(name, { at: 0 });
      this.dropIfUnused(entry);
    }
  }

  private adopt(state: InodeState, inode: Inode): void {
    const { mode, accessedAt, modifiedAt, changedAt, target, locks } = state;
    const stamp = { at: changedAt };
    const entries = new Map(state.entries);
    for (const name of inode.entries.keys()) if (!entries.has(name)) inode.unlink(name, stamp);
    for (const [name, id] of entries) {
      const entry = this.inodes.get(id);
      if (entry && inode.entries.get(name) !== entry) inode.link(name, entry, { at: entry.changedAt });
    }
    inode.resize(state.size);
    for (const { offset, data } of state.pieces) inode.data.set(data, offset);
    Object.assign(inode, { mode, accessedAt, modifiedAt, changedAt, target, locks });
    this.mappings.load(inode);
  }

  private volume(id: number): Volume {
    if (!this.volumes.has(id)) this.volumes.set(id, new Volume(id));
    return this.volumes.get(id)!;
  }
}
