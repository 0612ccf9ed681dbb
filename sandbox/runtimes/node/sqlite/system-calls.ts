// What SQLite's own code for Unix needs of a system. Python's SQLite is the same code, so the two lock alike.

import type { FileErrorCode } from "../../../kernel/files/errors";
import type { Inode } from "../../../kernel/files/inode";
import { controlLock, isLockCommand, lockRequestIn } from "../../files/c-locks";
import type { Mapping } from "../../files/mappings";
import type { OpenFile } from "../../files/open-file";
import { statusOf } from "../../files/status";
import { timeZoneOf } from "../../time-zone";
import type { Engine } from "./engine";

type Calls = Record<string, (...args: never[]) => number | void>;

/** WebAssembly's numbers. SQLite treats all the others alike. */
const ERRNO: Partial<Record<FileErrorCode, number>> = {
  EACCES: 2,
  EAGAIN: 6,
  EBADF: 8,
  EEXIST: 20,
  EINVAL: 28,
  EISDIR: 31,
  ENOENT: 44,
  ENOSPC: 51,
  EROFS: 69,
};
const EIO = 29;
const FIRST_DESCRIPTOR = 3;
const PAGE_BYTES = 65_536;

/** Calls that start with `fd_` give an error's number as it is, and the others negated. */
function withErrno(calls: Calls): Calls {
  const wrapped = Object.entries(calls).map(([name, call]) => [
    name,
    (...args: never[]) => {
      try {
        return call(...args) ?? 0;
      } catch (error) {
        const { code } = error as { code?: FileErrorCode };
        if (code === undefined) throw error;
        return (name.startsWith("fd_") ? 1 : -1) * (ERRNO[code] ?? EIO);
      }
    },
  ]);
  return Object.fromEntries(wrapped) as Calls;
}

export function systemCalls(engine: Engine): Calls {
  const open = new Map<number, OpenFile>();
  const fileOf = (fd: number): OpenFile => open.get(fd)!;
  return withErrno({
    ...pathCalls(engine, open),
    ...descriptorCalls(engine, open, fileOf),
    ...otherCalls(engine, fileOf),
  });
}

function writeStat({ view }: Engine, at: number, inode: Inode): void {
  const { dev, mode, nlink, uid, gid, size, ino } = statusOf(inode);
  for (const [index, value] of [dev, mode, nlink, uid, gid].entries()) view.setUint32(at + 4 * index, value, true);
  view.setBigInt64(at + 24, BigInt(size), true);
  view.setInt32(at + 32, 4096, true);
  view.setBigInt64(at + 88, BigInt(ino), true);
}

function pathCalls(engine: Engine, open: Map<number, OpenFile>): Calls {
  const { program } = engine.host;
  const { files } = program;
  const path = (text: number): string => engine.text(text).replace(/^(?!\/)/, () => `${program.cwd}/`);
  let lastDescriptor = FIRST_DESCRIPTOR;
  return {
    __syscall_openat(_: number, name: number, flags: number, args: number) {
      open.set(++lastDescriptor, files.open(path(name), flags, args ? engine.word(args) : 0));
      return lastDescriptor;
    },
    __syscall_faccessat: (_: number, name: number, wanted: number) => files.access(path(name), wanted),
    __syscall_stat64: (name: number, at: number) => writeStat(engine, at, files.existing(path(name)).inode),
    __syscall_lstat64: (name: number, at: number) => writeStat(engine, at, files.existing(path(name), false).inode),
    __syscall_unlinkat: (_: number, name: number) => files.unlink(path(name)),
    __syscall_readlinkat: (_: number, name: number, at: number, room: number) =>
      engine.writeText(files.readlink(path(name)), at, room),
    __syscall_getcwd: (at: number, room: number) => engine.writeText(`${program.cwd}\0`, at, room),
  };
}

function descriptorCalls(engine: Engine, open: Map<number, OpenFile>, fileOf: (fd: number) => OpenFile): Calls {
  const transfer =
    (move: (file: OpenFile, memory: Uint8Array) => number) =>
    (fd: number, list: number, count: number, result: number) => {
      let total = 0;
      for (let at = list; at < list + 8 * count; at += 8)
        total += move(fileOf(fd), engine.bytes(engine.word(at), engine.word(at + 4)));
      engine.view.setUint32(result, total, true);
    };
  return {
    fd_read: transfer((file, memory) => {
      const bytes = file.read(memory.length);
      memory.set(bytes);
      return bytes.length;
    }),
    fd_write: transfer((file, memory) => (file.write(memory), memory.length)),
    fd_seek(fd: number, offset: bigint, whence: number, result: number) {
      const file = fileOf(fd);
      file.position = Number(offset) + [0, file.position, file.inode.size][whence]!;
      engine.view.setBigInt64(result, BigInt(file.position), true);
    },
    fd_close(fd: number) {
      fileOf(fd).close();
      open.delete(fd);
    },
    __syscall_fstat64: (fd: number, at: number) => writeStat(engine, at, fileOf(fd).inode),
    __syscall_ftruncate64: (fd: number, size: bigint) => fileOf(fd).truncate(Number(size)),
    __syscall_fchmod: (fd: number, mode: number) => fileOf(fd).setAttributes({ mode: mode & 0o7777 }),
    __syscall_fcntl64(fd: number, command: number, args: number) {
      if (!isLockCommand(command)) return;
      const fields = new DataView(engine.view.buffer, engine.word(args));
      engine.metOtherProcess ||= fileOf(fd).obstacleTo(lockRequestIn(fileOf(fd), fields)) !== undefined;
      controlLock(fileOf(fd), command, fields);
    },
  };
}

function otherCalls(engine: Engine, fileOf: (fd: number) => OpenFile): Calls {
  const { files, loop, process } = engine.host.program;
  const maps = new Map<number, Mapping>();
  return {
    _mmap_js(
      length: number,
      _protection: number,
      _flags: number,
      fd: number,
      offset: bigint,
      owned: number,
      result: number,
    ) {
      const address = engine.api.emscripten_builtin_memalign(PAGE_BYTES, length);
      const mapping = { inode: fileOf(fd).inode, offset: Number(offset), memory: () => engine.bytes(address, length) };
      mapping.memory().fill(0);
      files.mappings.add(mapping);
      maps.set(address, mapping);
      engine.view.setUint32(owned, 1, true);
      engine.view.setUint32(result, address, true);
    },
    _munmap_js(address: number) {
      files.mappings.remove(maps.get(address)!);
      maps.delete(address);
    },
    _localtime_js(seconds: bigint, fields: number) {
      const timeMs = Number(seconds) * 1000;
      const local = new Date(timeMs + timeZoneOf(process.env["TZ"]).at(timeMs).offsetMs);
      const time = [local.getUTCSeconds(), local.getUTCMinutes(), local.getUTCHours()];
      const date = [local.getUTCDate(), local.getUTCMonth(), local.getUTCFullYear() - 1900];
      for (const [index, value] of [...time, ...date].entries()) engine.view.setInt32(fields + 4 * index, value, true);
    },
    environ_sizes_get(...results: number[]) {
      for (const result of results) engine.view.setUint32(result, 0, true);
    },
    emscripten_date_now: () => loop.now(),
    emscripten_get_now: () => loop.now(),
    emscripten_resize_heap: (bytes: number) => Number(engine.grow(bytes >>> 0)),
  };
}
