// The server's copy of each student's work. It is one more copy under the merge rule of sandbox/lesson/work.

import { isDeepStrictEqual } from "node:util";
import { CLASS_LIMITS, isTooLargeToSave, type SyncPoint, type SyncReply } from "../../sandbox/lesson/class";
import { mergeChanges } from "../../sandbox/lesson/work/merge";
import { hashesIn, pack, unpack, type PackedWork } from "../../sandbox/lesson/work/packed";
import type { Entry, SavedWork } from "../../sandbox/lesson/work/saved";
import { megabytes, refuse } from "./refusal";
import { newSecret } from "./secrets";
import type { Store } from "./store";

/** What a row costs beside its text. */
const ROW_BYTES = 200;
const MOST_WRITERS = 32;

interface Row {
  key: string;
  entry: string;
}

function workOf(rows: Row[]): Map<string, Entry> {
  return new Map(rows.map(({ key, entry }) => [key, JSON.parse(entry) as Entry]));
}

function withinLimits(packed: PackedWork): SavedWork {
  const { entriesInSave, requestBytes } = CLASS_LIMITS;
  if (Object.keys(packed.entries).length > entriesInSave) refuse(413, `A save holds at most ${entriesInSave} entries.`);
  // Versions share contents, so a small request could unpack to any size.
  const sizes = new Map(Object.entries(packed.contents).map(([hash, each]) => [hash, JSON.stringify(each).length]));
  if (hashesIn(packed.entries).reduce((total, hash) => total + sizes.get(hash)!, 0) > requestBytes) {
    refuse(413, `A save holds at most ${megabytes(requestBytes)}.`);
  }
  const work = unpack(packed);
  for (const [key, entry] of work) {
    if (Object.keys(entry.seen).length > MOST_WRITERS || isTooLargeToSave(key, entry, JSON.stringify(entry).length)) {
      refuse(413, `${key.slice(0, 200)} is too large to save.`);
    }
  }
  return work;
}

export class Saves {
  /** A database may have been put back from a backup, so after a restart each page compares all its work again. */
  private readonly run = newSecret(6);

  constructor(private readonly store: Store) {}

  of(student: string): SavedWork {
    return this.since(student, 0);
  }

  /** Only the keys that start with `prefix`, which ends with a slash. */
  under(student: string, prefix: string): SavedWork {
    const sql = "SELECT key, entry FROM entries WHERE student = ? AND key >= ? AND key < ?";
    return workOf(this.store.all(sql, student, prefix, `${prefix.slice(0, -1)}0`));
  }

  /** Resolves once the changes are on the disk. `stored` is what they changed there. */
  async sync(
    student: string,
    point: SyncPoint | undefined,
    packed: PackedWork,
  ): Promise<SyncReply & { stored: SavedWork }> {
    const theirs = withinLimits(packed);
    const stored = theirs.size > 0 ? await this.store.write(() => this.merge(student, theirs)) : theirs;
    const isWhole = point?.run !== this.run;
    const news = [...this.since(student, isWhole ? 0 : point.revision)].filter(
      ([key, entry]) => isWhole || !isDeepStrictEqual(entry, theirs.get(key)),
    );
    const revision = this.store.value<number>("SELECT revision FROM students WHERE id = ?", student) ?? 0;
    return { point: { run: this.run, revision }, changes: pack(new Map(news)), stored };
  }

  private since(student: string, revision: number): SavedWork {
    return workOf(
      this.store.all("SELECT key, entry FROM entries WHERE student = ? AND revision > ?", student, revision),
    );
  }

  private rowAt(student: string, key: string): Row | undefined {
    return this.store.get("SELECT key, entry FROM entries WHERE student = ? AND key = ?", student, key);
  }

  private merge(student: string, theirs: SavedWork): SavedWork {
    let changes = mergeChanges(workOf([...theirs.keys()].flatMap((key) => this.rowAt(student, key) ?? [])), theirs);
    // A conflict makes an earlier version, which needs the rest of its project.
    if ([...changes.keys()].some((key) => !theirs.has(key))) changes = mergeChanges(this.of(student), theirs);
    if (changes.size === 0) return changes;

    const before = this.store.get<{ revision: number; bytes: number }>(
      "SELECT revision, saved_bytes AS bytes FROM students WHERE id = ?",
      student,
    );
    if (!before) refuse(401, "You are no longer in this class.");
    const revision = before.revision + 1;
    let { bytes } = before;
    for (const [key, entry] of changes) {
      const json = JSON.stringify(entry);
      bytes += json.length - (this.rowAt(student, key)?.entry.length ?? -(key.length + ROW_BYTES));
      this.store.run("REPLACE INTO entries VALUES (?, ?, ?, ?)", student, key, revision, json);
    }
    if (bytes > CLASS_LIMITS.savedBytes && bytes > before.bytes) {
      refuse(413, `Your work passes ${megabytes(CLASS_LIMITS.savedBytes)}. Delete large files or earlier versions.`);
    }
    this.store.run("UPDATE students SET revision = ?, saved_bytes = ? WHERE id = ?", revision, bytes, student);
    return changes;
  }
}
