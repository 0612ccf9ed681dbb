// The synchronous half of `fs`, on the program's copy of the machine's files. fs.ts derives the rest from it.

import { dirname, join, resolve } from "pathe";
import type { Inode } from "../../../kernel/files/inode";
import { codedError } from "../errors";
import { running } from "../running";
import { descriptorFunctions } from "./fs-descriptors";
import { Dirent, Stats } from "./fs-entries";
import { attempt } from "./fs-errors";
import { absolute, modeOf, nameOf, onPaths, optionsOf, timesOf, type FileOptions } from "./fs-paths";

const COPYFILE_EXCL = 1;

interface CopyOptions extends FileOptions {
  filter?(from: string, to: string): boolean;
}

function find(target: unknown, follow = true): Inode | undefined {
  const { files } = running();
  const name = nameOf(target);
  const inode = name === "" ? undefined : (files.find(absolute(name), follow) ?? files.layer?.(absolute(name)));
  if (!inode) running().sharing.noteFailure(absolute(name));
  return inode;
}

function existsSync(target: unknown): boolean {
  return (typeof target === "string" || typeof target === "object") && target !== null && Boolean(find(target));
}

/** With `recursive`, gives the first folder that it made. */
function mkdirSync(target: unknown, given?: FileOptions | number): string | undefined {
  const options = typeof given === "number" ? { mode: given } : (given ?? {});
  return onPaths("mkdir", [target], (files, path) => {
    const make = (folder: string): string | undefined => {
      if (files.isFolder(folder)) return undefined;
      const first = files.find(dirname(folder)) ? undefined : make(dirname(folder));
      files.mkdir(folder, modeOf(options.mode));
      return first ?? folder;
    };
    if (options.recursive) return make(resolve(path));
    files.mkdir(path, modeOf(options.mode));
    return undefined;
  });
}

function readdirSync(target: unknown, given?: FileOptions | BufferEncoding): unknown[] {
  const { recursive, withFileTypes } = optionsOf(given);
  return onPaths("scandir", [target], (files, path) => {
    const inodeAt = (name: string): Inode => files.existing(`${path}/${name}`, false).inode;
    const names = files.readdir(path);
    for (const name of recursive ? names : []) {
      if (inodeAt(name).kind === "folder")
        names.push(...files.readdir(`${path}/${name}`).map((inner) => join(name, inner)));
    }
    const parentOf = (name: string): string =>
      name.includes("/") ? join(nameOf(target), dirname(name)) : nameOf(target);
    return names.map((name) =>
      withFileTypes ? new Dirent(inodeAt(name), name.split("/").at(-1)!, parentOf(name)) : name,
    );
  });
}

function unlinkSync(target: unknown): void {
  onPaths("unlink", [target], (files, path) => files.unlink(path));
}

function rmdirSync(target: unknown, options?: FileOptions): void {
  if (options?.recursive) return rmSync(target, options);
  onPaths("rmdir", [target], (files, path) => files.rmdir(path));
}

function rmSync(target: unknown, options?: FileOptions): void {
  if (options?.force && !find(target, false)) return;
  const name = nameOf(target);
  if (!stat("lstat")(target)!.isDirectory()) return unlinkSync(target);
  if (!options?.recursive) {
    throw codedError("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${name}`);
  }
  for (const entry of readdirSync(target)) rmSync(`${name}/${entry as string}`, options);
  rmdirSync(target);
}

function copyFileSync(source: unknown, destination: unknown, mode = 0): void {
  const { readFileSync, writeFileSync } = descriptorFunctions;
  const original = onPaths("copyfile", [source, destination], (files, from, to) => {
    files.locate(to);
    return files.existing(from).inode;
  });
  if (original === find(destination)) return;
  writeFileSync(destination, readFileSync(source), { flag: mode & COPYFILE_EXCL ? "wx" : "w", mode: original.mode });
}

function cpSync(source: unknown, destination: unknown, options: CopyOptions = {}): void {
  const [from, to] = [nameOf(source), nameOf(destination)];
  const original = onPaths("lstat", [from], (files, path) => files.existing(path, false).inode);
  if (options.filter?.(from, to) === false) return;
  if (original.kind === "folder" && !options.recursive) {
    throw codedError("ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
  }
  if (`${resolve(absolute(to))}/`.startsWith(`${resolve(absolute(from))}/`)) {
    throw codedError("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
  }
  mkdirSync(original.kind === "folder" ? to : dirname(to), { recursive: true });
  if (original.target !== undefined) symlinkSync(resolve(dirname(absolute(from)), original.target), to);
  else if (original.kind === "file" && (options.force !== false || !find(to))) copyFileSync(from, to);
  for (const name of original.entries.keys()) cpSync(join(from, name), join(to, name), options);
}

function symlinkSync(target: unknown, link: unknown): void {
  const [text, name] = [nameOf(target), nameOf(link)];
  attempt("symlink", () => running().files.symlink(text, absolute(name)), text, name);
}

function stat(syscall: "stat" | "lstat"): (target: unknown, options?: FileOptions) => Stats | undefined {
  const follow = syscall === "stat";
  return (target, options) => {
    if (options?.throwIfNoEntry === false && !find(target, follow)) return undefined;
    return onPaths(syscall, [target], (files, path) => new Stats(files.existing(path, follow).inode, options));
  };
}

function utimes(follow: boolean): (target: unknown, atime: Date | number, mtime: Date | number) => void {
  return (target, atime, mtime) =>
    onPaths("utime", [target], (files, path) => files.setAttributes(path, timesOf(atime, mtime), follow));
}

function mkdtempSync(prefix: string): string {
  const folder = prefix + running().random.text(6, "abcdefghijklmnopqrstuvwxyz0123456789");
  mkdirSync(folder, 0o700);
  return folder;
}

function realpathSync(target: unknown): string {
  return onPaths("realpath", [target], (files, path) => files.existing(path).path);
}

export const fsSync = {
  ...descriptorFunctions,
  accessSync: (target: unknown, mode = 0) => onPaths("access", [target], (files, path) => files.access(path, mode)),
  chmodSync: (target: unknown, mode: number | string) =>
    onPaths("chmod", [target], (files, path) => files.setAttributes(path, { mode: modeOf(mode)! & 0o7777 })),
  copyFileSync,
  cpSync,
  existsSync,
  linkSync: (from: unknown, to: unknown) => onPaths("link", [from, to], (files, ...paths) => files.hardLink(...paths)),
  lstatSync: stat("lstat"),
  lutimesSync: utimes(false),
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync: (target: unknown) => onPaths("readlink", [target], (files, path) => files.readlink(path)),
  realpathSync: Object.assign(realpathSync, { native: realpathSync.bind(null) }),
  renameSync: (from: unknown, to: unknown) =>
    onPaths("rename", [from, to], (files, ...paths) => files.rename(...paths)),
  rmSync,
  rmdirSync,
  statSync: stat("stat"),
  symlinkSync,
  unlinkSync,
  utimesSync: utimes(true),
};
