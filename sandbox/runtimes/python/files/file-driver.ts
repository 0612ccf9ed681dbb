import { dirname, normalize } from "pathe";
import { FileError } from "../../../kernel/files/errors";
import { canWrite, OPEN_FLAGS, OpenFile } from "../../files/open-file";
import type { ProgramFiles } from "../../files/program-files";
import type { ProcessLink } from "../../process-link";
import type { Emscripten } from "../emscripten";
import type { PathCalls } from "./emscripten-files";
import { Nodes, withErrno } from "./nodes";

const { O_RDONLY, O_WRONLY, O_CREAT, O_EXCL, O_APPEND } = OPEN_FLAGS;
/** The interpreter's own folders, which programs cannot change. All else belongs to the machine. */
const SYSTEM_FOLDERS = /^\/(dev|proc|usr\/lib)(\/|$)/;
const SYSTEM_NAMES: Record<string, string[]> = { "/": ["dev", "proc", "usr"], "/usr": ["lib"] };
const OUTPUTS = ["stdout", "stderr"] as const;
const OUTPUT_DEVICE_MAJOR = 64;

/** One open descriptor, as another worker can open it again. */
export interface Descriptor {
  fd: number;
  path: string;
  flags: number;
  position: number;
  inode?: number;
  tty: boolean;
}

export interface SharedMap {
  address: number;
  length: number;
  offset: number;
  inode: number;
}

/** Puts the machine's files in the place of Emscripten's while a program runs, and carries standard output. */
export class FileDriver {
  program: { link: ProcessLink; nodes: Nodes } | undefined;
  private readonly system: PathCalls;

  constructor(private readonly module: Emscripten) {
    const { FS } = module;
    this.system = { ...FS };
    for (const [minor, stream] of OUTPUTS.entries()) {
      const device = FS.makedev(OUTPUT_DEVICE_MAJOR, minor);
      FS.registerDevice(device, {
        write: (_, heap, offset, length) => {
          const data = new Uint8Array(heap.buffer, heap.byteOffset + offset, length).slice();
          if (length > 0) this.program?.link.emit({ type: "output", stream, data });
          return length;
        },
      });
      FS.unlink(`/dev/${stream}`);
      FS.mkdev(`/dev/${stream}`, device);
    }
    this.clear();
  }

  attach(link: ProcessLink): void {
    const { FS } = this.module;
    const { cwd, tty } = link.launch;
    FS.open("/dev/null", "r");
    for (const name of OUTPUTS) FS.open(`/dev/${name}`, "w").tty = tty[name] ? { ops: {} } : undefined;
    FS.currentPath = cwd;
    const nodes = new Nodes(this.module, link.files, (folder) => SYSTEM_NAMES[folder] ?? []);
    this.program = { link, nodes };
    Object.assign(FS, withErrno(this.module, { ...this.callsOn(link.files, nodes) }));
  }

  /** Forgets the program's descriptors. */
  clear(): void {
    const { FS } = this.module;
    this.program = undefined;
    this.usePathCalls(this.system);
    for (const stream of FS.streams) if (stream && !stream.file) FS.close(stream);
    FS.streams.length = 0;
    FS.currentPath = "/";
  }

  /** Runs `work` on Emscripten's own files, which it may change, as installing a package does. */
  asSystem<Result>(work: () => Result): Result {
    const programs: PathCalls = { ...this.module.FS };
    this.usePathCalls(this.system);
    try {
      return work();
    } finally {
      this.usePathCalls(programs);
    }
  }

  absolute(path: string): string {
    if (path === "") throw new FileError("ENOENT");
    return path.startsWith("/") ? path : `${this.module.FS.currentPath}/${path}`;
  }

  /** For a child. Two processes cannot share a position here, so both append to what they only write. */
  descriptors(): (Descriptor | SharedMap)[] {
    const { link, nodes } = this.program!;
    link.files.mappings.store();
    const streams = this.module.FS.streams.flatMap((stream): Descriptor[] => {
      if (!stream) return [];
      if (stream.file && stream.flags & O_WRONLY) stream.flags |= O_APPEND;
      const { fd, path, flags, position, file, tty } = stream;
      return [{ fd, path, flags, position, inode: file?.inode.id, tty: Boolean(tty) }];
    });
    const maps = [...nodes.maps].flatMap(([address, map]): SharedMap[] =>
      map ? [{ address, length: map.memory().length, offset: map.offset, inode: map.inode.id }] : [],
    );
    return [...streams, ...maps];
  }

  /** For a fork, once it has its parent's memory: takes the parent's descriptors and maps in place of its own. */
  reopen(inherited: (Descriptor | SharedMap)[]): void {
    const { link, nodes } = this.program!;
    for (const stream of this.module.FS.streams) if (stream) this.module.FS.close(stream);
    this.adopt(inherited);
    for (const map of inherited.filter((each) => "address" in each)) {
      const inode = link.files.inode(map.inode);
      if (inode) nodes.share(inode, map.offset, map.address, map.length);
    }
  }

  /** Opens these descriptors of the parent's under the same numbers. */
  adopt(inherited: (Descriptor | SharedMap)[]): void {
    const { FS } = this.module;
    const { link, nodes } = this.program!;
    for (const { fd, path, flags, position, inode: id, tty } of inherited.filter((each) => "fd" in each)) {
      const inode = id === undefined ? undefined : link.files.inode(id);
      if (FS.streams[fd]) FS.close(FS.streams[fd]);
      if (inode) nodes.stream(new OpenFile(link.files, inode, flags, false), path, fd).position = position;
      if (id !== undefined) continue;
      const opened = Object.assign(this.system.open(path, flags), { position, tty: tty ? { ops: {} } : undefined });
      if (opened.fd === fd) continue;
      FS.dupStream(opened, fd);
      FS.close(opened);
    }
  }

  private usePathCalls({ lookupPath, open, mknod, symlink, rename, unlink, rmdir }: PathCalls): void {
    Object.assign(this.module.FS, { lookupPath, open, mknod, symlink, rename, unlink, rmdir });
  }

  private callsOn(files: ProgramFiles, nodes: Nodes): PathCalls {
    const { system, module } = this;
    const isSystem = (path: string): boolean => {
      const plain = path.includes("/.") || path.includes("//") ? normalize(path) : path;
      return SYSTEM_FOLDERS.test(plain) || (plain.startsWith("/usr") && !files.find(path) && this.systemHas(plain));
    };
    const changeable = (given: string): string => {
      const path = this.absolute(given);
      if (isSystem(path)) throw new FileError("EROFS");
      return path;
    };
    return {
      lookupPath: (given, options) => {
        const path = options?.parent ? dirname(this.absolute(given)) : this.absolute(given);
        if (isSystem(path)) return system.lookupPath(path, { ...options, parent: false });
        const place = files.locate(path, Boolean(options?.follow || options?.parent));
        // Imports and SQLite look for many files that are not there, and this error has no stack to capture.
        if (!place.inode) throw new module.FS.ErrnoError(module.ERRNO_CODES.ENOENT);
        return { path: place.path, node: nodes.node(place.inode, place.path) };
      },
      open: (given, flags, mode) => {
        const path = this.absolute(given);
        const bits = typeof flags === "number" ? flags : flags === "r" ? O_RDONLY : O_WRONLY;
        if (!isSystem(path)) return nodes.stream(files.open(path, bits, mode), files.locate(path).path);
        const isDevice = (): boolean => this.systemHas(path) && module.FS.isChrdev(system.lookupPath(path).node!.mode);
        if ((canWrite(bits) || bits & O_CREAT) && !isDevice()) throw new FileError("EROFS");
        return system.open(path, flags, mode);
      },
      mknod: (given, mode) => {
        if (isSystem(this.absolute(given)) && this.systemHas(this.absolute(given))) throw new FileError("EEXIST");
        if (module.FS.isDir(mode)) return files.mkdir(changeable(given), mode);
        if (module.FS.isFile(mode)) return files.open(changeable(given), O_CREAT | O_EXCL, mode).close();
        throw new FileError("EPERM");
      },
      symlink: (target, path) => files.symlink(target, changeable(path)),
      rename: (from, to) => files.rename(changeable(from), changeable(to)),
      unlink: (path) => files.unlink(changeable(path)),
      rmdir: (path) => files.rmdir(changeable(path)),
    };
  }

  private systemHas(path: string): boolean {
    try {
      return Boolean(this.system.lookupPath(path).node);
    } catch {
      return false;
    }
  }
}
