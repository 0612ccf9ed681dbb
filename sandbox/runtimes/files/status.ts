import type { Inode } from "../../kernel/files/inode";
import type { InodeKind } from "../../kernel/files/protocol";

const STUDENT = 1000;
const KIND_BITS: Record<InodeKind, number> = { file: 0o100_000, folder: 0o040_000, symlink: 0o120_000 };

/** The numbers of `stat`, apart from the times. */
export function statusOf(inode: Inode): Record<StatusField, number> {
  const size = inode.kind === "folder" ? 4096 : (inode.target?.length ?? inode.size);
  const folders = [...inode.entries.values()].filter(({ kind }) => kind === "folder");
  return {
    dev: inode.volume.id,
    mode: KIND_BITS[inode.kind] | inode.mode,
    nlink: inode.kind === "folder" ? 2 + folders.length : inode.links.length,
    uid: STUDENT,
    gid: STUDENT,
    rdev: 0,
    blksize: 4096,
    ino: inode.id,
    size,
    blocks: Math.ceil(size / 4096) * 8,
  };
}

type StatusField = "dev" | "mode" | "nlink" | "uid" | "gid" | "rdev" | "blksize" | "ino" | "size" | "blocks";
