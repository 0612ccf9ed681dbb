// The locks of `fcntl`, as Emscripten's C library asks for them.

import { FileError } from "../../kernel/files/errors";
import type { Lock } from "../../kernel/files/protocol";
import { END_OF_ANY_FILE, type LockRequest, type OpenFile } from "./open-file";

const [F_GETLK, F_SETLKW] = [12, 14];
const MODES = ["shared", "exclusive", "unlock"] as const;
const FIELD = { type: 0, whence: 2, start: 8, length: 16, pid: 24 };

export function isLockCommand(command: number): boolean {
  return command >= F_GETLK && command <= F_SETLKW;
}

/** The bytes that a start and a length mean. A length of 0 reaches to wherever the file may grow. */
export function rangeOf(file: OpenFile, whence: number, start: number, length: number): [number, number] {
  const from = start + ([0, file.position, file.inode.size][whence] ?? NaN);
  if (!(from + Math.min(length, 0) >= 0)) throw new FileError("EINVAL");
  return length < 0 ? [from + length, from] : [from, Math.min(from + (length || Infinity), END_OF_ANY_FILE)];
}

export function lockRequestIn(file: OpenFile, fields: DataView): LockRequest {
  const mode = MODES[fields.getInt16(FIELD.type, true)];
  const [start, length] = [FIELD.start, FIELD.length].map((at) => Number(fields.getBigInt64(at, true)));
  if (!mode) throw new FileError("EINVAL");
  return { mode, range: rangeOf(file, fields.getInt16(FIELD.whence, true), start!, length!) };
}

/** `fields` is a `struct flock`. This never waits: it throws EAGAIN. */
export function controlLock(file: OpenFile, command: number, fields: DataView): void {
  const request = lockRequestIn(file, fields);
  if (command === F_GETLK) describe(file.obstacleTo(request), fields);
  else file.lock(request);
}

function describe(lock: Lock | undefined, fields: DataView): void {
  fields.setInt16(FIELD.type, lock ? Number(lock.exclusive) : MODES.indexOf("unlock"), true);
  if (!lock) return;
  fields.setInt16(FIELD.whence, 0, true);
  fields.setBigInt64(FIELD.start, BigInt(lock.start), true);
  fields.setBigInt64(FIELD.length, BigInt(lock.end === END_OF_ANY_FILE ? 0 : lock.end - lock.start), true);
  fields.setInt32(FIELD.pid, lock.pid, true);
}
