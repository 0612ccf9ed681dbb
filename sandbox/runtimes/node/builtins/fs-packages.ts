import { resolve } from "pathe";
import { Inode, Volume } from "../../../kernel/files/inode";
import type { Program } from "../program";

/** A file or folder of an installed package, for `fs`. A folder's entries have only their names. */
export function packageInode({ modules, files, launch }: Program, given: string): Inode | undefined {
  const path = resolve(given);
  const data = modules.packages.read(path);
  const names = data ? [] : modules.packages.list(path);
  if (!names) return undefined;
  const inode = new Inode(files.nextId(), data ? "file" : "folder", new Volume(0), launch.now);
  if (data) inode.write(0, data, { at: launch.now });
  for (const name of names) inode.entries.set(name, inode);
  return inode;
}
