// The synchronous functions of `fs` that read and write.

import { OPEN_FLAGS, type OpenFile } from "../../files/open-file";
import { codedError, invalidArgument } from "../errors";
import { running } from "../running";
import { Buffer, toBytes } from "./buffer";
import { Stats } from "./fs-entries";
import { attempt, systemError } from "./fs-errors";
import { absolute, modeOf, nameOf, onPaths, optionsOf, timesOf, type FileOptions } from "./fs-paths";

type Position = number | bigint | null | undefined;

interface Slice {
  offset?: number;
  length?: number;
  position?: Position;
}

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = OPEN_FLAGS;
const FIRST_DESCRIPTOR = 17;
const MAX_DESCRIPTORS = 4096;
const NULL_DEVICE = 16;
const DEVICES: Record<string, number> = {
  "/dev/stdin": 0,
  "/dev/stdout": 1,
  "/dev/stderr": 2,
  "/dev/null": NULL_DEVICE,
};

function flagsOf(flags: string | number): number {
  if (typeof flags === "number") return flags;
  if (!/^(rs?|sr|wx?|xw|a[xs]?|[xs]a)\+?$/.test(flags)) {
    throw codedError("ERR_INVALID_ARG_VALUE", `The argument 'flags' is invalid. Received '${flags}'`, {}, TypeError);
  }
  const access = flags.includes("+") ? O_RDWR : flags.includes("r") ? O_RDONLY : O_WRONLY;
  const creation = flags.includes("w") ? O_CREAT | O_TRUNC : flags.includes("a") ? O_CREAT | O_APPEND : 0;
  return access | creation | (flags.includes("x") ? O_EXCL : 0);
}

function onFile<Result>(syscall: string, fd: number, call: (file: OpenFile) => Result): Result {
  if (typeof fd !== "number") throw invalidArgument('"fd"', "of type number", fd);
  const file = running().openFiles.get(fd);
  if (!file) throw systemError("EBADF", syscall);
  return attempt(syscall, () => call(file));
}

function isDevice(fd: number): boolean {
  return Object.values(DEVICES).includes(fd);
}

function offsetOf(position: unknown): number | undefined {
  return (typeof position === "number" || typeof position === "bigint") && position >= 0 ? Number(position) : undefined;
}

/** Takes `(options)` or `(offset, length, position)`. */
function sliceOf(view: ArrayBufferView, [first, ...rest]: unknown[]): { bytes: Uint8Array; at?: number } {
  const slice = (
    typeof first === "object" && first ? first : { offset: first, length: rest[0], position: rest[1] }
  ) as Slice;
  const offset = slice.offset ?? 0;
  const whole = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  return { bytes: whole.subarray(offset, offset + (slice.length ?? Infinity)), at: offsetOf(slice.position) };
}

function openSync(target: unknown, flags?: string | number | null, mode?: number | string | null): number {
  const { openFiles } = running();
  const device = DEVICES[absolute(nameOf(target))];
  if (device !== undefined) return device;
  if (openFiles.size >= MAX_DESCRIPTORS) throw systemError("EMFILE", "open", nameOf(target));
  const file = onPaths("open", [target], (files, path) => files.open(path, flagsOf(flags ?? "r"), modeOf(mode)));
  let fd = FIRST_DESCRIPTOR;
  while (openFiles.has(fd)) fd++;
  openFiles.set(fd, file);
  return fd;
}

function closeSync(fd: number): void {
  if (!isDevice(fd)) onFile("close", fd, (file) => file.close());
  running().openFiles.delete(fd);
}

function readSync(fd: number, into: ArrayBufferView, ...rest: unknown[]): number {
  if (fd === 0) throw running().unsupported("Reading standard input synchronously", "Use the readline module instead.");
  if (fd === NULL_DEVICE) return 0;
  const { bytes, at } = sliceOf(into, rest);
  const read = onFile("read", fd, (file) => file.read(bytes.length, at));
  bytes.set(read);
  return read.length;
}

/** After text come a position and an encoding. */
function writeSync(fd: number, data: unknown, ...rest: unknown[]): number {
  const given = toBytes(data, rest[1] as BufferEncoding, "buffer");
  const { bytes, at } = typeof data === "string" ? { bytes: given, at: offsetOf(rest[0]) } : sliceOf(given, rest);
  if (fd === 1 || fd === 2) running().write(fd === 1 ? "stdout" : "stderr", bytes);
  else if (fd !== NULL_DEVICE) onFile("write", fd, (file) => file.write(bytes, at));
  return bytes.length;
}

function withDescriptor<Result>(target: unknown, { flag, mode }: FileOptions, use: (fd: number) => Result): Result {
  if (typeof target === "number") return use(target);
  const fd = openSync(target, flag, mode);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

function readFileSync(target: unknown, given?: FileOptions | BufferEncoding): Buffer | string {
  const options = optionsOf(given);
  const bytes = withDescriptor(target, options, (fd) => {
    if (fd === 0) return running().stdin.takeAll();
    return Buffer.from(fd === NULL_DEVICE ? [] : onFile("read", fd, (file) => file.read(Infinity)));
  });
  return options.encoding ? bytes.toString(options.encoding) : bytes;
}

function writeFileSync(target: unknown, data: unknown, given?: FileOptions | BufferEncoding, flag = "w"): void {
  const options = optionsOf(given);
  const bytes = toBytes(data, options.encoding);
  withDescriptor(target, { ...options, flag: options.flag ?? flag }, (fd) => writeSync(fd, bytes));
}

function ftruncateSync(fd: number, size = 0): void {
  onFile("ftruncate", fd, (file) => file.truncate(Math.max(0, size)));
}

function sync(syscall: string): (fd: number) => void {
  return (fd) => (isDevice(fd) ? undefined : onFile(syscall, fd, () => {}));
}

export const descriptorFunctions = {
  appendFileSync: (target: unknown, data: unknown, options?: FileOptions | BufferEncoding) =>
    writeFileSync(target, data, options, "a"),
  closeSync,
  fchmodSync: (fd: number, mode: number | string) =>
    onFile("fchmod", fd, (file) => file.setAttributes({ mode: modeOf(mode)! & 0o7777 })),
  fdatasyncSync: sync("fdatasync"),
  fstatSync: (fd: number, options?: FileOptions) => onFile("fstat", fd, ({ inode }) => new Stats(inode, options)),
  fsyncSync: sync("fsync"),
  ftruncateSync,
  futimesSync: (fd: number, atime: Date | number, mtime: Date | number) =>
    onFile("futime", fd, (file) => file.setAttributes(timesOf(atime, mtime))),
  openSync,
  readFileSync,
  readSync,
  truncateSync: (target: unknown, size?: number) =>
    withDescriptor(target, { flag: "r+" }, (fd) => ftruncateSync(fd, size)),
  writeFileSync: (target: unknown, data: unknown, options?: FileOptions | BufferEncoding) =>
    writeFileSync(target, data, options),
  writeSync,
  writevSync: (fd: number, chunks: Uint8Array[], position?: Position) =>
    writeSync(fd, Buffer.concat(chunks), { position }),
};
