// All that a student has done in a course is a set of entries, each under a key of its own. Two tabs or two computers
// therefore collide only where both change the same file or answer.

import type { Language } from "../../languages/languages";
import type { Answers } from "../compiled";
import type { FileContent } from "../files";

export interface Entry<Value = unknown> {
  /** Absent once it has been removed, so that a merge does not bring it back. */
  value?: Value;
  /** Milliseconds since 1970, and always later than the entry that this one replaced. */
  at: number;
  /** Names the tab that wrote it. */
  by: string;
  /** By writer: the time of their last write that this entry takes into account. */
  seen: Record<string, number>;
}

export type SavedWork = ReadonlyMap<string, Entry>;

export interface SavedFile {
  /** Null for a starter's file that the student deleted. */
  content: FileContent | null;
  /** The fingerprint of the starter's file that this one began as. */
  starter?: string;
  /** Absent for typed work. A command `changed` the student's file or wrote code, or `made` a file such as a log. */
  machine?: "changed" | "made";
}

/** How a project differs from its starter, by path. */
export type SavedFiles = Record<string, SavedFile>;

export interface Mark {
  score: number;
  maxScore: number;
  language: Language;
}

export interface SavedResult {
  id: string;
  title: string;
  points: number;
  hidden: boolean;
  outcome: "passed" | "failed" | "not-gradable" | "broken";
  earned?: number;
  message: string;
  source?: { file: string; line: number };
}

/** The last Check that gave a mark. */
export interface SavedCheck {
  mark: Mark;
  /** Of what was marked. */
  print: string;
  /** Version 1 kept none. */
  results?: SavedResult[];
}

/** Without its last argument, each gives the start of all such keys. */
export const KEYS = {
  file: (slug: string, language: Language, path = "") => `file/${slug}/${language}/${path}`,
  version: (slug: string, language: Language, id = "") => `version/${slug}/${language}/${id}`,
  answer: (slug: string, question = "") => `answer/${slug}/${question}`,
  /** The choices that were last submitted or locked in. */
  submitted: (slug: string, question: string) => `submitted/${slug}/${question}`,
  check: (slug: string, language: Language) => `checked/${slug}/${language}`,
  bestMark: (slug: string) => `mark/${slug}`,
  /** The language in which the student last edited or checked the lesson. */
  worked: (slug: string) => `worked/${slug}`,
};

export function kindOf(key: string): string {
  return key.split("/", 1)[0]!;
}

/** For the key of a file or a version. `name` is its path or id. */
export function placeOf(key: string): { slug: string; language: Language; name: string } {
  const [, slug = "", language, ...name] = key.split("/");
  return { slug, language: language as Language, name: name.join("/") };
}

export function valueAt<Value>(saved: SavedWork, key: string): Value | undefined {
  return saved.get(key)?.value as Value | undefined;
}

/** The values whose keys start with `prefix`, by the rest of the key and in its order. */
export function valuesUnder<Value>(saved: SavedWork, prefix: string): [string, Value][] {
  const keys = [...saved.keys()].filter((key) => key.startsWith(prefix) && valueAt(saved, key) !== undefined);
  return keys.sort().map((key) => [key.slice(prefix.length), valueAt<Value>(saved, key)!]);
}

export function savedFiles(saved: SavedWork, slug: string, language: Language): SavedFiles {
  return Object.fromEntries(valuesUnder(saved, KEYS.file(slug, language)));
}

export function savedAnswers(saved: SavedWork, slug: string): Answers {
  return Object.fromEntries(valuesUnder(saved, KEYS.answer(slug)));
}

/** Every lesson that was worked on, even one that the course has since dropped. */
export function savedSlugs(saved: SavedWork): string[] {
  const keys = ["worked/", "answer/", "mark/"].flatMap((kind) => valuesUnder(saved, kind));
  return [...new Set(keys.map(([key]) => kindOf(key)))];
}

export function isOutput(key: string, { value }: Entry): boolean {
  return kindOf(key) === "file" && (value as SavedFile | undefined)?.machine === "made";
}

/** Whether it would take the student time to do again. */
export function isEffort(key: string, entry: Entry): boolean {
  return (
    ["file", "version", "answer", "mark"].includes(kindOf(key)) && entry.value !== undefined && !isOutput(key, entry)
  );
}

/** A mark out of another total comes from a lesson that has changed, and replaces the old one. */
export function betterMark(older: Mark | undefined, newer: Mark): Mark {
  return older?.maxScore === newer.maxScore && older.score > newer.score ? older : newer;
}
