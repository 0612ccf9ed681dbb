// Saved work as it is stored and sent: earlier versions name their files' contents by hash, and so share them.

import type { FileContent } from "../files";
import { kindOf, type Entry, type SavedFile, type SavedWork } from "./saved";
import { contentHash, type Version } from "./versions";

export interface PackedVersion extends Omit<Version, "files"> {
  files: Record<string, Omit<SavedFile, "content"> & { hash: string }>;
}

export interface PackedWork {
  entries: Record<string, Entry>;
  /** By hash. */
  contents: Record<string, FileContent | null>;
}

function withFiles<From, To>(key: string, entry: Entry, convert: (file: From) => To): Entry {
  if (kindOf(key) !== "version" || entry.value === undefined) return entry;
  const version = entry.value as { files: Record<string, From> };
  const files = Object.entries(version.files).map(([path, file]) => [path, convert(file)] as const);
  return { ...entry, value: { ...version, files: Object.fromEntries(files) } };
}

export function pack(saved: SavedWork): PackedWork {
  const contents: PackedWork["contents"] = {};
  function share(file: SavedFile): PackedVersion["files"][string] {
    const { content, ...rest } = file;
    contents[contentHash(file)] = content;
    return { ...rest, hash: contentHash(file) };
  }
  return {
    entries: Object.fromEntries([...saved].map(([key, entry]) => [key, withFiles(key, entry, share)])),
    contents,
  };
}

export function unpack({ entries, contents }: PackedWork): Map<string, Entry> {
  const fill = ({ hash, ...rest }: PackedVersion["files"][string]): SavedFile => ({
    content: contents[hash]!,
    ...rest,
  });
  return new Map(Object.entries(entries).map(([key, entry]) => [key, withFiles(key, entry, fill)]));
}

/** The contents that packed entries need. */
export function hashesIn(entries: PackedWork["entries"]): string[] {
  return Object.entries(entries).flatMap(([key, { value }]) =>
    kindOf(key) === "version" && value ? Object.values((value as PackedVersion).files).map(({ hash }) => hash) : [],
  );
}
