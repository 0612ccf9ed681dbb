import { dirname } from "pathe";
import { LIMITS, mebibytes } from "./limits";
import type { FileChange } from "./protocol";

export type FileErrorCode = "EISDIR" | "ENOTDIR" | "ENOSPC";

export class FileError extends Error {
  constructor(
    readonly code: FileErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Spare room at the end keeps appending to a log linear. */
interface StoredFile {
  bytes: Uint8Array;
  size: number;
}

/** `author` is whatever the caller of `apply` passed, so that a listener can skip its own changes. */
export type FileListener = (change: FileChange, author: unknown) => void;

/** Files and folders by absolute, normalised path. The machine has the original, and each process a copy. */
export class FileSystem {
  private readonly files = new Map<string, StoredFile>();
  private readonly folders = new Set(["/"]);
  private readonly listeners = new Set<FileListener>();
  private totalBytes = 0;

  /** The bytes stay the file system's own: copy them before changing or posting them. */
  read(path: string): Uint8Array | undefined {
    const file = this.files.get(path);
    return file?.bytes.subarray(0, file.size);
  }

  isFile(path: string): boolean {
    return this.files.has(path);
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  /** The names directly inside a folder, sorted. */
  list(folder: string): string[] {
    const prefix = prefixOf(folder);
    return [...this.folders, ...this.files.keys()]
      .filter((path) => path !== folder && path.startsWith(prefix) && !path.includes("/", prefix.length))
      .map((path) => path.slice(prefix.length))
      .toSorted();
  }

  /** The paths of all files at any depth below a folder. */
  filesBelow(folder: string): string[] {
    return [...this.files.keys()].filter((path) => path.startsWith(prefixOf(folder)));
  }

  /** The changes that rebuild this file system from nothing. */
  snapshot(): FileChange[] {
    return [
      ...[...this.folders].map((path): FileChange => ({ op: "mkdir", path })),
      ...[...this.files].map(([path, file]): FileChange => ({
        op: "write",
        path,
        data: file.bytes.slice(0, file.size),
      })),
    ];
  }

  subscribe(listener: FileListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Throws a `FileError` if the change cannot be made. */
  apply(change: FileChange, author?: unknown): void {
    if ("data" in change) this.store(change.path, change.data, change.op === "append");
    else if (change.op === "mkdir") this.makeFolder(change.path);
    else this.remove(change.path);
    for (const listener of this.listeners) listener(change, author);
  }

  private store(path: string, data: Uint8Array, append: boolean): void {
    if (this.folders.has(path)) throw new FileError("EISDIR", `${path}: Is a directory`);
    const old = this.files.get(path);
    const kept = append && old ? old.size : 0;
    const size = kept + data.length;
    const growth = size - (old?.size ?? 0);
    if (this.totalBytes + growth > LIMITS.fileBytes) {
      throw new FileError("ENOSPC", `No space left: files may hold ${mebibytes(LIMITS.fileBytes)} in all`);
    }
    if (!old) this.makeRoomFor(path);

    let bytes = old?.bytes;
    if (!bytes || kept === 0 || bytes.length < size) {
      bytes = new Uint8Array(size + kept);
      if (old) bytes.set(old.bytes.subarray(0, kept));
    }
    bytes.set(data, kept);
    this.files.set(path, { bytes, size });
    this.totalBytes += growth;
  }

  private makeFolder(path: string): void {
    if (this.folders.has(path)) return;
    if (this.files.has(path)) throw new FileError("ENOTDIR", `${path}: Not a directory`);
    this.makeRoomFor(path);
    this.folders.add(path);
  }

  private makeRoomFor(path: string): void {
    this.makeFolder(dirname(path));
    if (this.files.size + this.folders.size >= LIMITS.files) {
      throw new FileError("ENOSPC", `No space left: there may be ${LIMITS.files} files and folders`);
    }
  }

  private remove(path: string): void {
    for (const file of this.folders.has(path) ? this.filesBelow(path) : [path]) {
      this.totalBytes -= this.files.get(file)?.size ?? 0;
      this.files.delete(file);
    }
    for (const folder of this.folders) {
      if (folder !== "/" && (folder === path || folder.startsWith(prefixOf(path)))) this.folders.delete(folder);
    }
  }
}

function prefixOf(folder: string): string {
  return folder === "/" ? folder : `${folder}/`;
}
