import { resolve } from "pathe";
import { FileError } from "../../kernel/files/errors";
import type { Place } from "../../kernel/files/file-tree";
import type { Inode } from "../../kernel/files/inode";
import { requireMovable, requireRemovable, requireWritable } from "../../kernel/files/operations";
import { claimOn, type Attributes, type InodeKind } from "../../kernel/files/protocol";
import { FileCopy } from "./file-copy";
import { canRead, canWrite, OPEN_FLAGS, OpenFile } from "./open-file";

const { O_CREAT, O_EXCL, O_TRUNC, O_DIRECTORY, O_NOFOLLOW, O_WRONLY } = OPEN_FLAGS;
const [READ, WRITE] = [4, 2];
const UMASK = 0o022;

/** Linux's calls on absolute paths, for every runtime. Each throws a `FileError`, or changes nothing and throws `MustClaim`. */
export class ProgramFiles extends FileCopy {
  umask = UMASK;
  /** Read-only files of the runtime's own, which show wherever the machine has none. */
  layer: ((path: string) => Inode | undefined) | undefined;

  override locate(path: string, follow = true): Place {
    const inode = this.layer && !this.find(path, follow) ? this.layer(path) : undefined;
    if (!inode) return super.locate(path, follow);
    return {
      path: resolve(path),
      folder: inode,
      name: "",
      inode,
      readOnly: true,
      isMountPoint: false,
      mountTop: inode,
    };
  }

  existing(path: string, follow = true): Place & { inode: Inode } {
    const place = this.locate(path, follow);
    if (!place.inode) throw new FileError("ENOENT");
    return { ...place, inode: place.inode };
  }

  /** `wanted` has the bits of `access`. Every file is the program's own. */
  access(path: string, wanted: number): void {
    const place = this.existing(path);
    if (wanted & WRITE) requireWritable(place);
    requireAccess(place.inode, wanted);
  }

  open(path: string, flags: number, mode = 0o666): OpenFile {
    const isExclusive = Boolean(flags & O_CREAT && flags & O_EXCL);
    const place = this.locate(path, !(flags & O_NOFOLLOW) && !isExclusive);
    const { inode, readOnly } = place;
    if (!inode && !(flags & O_CREAT)) throw new FileError("ENOENT");
    if (!inode && path.endsWith("/")) throw new FileError("EISDIR");
    if (!inode || isExclusive) return new OpenFile(this, this.create(place, "file", mode), flags, readOnly);

    if (flags & O_DIRECTORY && inode.kind !== "folder") throw new FileError("ENOTDIR");
    if (inode.kind === "symlink") throw new FileError("ELOOP");
    if (inode.kind === "folder" && (canWrite(flags) || flags & O_CREAT)) throw new FileError("EISDIR");
    if (canWrite(flags)) requireWritable(place);
    requireAccess(inode, (canRead(flags) ? READ : 0) | (canWrite(flags) ? WRITE : 0));
    const file = new OpenFile(this, inode, flags, readOnly);
    if (flags & O_TRUNC && canWrite(flags)) file.truncate(0);
    return file;
  }

  mkdir(path: string, mode = 0o777): void {
    this.create(this.locate(withoutLastSlash(path), false), "folder", mode);
  }

  symlink(target: string, path: string): void {
    if (target === "") throw new FileError("ENOENT");
    this.create(this.locate(path, false), "symlink", 0o777, target);
  }

  readlink(path: string): string {
    const { target } = this.existing(path, false).inode;
    if (target === undefined) throw new FileError("EINVAL");
    return target;
  }

  hardLink(from: string, to: string): void {
    const [source, target] = [this.existing(from, false), this.locate(to, false)];
    if (target.inode) throw new FileError("EEXIST");
    if (source.mountTop !== target.mountTop) throw new FileError("EXDEV");
    requireWritable(target);
    this.claimNames(target);
    this.change({ op: "link", folder: target.folder.id, name: target.name, inode: source.inode.id });
  }

  unlink(path: string): void {
    const place = this.existing(path, false);
    if (place.inode.kind === "folder") throw new FileError("EISDIR");
    this.removeName(place);
  }

  rmdir(path: string): void {
    const place = this.existing(path, false);
    if (place.inode.kind !== "folder") throw new FileError("ENOTDIR");
    if (/\/\.\/*$/.test(path)) throw new FileError("EINVAL");
    this.removeName(place);
  }

  rename(from: string, to: string): void {
    const [source, target] = [this.locate(from, false), this.locate(to, false)];
    if (!source.inode) throw new FileError("ENOENT");
    requireMovable(source, target);
    this.claimNames(source, target);
    const destination = { toFolder: target.folder.id, toName: target.name };
    this.change({ op: "rename", folder: source.folder.id, name: source.name, ...destination });
    this.dropIfUnused(target.inode);
  }

  readdir(path: string): string[] {
    const { inode } = this.existing(path);
    if (inode.kind !== "folder") throw new FileError("ENOTDIR");
    requireAccess(inode, READ);
    return [...inode.entries.keys()].toSorted();
  }

  truncate(path: string, size: number): void {
    const file = this.open(path, O_WRONLY);
    try {
      file.truncate(size);
    } finally {
      this.release(file.inode);
    }
  }

  setAttributes(path: string, attributes: Partial<Attributes>, follow = true): void {
    const place = this.existing(path, follow);
    requireWritable(place);
    this.change({ op: "attributes", inode: place.inode.id, ...attributes });
  }

  private create(place: Place, kind: InodeKind, mode: number, target?: string): Inode {
    if (place.inode) throw new FileError("EEXIST");
    requireWritable(place);
    this.claimNames(place);
    const inode = this.nextId();
    const allowed = kind === "symlink" ? mode : mode & 0o7777 & ~this.umask;
    this.change({ op: "create", folder: place.folder.id, name: place.name, inode, kind, mode: allowed, target });
    return this.inode(inode)!;
  }

  private removeName(place: Place): void {
    requireRemovable(place);
    this.claimNames(place);
    this.change({ op: "unlink", folder: place.folder.id, name: place.name });
    this.dropIfUnused(place.inode);
  }

  private claimNames(...places: Place[]): void {
    for (const { folder } of places) requireAccess(folder, WRITE);
    this.link.require(places.map(({ folder, name }) => claimOn(folder.id, name)));
  }
}

function requireAccess({ mode }: Inode, wanted: number): void {
  if (((mode >> 6) & wanted) !== wanted) throw new FileError("EACCES");
}

function withoutLastSlash(path: string): string {
  return path.replace(/(?<=.)\/+$/, "");
}
