const MESSAGES = {
  EACCES: "Permission denied",
  EAGAIN: "Resource temporarily unavailable",
  EBADF: "Bad file descriptor",
  EBUSY: "Device or resource busy",
  EEXIST: "File exists",
  EINVAL: "Invalid argument",
  EISDIR: "Is a directory",
  ELOOP: "Too many levels of symbolic links",
  EMFILE: "Too many open files",
  ENAMETOOLONG: "File name too long",
  ENOENT: "No such file or directory",
  ENOSPC: "No space left on device",
  ENOTDIR: "Not a directory",
  ENOTEMPTY: "Directory not empty",
  EPERM: "Operation not permitted",
  EROFS: "Read-only file system",
  EXDEV: "Invalid cross-device link",
};

export type FileErrorCode = keyof typeof MESSAGES;

export class FileError extends Error {
  constructor(
    readonly code: FileErrorCode,
    message: string = MESSAGES[code],
  ) {
    super(message);
  }

  static at(path: string, code: FileErrorCode): FileError {
    return new FileError(code, `${path}: ${MESSAGES[code]}`);
  }
}
