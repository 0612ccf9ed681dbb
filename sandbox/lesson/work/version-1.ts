// What the first release kept in a browser, as entries. It kept no times, so they are older than anything written since.

import { derived } from "./merge";
import { KEYS, kindOf, placeOf, type Entry } from "./saved";
import { versionId, type Version } from "./versions";

/** Of work that comes from a file with no times. */
export const UNDATED = 0;
/** What a browser holds is at least as new as what it once exported. */
const IN_THE_BROWSER = UNDATED + 1;

/** `values` are by key, without the prefix that named the course. */
export function fromVersion1Storage(values: Iterable<[string, unknown]>): Map<string, Entry> {
  const saved = new Map<string, Entry>();
  const add = (key: string, value: unknown): void => void saved.set(key, derived(undefined, value, IN_THE_BROWSER));
  for (const [key, value] of values) {
    if (kindOf(key) === "version") {
      const { slug, language } = placeOf(key);
      const { at, reason, files } = value as Version;
      add(KEYS.version(slug, language, versionId(files)), { at, reason, files });
    } else add(key, value);
    // It showed every saved choice as submitted.
    if (kindOf(key) === "answer" && Array.isArray(value)) add(key.replace("answer", "submitted"), value);
  }
  return saved;
}
