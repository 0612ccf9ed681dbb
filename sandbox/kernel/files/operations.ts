// What each change does to inodes. A process and the machine both run this, each on its own.

import { FileError } from "./errors";
import type { Place } from "./file-tree";
import { Inode, type Stamp } from "./inode";
import type { FileOperation } from "./protocol";

const MAX_DEPTH = 200;

/** Changes nothing if it throws a `FileError`. */
export function perform(change: FileOperation, inodes: Map<number, Inode>, pid: number, author?: unknown): void {
  const stamp = { at: change.at, author };
  const get = (id: number, kind?: "file" | "folder"): Inode => {
    const inode = inodes.get(id);
    if (!inode) throw new FileError("ENOENT");
    if (kind && inode.kind !== kind) throw new FileError(kind === "file" ? "EISDIR" : "ENOTDIR");
    return inode;
  };
  switch (change.op) {
    case "create": {
      const folder = get(change.folder, "folder");
      const inode = new Inode(change.inode, change.kind, folder.volume, change.at);
      Object.assign(inode, { mode: change.mode, target: change.kind === "symlink" ? change.target : undefined });
      addName(folder, change.name, inode, stamp);
      return void inodes.set(inode.id, inode);
    }
    case "link":
      if (get(change.inode).kind === "folder") throw new FileError("EPERM");
      return addName(get(change.folder, "folder"), change.name, get(change.inode), stamp);
    case "unlink":
      if (get(change.folder).entries.get(change.name)?.entries.size) throw new FileError("ENOTEMPTY");
      return get(change.folder).unlink(change.name, stamp);
    case "rename":
      return rename(get(change.folder), change.name, get(change.toFolder, "folder"), change.toName, stamp);
    case "write":
      return get(change.inode, "file").write(change.offset ?? get(change.inode).size, change.data, stamp);
    case "truncate":
      return get(change.inode, "file").truncate(change.size, stamp);
    case "attributes":
      return get(change.inode).setAttributes(change, stamp);
    case "locks":
      return get(change.inode).setLocks(pid, change.locks, author);
    case "watch":
    case "forget":
      return;
  }
}

export function addName(folder: Inode, name: string, inode: Inode, stamp: Stamp): void {
  if (folder.entries.has(name)) throw new FileError("EEXIST");
  if (folder.volume !== inode.volume) throw new FileError("EXDEV");
  if (depthOf(folder) >= MAX_DEPTH) throw new FileError("ENAMETOOLONG");
  folder.requireRoomForName();
  folder.link(name, inode, stamp);
}

export function rename(folder: Inode, name: string, toFolder: Inode, toName: string, stamp: Stamp): void {
  const inode = folder.entries.get(name);
  const replaced = toFolder.entries.get(toName);
  if (!inode) throw new FileError("ENOENT");
  if (folder.volume !== toFolder.volume) throw new FileError("EXDEV");
  if (inode.kind === "folder" && toFolder.isWithin(inode)) throw new FileError("EINVAL");
  if (replaced === inode) return;
  if (replaced?.kind === "folder" && folder.isWithin(replaced)) throw new FileError("ENOTEMPTY");
  if (replaced && (replaced.kind === "folder") !== (inode.kind === "folder")) {
    throw new FileError(inode.kind === "folder" ? "ENOTDIR" : "EISDIR");
  }
  if (replaced?.entries.size) throw new FileError("ENOTEMPTY");
  toFolder.link(toName, inode, stamp);
  folder.unlink(name, stamp);
}

/** What only a path can tell: the mounts that a rename would cross or disturb. */
export function requireMovable(from: Place, to: Place): void {
  if (from.mountTop !== to.mountTop) throw FileError.at(to.path, "EXDEV");
  requireRemovable(from);
  requireRemovable(to);
}

export function requireRemovable(place: Place): void {
  if (place.isMountPoint) throw FileError.at(place.path, "EBUSY");
  requireWritable(place);
}

export function requireWritable({ readOnly, path }: Place): void {
  if (readOnly) throw FileError.at(path, "EROFS");
}

function depthOf(folder: Inode): number {
  return folder.links[0] ? depthOf(folder.links[0].folder) + 1 : 0;
}
