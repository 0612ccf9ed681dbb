// The synchronous half of `fs`, on the program's copy of the machine's files. fs.ts derives the rest from it.

import { dirname, join, relative, resolve } from "pathe";
import { FileError } from "../../../kernel/file-system";
import type { FileChange } from "../../../kernel/protocol";
import { codedError, invalidArgument } from "../errors";
import { running } from "../running";
import { Buffer, toBytes } from "./buffer";
import { Dirent, Stats } from "./fs-entries";
import { systemError } from "./fs-errors";
import { fileURLToPath } from "./url";

export interface OpenFile {
  path: string;
  position: number;
  readable: boolean;
  writable: boolean;
  appends: boolean;
}

export interface FileOptions {
  encoding?: BufferEncoding | null;
  flag?: string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
}

/** `given` is for messages. */
interface Place {
  given: string;
  path: string;
}

const FIRST_DESCRIPTOR = 17;
const STANDARD_STREAMS: Record<string, number> = { "/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2 };

export function optionsOf<Options extends FileOptions>(options: Options | BufferEncoding | null | undefined): Options {
  return (typeof options === "string" ? { encoding: options } : (options ?? {})) as Options;
}

function place(target: unknown): Place {
  if (typeof target !== "string" && !(target instanceof URL) && !Buffer.isBuffer(target)) {
    throw invalidArgument('"path"', "of type string or an instance of Buffer or URL", target);
  }
  const given = target instanceof URL ? fileURLToPath(target) : target.toString();
  return { given, path: resolve(running().cwd, given) };
}

function exists(path: string): boolean {
  return running().files.isFile(path) || running().files.isFolder(path);
}

function existing(target: unknown, syscall: string, dest?: string): Place {
  const found = place(target);
  if (!exists(found.path) || found.given === "") throw systemError("ENOENT", syscall, found.given, dest);
  return found;
}

function requireParent({ path, given }: Place, syscall: string): void {
  const { files } = running();
  // The machine makes /tmp when it is first written to.
  if (files.isFolder(dirname(path)) || dirname(path) === "/tmp") return;
  throw systemError(files.isFile(dirname(path)) ? "ENOTDIR" : "ENOENT", syscall, given);
}

function change(fileChange: FileChange, syscall: string): void {
  try {
    running().changeFile(fileChange);
  } catch (error) {
    throw error instanceof FileError ? systemError(error.code, syscall, fileChange.path) : error;
  }
}

function openFile(fd: number, syscall: string): OpenFile {
  const file = running().openFiles.get(fd);
  if (!file) throw systemError("EBADF", syscall);
  return file;
}

function contentsOf(fd: number): Uint8Array {
  const file = openFile(fd, "read");
  if (!file.readable) throw systemError("EBADF", "read");
  if (running().files.isFolder(file.path)) throw systemError("EISDIR", "read");
  return running().files.read(file.path) ?? new Uint8Array();
}

function openSync(target: unknown, flags?: string | null): number {
  const { files, openFiles } = running();
  const flag = typeof flags === "string" ? flags : "r";
  const { given, path } = flag.includes("r") ? existing(target, "open") : place(target);
  const writable = /[wa+]/.test(flag);
  if (writable && files.isFolder(path)) throw systemError("EISDIR", "open", given);
  if (flag.includes("x") && exists(path)) throw systemError("EEXIST", "open", given);
  if (flag.includes("w") || !exists(path)) {
    requireParent({ given, path }, "open");
    change({ op: "write", path, data: new Uint8Array() }, "open");
  }
  let fd = FIRST_DESCRIPTOR;
  while (openFiles.has(fd)) fd++;
  openFiles.set(fd, { path, position: 0, readable: /[r+]/.test(flag), writable, appends: flag.includes("a") });
  return fd;
}

function closeSync(fd: number): void {
  if (!running().openFiles.delete(fd)) throw systemError("EBADF", "close");
}

function readSync(fd: number, into: Uint8Array, offset = 0, length = into.length - offset, at?: number | null): number {
  if (fd === 0) throw running().unsupported("Reading standard input synchronously", "Use the readline module instead.");
  const file = openFile(fd, "read");
  const start = at ?? file.position;
  const bytes = contentsOf(fd).subarray(start, start + length);
  into.set(bytes, offset);
  if (at == null) file.position += bytes.length;
  return bytes.length;
}

/** After text come a position and an encoding; after bytes, an offset, a length and a position. */
function writeSync(fd: number, data: unknown, ...rest: unknown[]): number {
  const [offset = 0, length = Infinity, at] = (typeof data === "string" ? [0, Infinity, rest[0]] : rest) as number[];
  const bytes = new Uint8Array(toBytes(data, rest[1] as BufferEncoding, "buffer").subarray(offset, offset + length));
  if (fd === 1 || fd === 2) {
    running().write(fd === 1 ? "stdout" : "stderr", bytes);
    return bytes.length;
  }
  const file = openFile(fd, "write");
  if (!file.writable) throw systemError("EBADF", "write");
  const old = running().files.read(file.path) ?? new Uint8Array();
  const start = file.appends ? old.length : (at ?? file.position);
  if (start === old.length) {
    change({ op: "append", path: file.path, data: bytes }, "write");
  } else {
    const whole = new Uint8Array(Math.max(old.length, start + bytes.length));
    whole.set(old);
    whole.set(bytes, start);
    change({ op: "write", path: file.path, data: whole }, "write");
  }
  if (at == null) file.position = start + bytes.length;
  return bytes.length;
}

function withDescriptor<Result>(target: unknown, flag: string, use: (fd: number) => Result): Result {
  const given = typeof target === "number" ? target : STANDARD_STREAMS[place(target).path];
  if (given !== undefined) return use(given);
  const fd = openSync(target, flag);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

function readFileSync(target: unknown, options?: FileOptions | BufferEncoding): Buffer | string {
  const { encoding, flag = "r" } = optionsOf(options);
  const bytes = withDescriptor(target, flag, (fd) =>
    fd === 0 ? running().stdin.takeAll() : Buffer.from(contentsOf(fd)),
  );
  return encoding ? bytes.toString(encoding) : bytes;
}

function writeFileSync(target: unknown, data: unknown, options?: FileOptions | BufferEncoding): void {
  const { encoding, flag = "w" } = optionsOf(options);
  const bytes = toBytes(data, encoding);
  withDescriptor(target, flag, (fd) => writeSync(fd, bytes));
}

function mkdirSync(target: unknown, options?: FileOptions): void {
  const folder = place(target);
  if (options?.recursive && running().files.isFolder(folder.path)) return;
  if (exists(folder.path)) throw systemError("EEXIST", "mkdir", folder.given);
  if (!options?.recursive) requireParent(folder, "mkdir");
  change({ op: "mkdir", path: folder.path }, "mkdir");
}

function readdirSync(target: unknown, options?: FileOptions): unknown[] {
  const { files } = running();
  const { given, path } = existing(target, "scandir");
  if (files.isFile(path)) throw systemError("ENOTDIR", "scandir", given);
  const found = files.list(path).map((name) => join(path, name));
  if (options?.recursive) for (const entry of found) found.push(...files.list(entry).map((name) => join(entry, name)));
  return found.map((entry) =>
    options?.withFileTypes ? new Dirent(entry, dirname(join(given, relative(path, entry)))) : relative(path, entry),
  );
}

function rmSync(target: unknown, options?: FileOptions): void {
  if (options?.force && !exists(place(target).path)) return;
  const { given, path } = existing(target, "lstat");
  if (running().files.isFolder(path) && !options?.recursive) {
    throw codedError("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${given}`);
  }
  change({ op: "remove", path }, "rm");
}

function rmdirSync(target: unknown, options?: FileOptions): void {
  const { given, path } = existing(target, "rmdir");
  if (running().files.isFile(path)) throw systemError("ENOTDIR", "rmdir", given);
  if (running().files.list(path).length > 0 && !options?.recursive) throw systemError("ENOTEMPTY", "rmdir", given);
  change({ op: "remove", path }, "rmdir");
}

function unlinkSync(target: unknown): void {
  const { given, path } = existing(target, "unlink");
  if (running().files.isFolder(path)) throw systemError("EISDIR", "unlink", given);
  change({ op: "remove", path }, "unlink");
}

function copy(from: string, to: string): void {
  const { files } = running();
  const names = files.list(from);
  const bytes = files.read(from);
  change(bytes ? { op: "write", path: to, data: bytes.slice() } : { op: "mkdir", path: to }, "copyfile");
  for (const name of names) copy(join(from, name), join(to, name));
}

function transfer(syscall: "rename" | "copyfile" | "cp"): (source: unknown, destination: unknown) => void {
  return (source, destination) => {
    const to = place(destination);
    const from = existing(source, syscall, to.given);
    if (syscall !== "cp") requireParent(to, syscall);
    if (from.path === to.path) return;
    if (to.path.startsWith(`${from.path}/`))
      throw codedError("EINVAL", `EINVAL: invalid argument, ${syscall} '${from.given}'`);
    copy(from.path, to.path);
    if (syscall === "rename") change({ op: "remove", path: from.path }, syscall);
  };
}

function statSync(target: unknown, options?: FileOptions): Stats | undefined {
  if (options?.throwIfNoEntry === false && !exists(place(target).path)) return undefined;
  return new Stats(existing(target, "stat").path);
}

function truncateSync(target: unknown, length = 0): void {
  writeFileSync(target, Buffer.concat([readFileSync(target) as Buffer], length));
}

function mkdtempSync(prefix: string): string {
  const folder = prefix + running().random.text(6, "abcdefghijklmnopqrstuvwxyz0123456789");
  mkdirSync(folder);
  return folder;
}

export const fsSync = {
  accessSync: (target: unknown) => void existing(target, "access"),
  appendFileSync: (target: unknown, data: unknown, options?: FileOptions | BufferEncoding) =>
    writeFileSync(target, data, { flag: "a", ...optionsOf(options) }),
  chmodSync: (target: unknown) => void existing(target, "chmod"),
  closeSync,
  copyFileSync: transfer("copyfile"),
  cpSync: transfer("cp"),
  existsSync: (target: unknown) => Boolean(target) && exists(place(target).path),
  fdatasyncSync: (fd: number) => void openFile(fd, "fdatasync"),
  fstatSync: (fd: number) => new Stats(openFile(fd, "fstat").path),
  fsyncSync: (fd: number) => void openFile(fd, "fsync"),
  lstatSync: statSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  realpathSync: (target: unknown) => existing(target, "realpath").path,
  renameSync: transfer("rename"),
  rmSync,
  rmdirSync,
  statSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
  writeSync,
};
