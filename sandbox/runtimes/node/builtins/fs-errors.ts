import { FileError, type FileErrorCode } from "../../../kernel/files/errors";
import type { CodedError } from "../errors";

const SYSTEM_ERRORS: Record<FileErrorCode, [errno: number, description: string]> = {
  EACCES: [-13, "permission denied"],
  EAGAIN: [-11, "resource temporarily unavailable"],
  EBADF: [-9, "bad file descriptor"],
  EBUSY: [-16, "resource busy or locked"],
  EEXIST: [-17, "file already exists"],
  EINVAL: [-22, "invalid argument"],
  EISDIR: [-21, "illegal operation on a directory"],
  ELOOP: [-40, "too many symbolic links encountered"],
  EMFILE: [-24, "too many open files"],
  ENAMETOOLONG: [-36, "name too long"],
  ENOENT: [-2, "no such file or directory"],
  ENOSPC: [-28, "no space left on device"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
  EPERM: [-1, "operation not permitted"],
  EROFS: [-30, "read-only file system"],
  EXDEV: [-18, "cross-device link not permitted"],
};

export function errnoOf(code: FileErrorCode): number {
  return SYSTEM_ERRORS[code][0];
}

export function systemError(code: FileErrorCode, syscall: string, path?: string, dest?: string): CodedError {
  const [errno, description] = SYSTEM_ERRORS[code];
  const paths = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = Object.assign(new Error(`${code}: ${description}, ${syscall}${paths}`), { errno });
  return Object.assign(error, { code, syscall }, path !== undefined && { path }, dest !== undefined && { dest });
}

/** Runs one system call, and throws its failure as Node does. */
export function attempt<Result>(syscall: string, call: () => Result, ...paths: string[]): Result {
  try {
    return call();
  } catch (error) {
    throw error instanceof FileError ? systemError(error.code, syscall, ...paths) : error;
  }
}
