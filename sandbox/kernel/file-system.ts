import { dirname, join } from "pathe";
import { Disk } from "./files/disk";
import { FileError } from "./files/errors";
import { FileTree, type Place } from "./files/file-tree";
import { Inode, Volume, type InodeChange, type Stamp } from "./files/inode";
import { addName, rename, requireMovable, requireRemovable, requireWritable } from "./files/operations";
import type { Attributes, InodeKind } from "./files/protocol";
import type { Sink } from "./streams";

export { FileError };

/** Paths are absolute. `remove` takes a folder with all that it holds; the others make missing folders. */
export type FileChange =
  { op: "write" | "append"; path: string; data: Uint8Array } | { op: "mkdir" | "remove"; path: string };

/** `author` is whatever the caller of `apply` passed, so that a listener can skip its own changes. */
export type FileListener = (change: { path: string }, author: unknown) => void;

/** One host's files, as the shell and its tools change them. Each method that does so may throw a `FileError`. */
export class FileSystem extends FileTree {
  constructor(readonly disk: Disk = new Disk()) {
    super(new Inode(disk.nextId(), "folder", new Volume(disk.nextId()), disk.clock.now()));
  }

  get volumes(): Volume[] {
    return [this.root.volume, ...[...this.mounts.values()].map(({ inode }) => inode.volume)];
  }

  /** Hears of each path that is written, made or removed, by whichever host. */
  subscribe(listener: FileListener): () => void {
    const watcher = ({ inode, name, author, onlyLocks }: InodeChange): void => {
      for (const parent of onlyLocks ? [] : this.pathsOf(inode)) {
        const path = name === undefined ? parent : join(parent, name);
        const moved = name !== undefined && inode.entries.get(name)?.entries.size ? this.filesBelow(path) : [];
        for (const changed of [path, ...moved]) listener({ path: changed }, author);
      }
    };
    const { volumes } = this;
    for (const volume of volumes) volume.watchers.add(watcher);
    return () => volumes.forEach((volume) => volume.watchers.delete(watcher));
  }

  apply(change: FileChange, author?: unknown): void {
    const stamp = this.stamp(author);
    if (change.op === "mkdir") return void this.ensure(change.path, "folder", stamp);
    if (!("data" in change)) return this.remove(change.path, stamp);
    const file = this.writableFile(change.path, stamp);
    const offset = change.op === "append" ? file.size : 0;
    if (change.data.length > 0) file.write(offset, change.data, stamp);
    if (change.op === "write") file.truncate(change.data.length, stamp);
  }

  /** Adds to the end of one file, whatever happens to its name. */
  appender(file: Inode): Sink {
    return { tty: false, write: (data) => file.write(file.size, data, this.stamp()) };
  }

  /** Throws EXDEV between mounts, where the caller must copy instead. */
  rename(from: string, to: string): void {
    const [source, target] = [this.locate(from, false), this.locate(to, false)];
    requireMovable(source, target);
    rename(source.folder, source.name, target.folder, target.name, this.stamp());
  }

  /** Replaces what is at `path`. */
  symlink(target: string, path: string): void {
    const stamp = this.stamp();
    this.remove(path, stamp);
    this.ensure(path, "symlink", stamp).inode.target = target;
  }

  setAttributes(path: string, attributes: Partial<Attributes>): void {
    const place = this.existing(path);
    requireWritable(place);
    place.inode.setAttributes(attributes, this.stamp());
  }

  /** Shows a folder or a file of another tree at `path`. A process sees the mounts that there were when it started. */
  mount(path: string, source: FileSystem, sourcePath: string, { readOnly = false } = {}): void {
    const { inode, readOnly: sourceIsReadOnly } = source.existing(sourcePath);
    this.ensure(path, inode.kind, this.stamp());
    const { folder, name } = this.locate(path);
    const point = folder.entries.get(name);
    if (!point) throw FileError.at(path, "EBUSY");
    this.mounts.set(point, { inode, readOnly: readOnly || sourceIsReadOnly });
  }

  /** Copies a file, or a folder with all that it holds, over what is at `path`. Modes and times are kept. */
  copyFrom(source: FileSystem, sourcePath: string, path: string): void {
    const original = source.existing(sourcePath, false).inode;
    const stamp = this.stamp();
    const names = source.list(sourcePath);
    if (original.kind === "symlink") this.remove(path, stamp);
    else if (original.kind === "file") this.apply({ op: "write", path, data: original.data });
    const { inode: copy } = this.ensure(path, original.kind, stamp);
    copy.target = original.target;
    if (original.kind === "folder")
      for (const name of names) this.copyFrom(source, join(sourcePath, name), join(path, name));
    copy.setAttributes(original, stamp);
  }

  private stamp(author?: unknown): Stamp {
    return { at: Math.floor(this.disk.clock.now()), author };
  }

  private existing(path: string, follow = true): Place & { inode: Inode } {
    const place = this.locate(path, follow);
    if (!place.inode) throw FileError.at(path, "ENOENT");
    return { ...place, inode: place.inode };
  }

  private writableFile(path: string, stamp: Stamp): Inode {
    const place = this.ensure(path, "file", stamp);
    requireWritable(place);
    return place.inode;
  }

  private ensure(path: string, kind: InodeKind, stamp: Stamp): Place & { inode: Inode } {
    if (!this.isFolder(dirname(path))) this.ensure(dirname(path), "folder", stamp);
    const place = this.locate(path);
    if (place.inode && place.inode.kind !== kind) throw FileError.at(path, kind === "folder" ? "ENOTDIR" : "EISDIR");
    if (place.inode) return { ...place, inode: place.inode };
    requireWritable(place);
    const inode = new Inode(this.disk.nextId(), kind, place.folder.volume, stamp.at);
    addName(place.folder, place.name, inode, stamp);
    return { ...place, inode };
  }

  private remove(path: string, stamp: Stamp): void {
    const inode = this.find(path, false);
    if (!inode) return;
    for (const name of inode.entries.keys()) this.remove(join(path, name), stamp);
    if (inode === this.root) return;
    const place = this.locate(path, false);
    requireRemovable(place);
    place.folder.unlink(place.name, stamp);
  }
}
