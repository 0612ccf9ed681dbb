import { dirname } from "pathe";
import { LIMITS } from "../../kernel/limits";
import type { FileChange } from "../../kernel/protocol";
import type { ProcessLink } from "../process-link";
import type { Emscripten, EmscriptenFiles, FileNode } from "./emscripten";

/** The interpreter's own folders, which programs cannot change. All else belongs to the machine. */
const SYSTEM_FOLDERS = new Set(["usr", "dev", "proc"]);
const OUTPUTS = ["stdout", "stderr"] as const;
const OUTPUT_DEVICE_MAJOR = 64;
/** Sending a larger file, such as a database, after each of its changes would cost the square of its size. */
const SMALL_FILE_BYTES = 16 * 1024;

/** Keeps the interpreter's file system in step with the machine's, both ways, and carries standard output. */
export class FileMirror {
  private readonly fs: EmscriptenFiles;
  /** Absent while the changes being made are not the program's own. */
  private link: ProcessLink | undefined;
  /** Files changed other than at their end. Each is sent whole, at the latest when the turn ends. */
  private readonly rewritten = new Set<FileNode>();

  constructor(private readonly module: Emscripten) {
    this.fs = module.FS;
    for (const [minor, stream] of OUTPUTS.entries()) {
      const device = this.fs.makedev(OUTPUT_DEVICE_MAJOR, minor);
      this.fs.registerDevice(device, {
        write: (_, heap, offset, length) => {
          if (length > 0) this.link?.emit({ type: "output", stream, data: copyOf(heap, offset, length) });
          return length;
        },
      });
      this.fs.unlink(`/dev/${stream}`);
      this.fs.mkdev(`/dev/${stream}`, device);
    }
    this.watchFolders();
    this.watchFiles();
    this.clear();
  }

  attach(link: ProcessLink): void {
    const { files, cwd, tty } = link.launch;
    for (const change of [...files, { op: "mkdir", path: cwd } as const]) this.apply(change);
    this.fs.mkdirTree("/tmp");
    this.fs.chdir(cwd);
    this.fs.open("/dev/null", "r");
    for (const name of OUTPUTS) this.fs.open(`/dev/${name}`, "w").tty = tty[name] ? { ops: {} } : undefined;
    this.link = link;
  }

  /** Makes a change that the machine has made. */
  apply(change: FileChange): void {
    if (isSystemPath(change.path)) return;
    const { link } = this;
    this.link = undefined;
    const node = this.fs.analyzePath(change.path).object;
    if (node && (change.op === "remove" || this.fs.isDir(node.mode) !== (change.op === "mkdir"))) this.destroy(node);
    try {
      if (change.op === "mkdir") this.fs.mkdirTree(change.path);
      if ("data" in change) {
        this.fs.mkdirTree(dirname(change.path));
        this.fs.writeFile(change.path, change.data, { flags: change.op === "append" ? "a" : "w" });
      }
    } catch (error) {
      // The program has locked its own copy with chmod, and so keeps what it had.
      if (!(error instanceof this.fs.ErrnoError)) throw error;
    }
    this.link = link;
  }

  flush(upToBytes: number = Infinity): void {
    for (const node of this.rewritten) {
      if (node.usedBytes > upToBytes) continue;
      this.rewritten.delete(node);
      if (isLinked(node)) this.send(node);
    }
  }

  /** Keeps a write ahead of what follows it, such as an acknowledgement. */
  flushSmallFiles(): void {
    this.flush(SMALL_FILE_BYTES);
  }

  /** Forgets the program's files and descriptors. */
  clear(): void {
    this.link = undefined;
    this.rewritten.clear();
    for (const stream of this.fs.streams) if (stream) this.fs.close(stream);
    this.fs.chdir("/");
    for (const node of childrenOf(this.fs.root)) if (!SYSTEM_FOLDERS.has(node.name)) this.destroy(node);
  }

  private destroy(node: FileNode): void {
    if (node === this.fs.root) return;
    if (this.fs.isDir(node.mode)) for (const child of childrenOf(node)) this.destroy(child);
    delete node.parent.contents[node.name];
    this.fs.destroyNode(node);
  }

  private report(change: FileChange): void {
    this.link?.emit({ type: "file", change });
  }

  private send(node: FileNode): void {
    const path = this.fs.getPath(node);
    if (!this.fs.isDir(node.mode))
      return this.report({ op: "write", path, data: node.contents.slice(0, node.usedBytes) });
    this.report({ op: "mkdir", path });
    for (const child of childrenOf(node)) this.send(child);
  }

  /** The path of something that is about to change. Throws if the program may not change it. */
  private writablePath(node: FileNode, name?: string): string {
    const path = [this.fs.getPath(node), name ?? []].flat().join("/").replace("//", "/");
    if (this.link && isSystemPath(path)) throw new this.fs.ErrnoError(this.module.ERRNO_CODES.EROFS);
    return path;
  }

  private checkSize(bytes: number): void {
    if (bytes > LIMITS.fileBytes) throw new this.fs.ErrnoError(this.module.ERRNO_CODES.ENOSPC);
  }

  private watchFolders(): void {
    const operations = this.module.MEMFS.ops_table.dir.node;
    const original = { ...operations };
    operations.mknod = (parent, name, mode, device) => {
      this.writablePath(parent, name);
      const node = original.mknod(parent, name, mode, device);
      if (this.link) this.send(node);
      return node;
    };
    operations.rename = (node, folder, name) => {
      const oldPath = this.writablePath(node);
      this.writablePath(folder, name);
      original.rename(node, folder, name);
      node.parent = folder;
      this.report({ op: "remove", path: oldPath });
      this.send(node);
    };
    for (const removal of ["unlink", "rmdir"] as const) {
      operations[removal] = (parent, name) => {
        const path = this.writablePath(parent, name);
        original[removal](parent, name);
        this.report({ op: "remove", path });
      };
    }
    operations.symlink = () => {
      throw new this.fs.ErrnoError(this.module.ERRNO_CODES.EPERM);
    };
  }

  private watchFiles(): void {
    const { node: nodeOperations, stream: streamOperations } = this.module.MEMFS.ops_table.file;
    const original = { ...nodeOperations, ...streamOperations };
    nodeOperations.setattr = (node, attributes) => {
      this.writablePath(node);
      const { size = node.usedBytes } = attributes;
      const resized = size !== node.usedBytes;
      this.checkSize(size);
      original.setattr(node, attributes);
      if (!this.link || !resized) return;
      if (size === 0 && isLinked(node)) this.send(node);
      else this.rewritten.add(node);
    };
    streamOperations.write = (stream, heap, offset, length, position) => {
      const { node } = stream;
      const path = this.writablePath(node);
      this.checkSize(position + length);
      if (this.link && isLinked(node)) {
        if (position !== node.usedBytes || this.rewritten.has(node)) this.rewritten.add(node);
        else this.report({ op: "append", path, data: copyOf(heap, offset, length) });
      }
      // An empty file would take a slice of the heap as its contents, and that slice holds signed bytes.
      const bytes = new Uint8Array(heap.buffer, heap.byteOffset, heap.length);
      return original.write(stream, bytes, offset, length, position);
    };
    streamOperations.close = () => this.flushSmallFiles();
  }
}

function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.has(path.split("/")[1]!);
}

/** False for a file that was removed while it is open. */
function isLinked(node: FileNode): boolean {
  return node.parent === node || (node.parent.contents[node.name] === node && isLinked(node.parent));
}

function childrenOf(folder: FileNode): FileNode[] {
  return Object.values<FileNode>(folder.contents);
}

function copyOf(heap: Int8Array | Uint8Array, offset: number, length: number): Uint8Array {
  return new Uint8Array(heap.buffer, heap.byteOffset + offset, length).slice();
}
