// The page reads and writes saved work in memory. Each change goes at once to a journal and to the other tabs, and then
// to the database. Whatever comes back, from any of them, is merged, so none can overwrite something newer.

import { dequal } from "dequal";
import { mergeChanges, written } from "../../../sandbox/lesson/work/merge";
import { isEffort, isOutput, kindOf, valueAt, type Entry, type SavedWork } from "../../../sandbox/lesson/work/saved";
import { Database } from "./database";
import { readJournals, writeJournal, type Leftover } from "./leftovers";

const FORMAT_VERSION = 2;

export type StorageProblem = "full" | "blocked";
/** `keys` is empty if what changed is not an entry. */
type Listener = (keys: string[]) => void;

function problemOf(error: unknown): StorageProblem {
  return error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
}

/** JSON values by key. What the browser refuses stays in memory, so it can still be exported. */
export class WorkStorage {
  problem: StorageProblem | undefined;

  readonly #name: string;
  // crypto.randomUUID is missing on a plain-HTTP classroom server.
  readonly #writer = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  readonly #database: Database;
  readonly #saved = new Map<string, Entry>();
  readonly #uncommitted = new Set<string>();
  readonly #listeners = new Set<Listener>();
  #isJournalled = true;
  #otherTabs: BroadcastChannel | undefined;
  #commits = Promise.resolve();

  /** `owner` tells this work from any other on the origin. */
  constructor(owner: string[]) {
    this.#name = `warren:${FORMAT_VERSION}:${JSON.stringify(owner)}`;
    this.#database = new Database(this.#name, () => this.#store([...this.#saved.keys()]));
  }

  get saved(): SavedWork {
    return this.#saved;
  }

  /** Whether closing the tab now would lose something. */
  get hasUnsaved(): boolean {
    return !this.#isJournalled && [...this.#uncommitted].some((key) => isEffort(key, this.#saved.get(key)!));
  }

  get<Value>(key: string): Value | undefined {
    return valueAt(this.#saved, key);
  }

  /** Removes the key if `value` is undefined. */
  set(key: string, value: unknown): void {
    this.setAll([[key, value]]);
  }

  /** Either all are stored or none. */
  setAll(values: [key: string, value: unknown][]): void {
    const changed = values.filter(([key, value]) => !dequal(this.get(key), value));
    const now = Date.now();
    this.#change(
      new Map(changed.map(([key, value]) => [key, written(this.#saved.get(key), value, this.#writer, now)])),
    );
  }

  /** Takes in work from a file or from another computer. */
  merge(theirs: SavedWork): void {
    this.#change(mergeChanges(this.#saved, theirs));
  }

  /** Takes in what is stored, and what tabs left in their journals. */
  async load(): Promise<void> {
    // The journals first: a tab that commits meanwhile empties its own.
    const journals = readJournals(this.#name);
    try {
      this.#learn(await this.#database.readAll());
    } catch (error) {
      this.#report(problemOf(error));
    }
    this.adopt(journals);
  }

  adopt(leftovers: Leftover[]): void {
    if (leftovers.length === 0) return;
    const keys = leftovers.flatMap(({ saved }) => [...saved.keys()]);
    for (const { saved } of leftovers) this.#learn(saved);
    this.#otherTabs?.postMessage(this.#entries(keys));
    this.#store(keys);
    void this.settled().then(() => this.problem ?? leftovers.forEach(({ discard }) => discard()));
  }

  /** Tries again to store what the browser refused. */
  retry(): void {
    void this.load().then(() => this.#store([]));
  }

  /** Resolves when all that has been set so far is committed, or refused. */
  settled(): Promise<void> {
    return this.#commits;
  }

  /** Follows other tabs until the returned function is called. */
  connect(): () => void {
    const channel = (this.#otherTabs = new BroadcastChannel(this.#name));
    channel.onmessage = ({ data }: MessageEvent<SavedWork>) => this.#learn(data);
    return () => {
      this.#otherTabs = undefined;
      channel.close();
    };
  }

  readonly subscribe = (listener: Listener): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  announce(keys: string[] = []): void {
    for (const listener of this.#listeners) listener(keys);
  }

  #entries(keys: Iterable<string>): Map<string, Entry> {
    return new Map([...keys].map((key) => [key, this.#saved.get(key)!]));
  }

  /** For entries that somebody else stores. Only what a conflict made of them is this tab's to store. */
  #learn(theirs: SavedWork): void {
    const changes = mergeChanges(this.#saved, theirs);
    const made = [...changes].filter(([key, entry]) => !dequal(entry, theirs.get(key)));
    this.#change(changes, new Map(made));
  }

  #change(changes: SavedWork, own = changes): void {
    if (changes.size === 0) return;
    for (const [key, entry] of changes) this.#saved.set(key, entry);
    if (own.size > 0) {
      this.#store([...own.keys()]);
      this.#otherTabs?.postMessage(own);
    }
    this.announce([...changes.keys()]);
  }

  #store(keys: string[]): void {
    for (const key of keys) this.#uncommitted.add(key);
    this.#journal();
    this.#commits = this.#commits.then(() => this.#commit());
  }

  #waiting(which: "work" | "output"): string[] {
    return [...this.#uncommitted].filter((key) => isOutput(key, this.#saved.get(key)!) === (which === "output"));
  }

  #journal(): void {
    this.#isJournalled = writeJournal(this.#name, this.#writer, this.#entries(this.#waiting("work")));
  }

  /** What programs wrote goes last and apart, so that a storage with no room for it still takes what was typed. */
  async #commit(): Promise<void> {
    try {
      for (const which of ["work", "output"] as const) {
        const keys = this.#waiting(which);
        if (keys.length === 0) continue;
        const stored = await this.#database.update(keys, (present) => this.#toReplace(present, keys));
        for (const [key, entry] of stored) if (this.#saved.get(key) === entry) this.#uncommitted.delete(key);
        this.#journal();
      }
      this.#report(undefined);
    } catch (error) {
      this.#report(problemOf(error));
    }
  }

  #toReplace(present: SavedWork, keys: string[]): SavedWork {
    this.#learn(present);
    // A conflict has just made its earlier version, which must be stored with the file that displaced it.
    return this.#entries([...keys, ...[...this.#uncommitted].filter((key) => kindOf(key) === "version")]);
  }

  #report(problem: StorageProblem | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.announce();
  }
}
