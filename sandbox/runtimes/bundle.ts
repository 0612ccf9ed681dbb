// A package's bundle. Each file is deflated by itself, so a program pays only for those that it reads.

import { deflateSync, inflateSync, unzipSync, zipSync } from "fflate";
import { decodeText, encodeText } from "../bytes/text";

type Index = Record<string, [start: number, packedBytes: number, bytes: number]>;

export function packBundle(files: Record<string, Uint8Array>): Uint8Array {
  const packed = Object.entries(files).map(([path, bytes]) => [path, deflateSync(bytes, { level: 6 })] as const);
  const data = new Uint8Array(packed.reduce((total, [, bytes]) => total + bytes.length, 0));
  const index: Index = {};
  let start = 0;
  for (const [path, bytes] of packed) {
    data.set(bytes, start);
    index[path] = [start, bytes.length, files[path]!.length];
    start += bytes.length;
  }
  return zipSync({ index: encodeText(JSON.stringify(index)), data: [data, { level: 0 }] }, { mtime: "2000-01-01" });
}

/** The names in each folder that the files lie in. */
export function foldersOf(files: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  const list = (path: string): void => {
    const slash = path.lastIndexOf("/");
    const folder = path.slice(0, Math.max(slash, 0));
    if (!folders.has(folder)) {
      folders.set(folder, new Set());
      if (folder) list(folder);
    }
    folders.get(folder)!.add(path.slice(slash + 1));
  };
  for (const file of files) list(file);
  return folders;
}

/** Paths are relative, and that of the top folder is empty. */
export class Bundle {
  readonly folders: Map<string, Set<string>>;
  private readonly index: Map<string, Index[string]>;
  private readonly data: Uint8Array;
  /** A learner runs one program again and again. */
  private readonly inflated = new Map<string, Uint8Array>();

  constructor(archive: Uint8Array) {
    const { index, data } = unzipSync(archive);
    this.index = new Map(Object.entries(JSON.parse(decodeText(index!)) as Index));
    this.data = data!;
    this.folders = foldersOf(this.index.keys());
  }

  sizeOf(path: string): number | undefined {
    return this.index.get(path)?.[2];
  }

  read(path: string): Uint8Array {
    const [start, packedBytes, bytes] = this.index.get(path)!;
    const packed = this.data.subarray(start, start + packedBytes);
    if (!this.inflated.has(path)) this.inflated.set(path, inflateSync(packed, { out: new Uint8Array(bytes) }));
    return this.inflated.get(path)!;
  }
}

const opened = new WeakMap<Uint8Array, Bundle>();

/** Once for each worker. */
export function openBundle(archive: Uint8Array): Bundle {
  if (!opened.has(archive)) opened.set(archive, new Bundle(archive));
  return opened.get(archive)!;
}
