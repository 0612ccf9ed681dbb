// Nothing newer is lost. Of two entries under one key the later stays. If it was written without knowing the other,
// what the other holds is kept as well: code as an earlier version, writing below the later text, a mark if it is better.
// Copies that pass each other their changes end up the same, in any order and however often they do.

import { dequal } from "dequal";
import { fingerprint } from "../contents";
import {
  betterMark,
  KEYS,
  kindOf,
  placeOf,
  savedFiles,
  type Entry,
  type Mark,
  type SavedFile,
  type SavedFiles,
  type SavedWork,
} from "./saved";
import { versionId, type Version } from "./versions";

/** To forget a writer costs at worst an earlier version that was not needed. */
const WRITERS_REMEMBERED = 16;

function seenByEither(a: Entry["seen"], b: Entry["seen"]): Entry["seen"] {
  const latestFirst = [...Object.entries(a), ...Object.entries(b)].sort(
    ([writer, at], [otherWriter, otherAt]) => otherAt - at || (writer < otherWriter ? -1 : 1),
  );
  const distinct = latestFirst.filter(
    ([writer], index) => latestFirst.findIndex(([each]) => each === writer) === index,
  );
  return Object.fromEntries(distinct.slice(0, WRITERS_REMEMBERED));
}

/** The entry with which writer `by` replaces `previous`. A clock that runs behind cannot make it the older. */
export function written(previous: Entry | undefined, value: unknown, by: string, now: number): Entry {
  const at = previous ? Math.max(now, previous.at + 1) : now;
  return { ...(value !== undefined && { value }), at, by, seen: seenByEither(previous?.seen ?? {}, { [by]: at }) };
}

/** For a value that no tab wrote. Whoever derives the same value gets the same entry. */
export function derived(previous: Entry | undefined, value: unknown, at: number): Entry {
  return written(previous, value, fingerprint(JSON.stringify(value ?? null)), at);
}

function joinedText(older: string, newer: string): string {
  if (older.includes(newer)) return older;
  const missing = older.split("\n\n").filter((paragraph) => !newer.includes(paragraph));
  return [newer, ...missing].join("\n\n");
}

function isTyped(file: SavedFile | undefined): boolean {
  return file !== undefined && !file.machine;
}

/** The value of a key that two writers changed, neither knowing of the other. */
function reconciled(key: string, older: unknown, newer: unknown): unknown {
  const kind = kindOf(key);
  if (kind === "answer" && typeof older === "string" && typeof newer === "string") return joinedText(older, newer);
  if (kind === "mark" && newer) return betterMark(older as Mark | undefined, newer as Mark);
  if (kind === "file" && isTyped(older as SavedFile) && (newer as SavedFile | undefined)?.machine) return older;
  return newer;
}

/** `displaced` is typed code that the entry no longer holds. */
function mergedEntry(key: string, a: Entry, b: Entry): { entry: Entry; displaced?: SavedFile } {
  const [older, newer] = a.at < b.at || (a.at === b.at && a.by < b.by) ? [a, b] : [b, a];
  const entry = { ...newer, seen: seenByEither(older.seen, newer.seen) };
  if ((newer.seen[older.by] ?? -1) >= older.at) return { entry };

  const value = reconciled(key, older.value, newer.value);
  if (!dequal(value, newer.value)) return { entry: derived(entry, value, entry.at) };
  const file = kindOf(key) === "file" ? (older.value as SavedFile | undefined) : undefined;
  const isLost = isTyped(file) && file?.content !== null && !dequal(file?.content, (value as SavedFile)?.content);
  return { entry, displaced: isLost ? file : undefined };
}

/** The entries to put into `mine`, so that it holds `theirs` too. `theirs` may be all of a copy, or only its changes. */
export function mergeChanges(mine: SavedWork, theirs: SavedWork): Map<string, Entry> {
  const changes = new Map<string, Entry>();
  /** By the start of a project's keys. */
  const conflicts = new Map<string, { files: SavedFiles; at: number }>();
  for (const [key, their] of theirs) {
    const my = mine.get(key);
    const { entry, displaced } = my ? mergedEntry(key, my, their) : { entry: their };
    if (!dequal(entry, my)) changes.set(key, entry);
    if (!displaced) continue;
    const { slug, language, name } = placeOf(key);
    const { files, at = 0 } = conflicts.get(KEYS.file(slug, language)) ?? {};
    conflicts.set(KEYS.file(slug, language), { files: { ...files, [name]: displaced }, at: Math.max(at, entry.at) });
  }

  for (const [project, conflict] of conflicts) {
    const { slug, language } = placeOf(project);
    const merged = new Map([...mine, ...changes]);
    const files = { ...savedFiles(merged, slug, language), ...conflict.files };
    const key = KEYS.version(slug, language, versionId(files));
    const version: Version = { at: conflict.at, reason: "Written in another tab or browser", files };
    changes.set(key, derived(merged.get(key), version, conflict.at));
  }
  return changes;
}
