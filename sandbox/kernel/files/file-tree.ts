import { join } from "pathe";
import { FileError } from "./errors";
import type { Inode } from "./inode";

const MAX_SYMLINKS = 40;
const MAX_NAME_LENGTH = 255;
const MAX_PATH_LENGTH = 4095;

export interface Mount {
  inode: Inode;
  readOnly: boolean;
}

interface Step extends Mount {
  path: string;
  /** The inode at the top of the mount that this is in. */
  top: Inode;
}

/** Where a path leads. */
export interface Place {
  /** With no symbolic link in it. */
  path: string;
  folder: Inode;
  /** Empty for the root, and for a path that ends in a dot. */
  name: string;
  /** Undefined if the folder has no such entry. */
  inode: Inode | undefined;
  readOnly: boolean;
  isMountPoint: boolean;
  /** A rename or a link cannot leave this. */
  mountTop: Inode;
}

/** Finds inodes by absolute path. The machine's files and a process's copy of them are both such trees. */
export class FileTree {
  /** By the inode that each covers. */
  readonly mounts = new Map<Inode, Mount>();

  constructor(readonly root: Inode) {}

  /** Throws a `FileError` unless the path's folder exists. `follow` applies to a symbolic link at its very end. */
  locate(path: string, follow = true): Place {
    const place = this.walk(path, follow);
    if (typeof place === "string") throw FileError.at(path, place);
    return place;
  }

  find(path: string, follow = true): Inode | undefined {
    const place = this.walk(path, follow);
    return typeof place === "string" ? undefined : place.inode;
  }

  /** The bytes stay the file system's own: copy them before keeping, changing or posting them. */
  read(path: string): Uint8Array | undefined {
    const inode = this.find(path);
    return inode?.kind === "file" ? inode.data : undefined;
  }

  isFile(path: string): boolean {
    return this.find(path)?.kind === "file";
  }

  isFolder(path: string): boolean {
    return this.find(path)?.kind === "folder";
  }

  /** The names directly inside a folder, sorted. */
  list(folder: string): string[] {
    return [...(this.find(folder)?.entries.keys() ?? [])].toSorted();
  }

  /** The paths of all files at any depth below a folder. It follows no symbolic link. */
  filesBelow(folder: string): string[] {
    const below = (path: string, { entries }: Inode): string[] =>
      [...entries].flatMap(([name, entry]) => {
        const inode = this.mounts.get(entry)?.inode ?? entry;
        return inode.kind === "file" ? [join(path, name)] : below(join(path, name), inode);
      });
    const top = this.find(folder);
    return top ? below(folder, top) : [];
  }

  /** Every path at which this tree shows an inode. */
  pathsOf(inode: Inode): string[] {
    if (inode === this.root) return ["/"];
    const named = inode.links.flatMap(({ folder, name }) => this.pathsOf(folder).map((path) => child(path, name)));
    const points = [...this.mounts].filter(([point, mount]) => mount.inode === inode && !point.isWithin(inode));
    return [...named, ...points.flatMap(([point]) => this.pathsOf(point))];
  }

  private walk(path: string, follow: boolean): Place | "ENOENT" | "ENOTDIR" | "ELOOP" | "ENAMETOOLONG" {
    if (path.length > MAX_PATH_LENGTH) return "ENAMETOOLONG";
    const steps: Step[] = [{ path: "/", inode: this.root, readOnly: false, top: this.root }];
    const names = namesOf(path);
    let symlinks = 0;
    for (let name = names.pop(); name !== undefined; name = names.pop()) {
      const { inode: folder, readOnly, top, path: above } = steps.at(-1)!;
      if (folder.kind !== "folder") return "ENOTDIR";
      if (name.length > MAX_NAME_LENGTH) return "ENAMETOOLONG";
      if (name === ".." && steps.length > 1) steps.pop();
      if (name === "." || name === "..") continue;

      const entry = folder.entries.get(name);
      const mount = entry && this.mounts.get(entry);
      const inode = mount?.inode ?? entry;
      const here = { path: child(above, name), readOnly: mount?.readOnly ?? readOnly };
      if (inode?.target !== undefined && (follow || names.length > 0)) {
        if (++symlinks > MAX_SYMLINKS) return "ELOOP";
        if (inode.target.startsWith("/")) steps.length = 1;
        names.push(...namesOf(inode.target));
      } else if (names.length === 0) {
        if (inode && inode.kind !== "folder" && path.endsWith("/")) return "ENOTDIR";
        return { ...here, folder, name, inode, isMountPoint: mount !== undefined, mountTop: top };
      } else if (inode) steps.push({ ...here, inode, top: mount ? inode : top });
      else return "ENOENT";
    }
    const { top, ...last } = steps.at(-1)!;
    return { ...last, folder: last.inode, name: "", isMountPoint: true, mountTop: top };
  }
}

/** Last first. */
function namesOf(path: string): string[] {
  return path.split("/").filter(Boolean).toReversed();
}

function child(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}
