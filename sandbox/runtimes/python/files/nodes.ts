// The machine's inodes and open files, in the shapes that Emscripten expects. They are made when asked for and never
// cached, since another process may change what a name stands for.

import { join } from "pathe";
import { FileError } from "../../../kernel/files/errors";
import type { Inode } from "../../../kernel/files/inode";
import type { Attributes } from "../../../kernel/files/protocol";
import type { Mapping } from "../../files/mappings";
import type { OpenFile } from "../../files/open-file";
import type { ProgramFiles } from "../../files/program-files";
import { statusOf } from "../../files/status";
import type { Emscripten, Pointer } from "../emscripten";
import type { FileNode, FileStream, NodeChanges } from "./emscripten-files";

const [SEEK_CUR, SEEK_END] = [1, 2];
const MAP_SHARED = 1;
const PAGE_BYTES = 65_536;
const FOLDER_MODE = 0o040_755;

type Stream = FileStream & { file: OpenFile };
type Operations = Record<string, (...args: never[]) => unknown>;

/** The C library's number for what was thrown in a call. Anything else is thrown again. */
export function errnoOf({ FS, ERRNO_CODES }: Emscripten, thrown: unknown): number {
  if (thrown instanceof FS.ErrnoError) return thrown.errno;
  if (thrown instanceof FileError) return ERRNO_CODES[thrown.code];
  throw thrown;
}

/** Makes each function throw Emscripten's kind of error. */
export function withErrno<Calls extends Operations>(module: Emscripten, calls: Calls): Calls {
  const translated = Object.entries(calls).map(([name, call]) => [
    name,
    (...args: never[]) => {
      try {
        return call(...args);
      } catch (error) {
        throw new module.FS.ErrnoError(errnoOf(module, error));
      }
    },
  ]);
  return Object.fromEntries(translated) as Calls;
}

interface Node extends FileNode {
  inode: Inode;
  path: string;
}

export class Nodes {
  /** By address. A private map is only a copy. */
  readonly maps = new Map<Pointer, Mapping | undefined>();
  private readonly nodeOperations: object;
  private readonly streamOperations: object;

  /** `extraNames` are those of the interpreter's own folders in a folder of the machine. */
  constructor(
    private readonly module: Emscripten,
    private readonly files: ProgramFiles,
    extraNames: (folder: string) => string[],
  ) {
    this.nodeOperations = withErrno(module, {
      getattr: ({ inode }: Node) => statOf(inode),
      setattr: ({ path, inode }: Node, changes: NodeChanges) => {
        if (changes.size !== undefined) files.truncate(path, changes.size);
        else files.setAttributes(path, attributesOf(changes), inode.kind !== "symlink");
      },
      readlink: ({ path }: Node) => files.readlink(path),
      readdir: ({ path }: Node) => [".", "..", ...new Set([...files.readdir(path), ...extraNames(path)])],
      lookup: ({ path }: Node, name: string) => {
        const inode = files.find(join(path, name), false);
        return inode ? { id: inode.id, mode: statusOf(inode).mode } : { id: 1, mode: FOLDER_MODE };
      },
    });
    this.streamOperations = withErrno(module, {
      read: ({ file }: Stream, heap: Int8Array, offset: number, length: number, position: number) => {
        const bytes = file.read(length, position);
        bytesOf(heap, offset, length).set(bytes);
        return bytes.length;
      },
      write: ({ file, flags }: Stream, heap: Int8Array, offset: number, length: number, position: number) => {
        file.flags = flags;
        file.write(bytesOf(heap, offset, length), position);
        return length;
      },
      llseek: ({ file, position }: Stream, offset: number, whence: number) => {
        const target = offset + (whence === SEEK_CUR ? position : whence === SEEK_END ? file.inode.size : 0);
        if (target < 0) throw new FileError("EINVAL");
        return target;
      },
      setattr: ({ file }: Stream, changes: NodeChanges) =>
        changes.size === undefined ? file.setAttributes(attributesOf(changes)) : file.truncate(changes.size),
      mmap: ({ file }: Stream, length: number, offset: number, _protection: number, flags: number) =>
        this.map(file, length, offset, Boolean(flags & MAP_SHARED)),
      dup: ({ file }: Stream) => file.duplicate(),
      close: ({ file }: Stream) => file.close(),
    });
  }

  node(inode: Inode, path: string): Node {
    // Emscripten's cache of its own nodes goes by their folders' ids, and none of them has this one.
    return { id: -1, mode: statusOf(inode).mode, node_ops: this.nodeOperations, inode, path, ...NO_MOUNT };
  }

  stream(file: OpenFile, path: string, fd?: number): FileStream {
    const { inode, flags, position } = file;
    const stream = { node: this.node(inode, path), path, flags, position, file };
    return this.module.FS.createStream({ ...stream, stream_ops: this.streamOperations, seekable: true }, fd);
  }

  /** Makes this memory show the file. */
  share(inode: Inode, offset: number, address: Pointer, length: number): Mapping {
    const mapping = { inode, offset, memory: () => this.module.HEAPU8.subarray(address, address + length) };
    this.files.mappings.add(mapping);
    this.maps.set(address, mapping);
    return mapping;
  }

  private map({ inode }: OpenFile, length: number, offset: number, isShared: boolean): object {
    const { module } = this;
    const ptr = module._emscripten_builtin_memalign(PAGE_BYTES, length);
    if (!ptr) throw new module.FS.ErrnoError(module.ERRNO_CODES.ENOMEM);
    module.HEAPU8.fill(0, ptr, ptr + length);
    const mapping = this.share(inode, offset, ptr, length);
    if (!isShared) {
      this.files.mappings.remove(mapping);
      this.maps.set(ptr, undefined);
    }
    return { ptr, allocated: true };
  }
}

const NO_MOUNT = { mount: { opts: {} } };

function bytesOf(heap: Int8Array, offset: number, length: number): Uint8Array {
  return new Uint8Array(heap.buffer, heap.byteOffset + offset, length);
}

function statOf(inode: Inode): object {
  const time = (ms: number): object => ({ getTime: () => ms });
  return {
    ...statusOf(inode),
    atime: time(inode.accessedAt),
    mtime: time(inode.modifiedAt),
    ctime: time(inode.changedAt),
  };
}

function attributesOf({ mode, atime, mtime }: NodeChanges): Partial<Attributes> {
  const permissions = mode === undefined ? undefined : mode & 0o7777;
  return { mode: permissions, accessedAt: atime ?? undefined, modifiedAt: mtime ?? undefined };
}
