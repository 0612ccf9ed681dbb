// The class's SQLite database. A write is on the disk before anybody is told of it.

import type Sqlite from "better-sqlite3";
import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { UserError } from "../user-error";
import { MIGRATIONS } from "./schema";

export const DATABASE_FILE = "class.sqlite";

type Parameter = string | number | null;

interface QueuedWrite {
  change: () => unknown;
  resolve: (result: never) => void;
  reject: (error: unknown) => void;
}

async function loadSqlite(): Promise<typeof Sqlite> {
  try {
    const { default: Database } = await import("better-sqlite3");
    // Its compiled part is loaded on first use.
    new Database(":memory:").close();
    return Database;
  } catch (error) {
    throw new UserError(
      `a class needs the optional package better-sqlite3, which did not load (${(error as Error).message.split("\n")[0]}). Install Python, make and a C++ compiler, and then run "npm rebuild better-sqlite3" where Warren is installed.`,
    );
  }
}

/** The system lets go of this lock however the process ends. It has a file of its own, so that a backup can read. */
function lock(Database: typeof Sqlite, dir: string): Sqlite.Database {
  const held = new Database(path.join(dir, "lock"), { timeout: 0 });
  try {
    return held.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    held.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new UserError(`another \`warren class\` is using ${dir}.`);
  }
}

function migrate(database: Sqlite.Database): void {
  const version = database.pragma("user_version", { simple: true }) as number;
  if (version > MIGRATIONS.length) throw new UserError(`a newer Warren wrote ${database.name}. Use that one.`);
  if (version === MIGRATIONS.length) return;
  database.transaction(() => {
    for (const step of MIGRATIONS.slice(version)) database.exec(step);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  })();
}

export function isDiskFault(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR|READONLY|CANTOPEN)|ENOSPC|EDQUOT)/.test((error as { code?: string }).code ?? "");
}

/** Safe while the class runs. */
export async function backUp(dir: string, target: string): Promise<void> {
  const file = path.join(dir, DATABASE_FILE);
  if (!existsSync(file)) throw new UserError(`${dir} holds no class.`);
  if (existsSync(target)) throw new UserError(`${target} exists. Give --backup a new file.`);
  const database = new (await loadSqlite())(file);
  try {
    database.prepare("VACUUM INTO ?").run(target);
  } catch (error) {
    throw new UserError(`cannot write ${target} (${(error as Error).message}).`);
  } finally {
    database.close();
  }
}

export class Store {
  private readonly statements = new Map<string, Sqlite.Statement<Parameter[]>>();
  private queue: QueuedWrite[] = [];
  /** Nests, as a savepoint. */
  readonly transaction: <Result>(change: () => Result) => Result;

  private constructor(
    private readonly database: Sqlite.Database,
    private readonly held: Sqlite.Database,
  ) {
    this.transaction = database.transaction((change: () => unknown) => change()) as Store["transaction"];
  }

  static async open(dir: string): Promise<Store> {
    const Database = await loadSqlite();
    let held: Sqlite.Database | undefined;
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      held = lock(Database, dir);
      const database = new Database(path.join(dir, DATABASE_FILE));
      database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
      migrate(database);
      return new Store(database, held);
    } catch (error) {
      held?.close();
      throw error instanceof UserError ? error : new UserError(`cannot open ${dir} (${(error as Error).message}).`);
    }
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.prepared(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.prepared(sql).all(...parameters) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: Parameter[]): Value | undefined {
    return Object.values(this.get<Record<string, Value>>(sql, ...parameters) ?? {})[0];
  }

  run(sql: string, ...parameters: Parameter[]): Sqlite.RunResult {
    return this.prepared(sql).run(...parameters);
  }

  setting<Value>(name: string): Value | undefined {
    const json = this.value<string>("SELECT value FROM settings WHERE name = ?", name);
    return json === undefined ? undefined : (JSON.parse(json) as Value);
  }

  set<Value>(name: string, value: Value): Value {
    this.run("REPLACE INTO settings VALUES (?, ?)", name, JSON.stringify(value));
    return value;
  }

  /** Changes that arrive together share one wait for the disk. One that throws takes back only its own. */
  write<Result>(change: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.queue.push({ change, resolve, reject }) === 1) setImmediate(() => this.commitQueue());
    });
  }

  /** Leaves nothing that was deleted in the write-ahead log. */
  scrub(): void {
    this.database.pragma("wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.database.close();
    this.held.close();
  }

  private commitQueue(): void {
    const writes = this.queue;
    this.queue = [];
    const attempt = ({ change, resolve, reject }: QueuedWrite): (() => void) => {
      try {
        const result = this.transaction(change);
        return () => resolve(result as never);
      } catch (error) {
        // A full disk may end the whole transaction.
        if (!this.database.inTransaction) throw error;
        return () => reject(error);
      }
    };
    try {
      for (const tell of this.transaction(() => writes.map(attempt))) tell();
    } catch (error) {
      for (const { reject } of writes) reject(error);
    }
  }

  private prepared(sql: string): Sqlite.Statement<Parameter[]> {
    if (!this.statements.has(sql)) this.statements.set(sql, this.database.prepare<Parameter[]>(sql));
    return this.statements.get(sql)!;
  }
}
