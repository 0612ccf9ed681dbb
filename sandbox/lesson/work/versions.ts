import { sha256 } from "@noble/hashes/sha2.js";
import { toBase64Url } from "../../bytes/base64";
import { encodeText } from "../../bytes/text";
import type { Language } from "../../languages/languages";
import { KEYS, valuesUnder, type SavedFile, type SavedFiles, type SavedWork } from "./saved";

export const VERSIONS_KEPT = 30;

/** A project as it was before something replaced it. */
export interface Version {
  at: number;
  reason: string;
  files: SavedFiles;
}

// A version's files never change, and are hashed each time that it is stored or compared.
const hashes = new WeakMap<SavedFile, string>();

function hashOf(value: unknown): string {
  return toBase64Url(sha256(encodeText(JSON.stringify(value))).subarray(0, 15));
}

export function contentHash(file: SavedFile): string {
  if (!hashes.has(file)) hashes.set(file, hashOf(file.content));
  return hashes.get(file)!;
}

/** The same for the same files, so that to keep them twice makes one version. */
export function versionId(files: SavedFiles): string {
  const paths = Object.keys(files).sort();
  return hashOf(paths.map((path) => [path, contentHash(files[path]!)]));
}

/** By id, the newest first. */
export function versionsOf(saved: SavedWork, slug: string, language: Language): [string, Version][] {
  return valuesUnder<Version>(saved, KEYS.version(slug, language)).sort(([, a], [, b]) => b.at - a.at);
}

/** The ids of the versions past the limit. Those that hold no typing of their own go first, however new they are. */
export function surplusVersions(newestFirst: [string, Version][]): string[] {
  const known = new Set<string>();
  const ranked = newestFirst.map(([id, { files }], index) => {
    const typed = versionId(Object.fromEntries(Object.entries(files).filter(([, file]) => !file.machine)));
    const repeats = known.has(typed);
    known.add(typed);
    return { id, rank: index + (repeats ? newestFirst.length : 0) };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(VERSIONS_KEPT)
    .map(({ id }) => id);
}
