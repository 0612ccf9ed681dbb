import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from "idb";
import type { FileContent } from "../../../sandbox/lesson/files";
import { hashesIn, pack, unpack } from "../../../sandbox/lesson/work/packed";
import { kindOf, type Entry, type SavedWork } from "../../../sandbox/lesson/work/saved";

interface Stores extends DBSchema {
  entries: { key: string; value: Entry };
  /** What earlier versions share, by hash. */
  contents: { key: string; value: FileContent | null };
}

const STORES = ["entries", "contents"] as const;
type Writing = IDBPTransaction<Stores, typeof STORES, "readwrite">;

function byKey<Value>(keys: string[], values: Value[]): Record<string, Value> {
  return Object.fromEntries(keys.map((key, index) => [key, values[index]!]));
}

async function readEntries(transaction: Writing, keys: string[]): Promise<SavedWork> {
  const found = await Promise.all(keys.map((key) => transaction.objectStore("entries").get(key)));
  const entries = Object.fromEntries(keys.flatMap((key, index) => (found[index] ? [[key, found[index]]] : [])));
  const hashes = [...new Set(hashesIn(entries))];
  const contents = await Promise.all(hashes.map((hash) => transaction.objectStore("contents").get(hash)));
  return unpack({ entries, contents: byKey(hashes, contents as (FileContent | null)[]) });
}

async function writeEntries(transaction: Writing, saved: SavedWork): Promise<void> {
  const { entries, contents } = pack(saved);
  const [entryStore, contentStore] = [transaction.objectStore("entries"), transaction.objectStore("contents")];
  await Promise.all(Object.entries(entries).map(([key, entry]) => entryStore.put(entry, key)));
  if (![...saved.keys()].some((key) => kindOf(key) === "version")) return;

  const range = IDBKeyRange.bound("version/", "version/\uffff");
  const needed = new Set(hashesIn(byKey(await entryStore.getAllKeys(range), await entryStore.getAll(range))));
  const held = new Set(await contentStore.getAllKeys());
  await Promise.all([
    ...[...held].filter((hash) => !needed.has(hash)).map((hash) => contentStore.delete(hash)),
    ...Object.entries(contents).flatMap(([hash, content]) => (held.has(hash) ? [] : contentStore.put(content, hash))),
  ]);
}

/** One student's work on one course, in IndexedDB. */
export class Database {
  #connection: Promise<IDBPDatabase<Stores>> | undefined;

  /** `onEmptied` is called if the browser or another page deletes it. */
  constructor(
    private readonly name: string,
    private readonly onEmptied: () => void,
  ) {}

  async readAll(): Promise<SavedWork> {
    return this.#use(async (database) => {
      const transaction = database.transaction(STORES);
      const [entries, contents] = [transaction.objectStore("entries"), transaction.objectStore("contents")];
      const [keys, values, hashes, shared] = await Promise.all([
        entries.getAllKeys(),
        entries.getAll(),
        contents.getAllKeys(),
        contents.getAll(),
        transaction.done,
      ]);
      return unpack({ entries: byKey(keys, values), contents: byKey(hashes, shared) });
    });
  }

  /** Shows `decide` what is stored under `keys`, and stores what it returns. No other tab comes between. */
  async update(keys: string[], decide: (stored: SavedWork) => SavedWork): Promise<SavedWork> {
    return this.#use(async (database) => {
      const transaction = database.transaction(STORES, "readwrite");
      const writing = readEntries(transaction, keys).then(async (stored) => {
        const entries = decide(stored);
        await writeEntries(transaction, entries);
        return entries;
      });
      // A request that fails says only that it was aborted. The transaction says why.
      const [entries] = await Promise.all([writing, transaction.done]).catch((error: unknown) => {
        throw transaction.error ?? error;
      });
      return entries;
    });
  }

  /** Safari can lose a connection for good, so after a failure the next use makes another. */
  async #use<Result>(job: (database: IDBPDatabase<Stores>) => Promise<Result>): Promise<Result> {
    try {
      return await job(await (this.#connection ??= this.#open()));
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  #open(): Promise<IDBPDatabase<Stores>> {
    const onGone = (): void => {
      this.#close();
      this.onEmptied();
    };
    return openDB<Stores>(this.name, 1, {
      upgrade: (database) => STORES.forEach((store) => database.createObjectStore(store)),
      blocking: onGone,
      terminated: onGone,
    });
  }

  #close(): void {
    this.#connection?.then((database) => database.close()).catch(() => {});
    this.#connection = undefined;
  }
}
