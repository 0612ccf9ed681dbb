// `node:sqlite`, on the machine's files.

import { Engine, type Pointer, type SqliteHost } from "./engine";
import { defineAggregate, defineFunction, type AggregateOptions, type FunctionOptions } from "./functions";
import { StatementSync, type Connection, type StatementOptions } from "./statement";

const [READ_ONLY, READ_WRITE, CREATE, URI] = [1, 2, 4, 64];
const [DQS_DML, DQS_DDL] = [1013, 1014];

interface DatabaseOptions extends StatementOptions {
  open?: boolean;
  readOnly?: boolean;
  enableForeignKeyConstraints?: boolean;
  enableDoubleQuotedStringLiterals?: boolean;
  timeout?: number;
}

class Database {
  readonly #engine: Engine;
  readonly #path: string;
  readonly #options: DatabaseOptions;
  #connection: Connection | undefined;
  /** Programs prepare a statement for each message, and leave it to the garbage collector. */
  #collector: FinalizationRegistry<Pointer> | undefined;

  constructor(engine: Engine, path: unknown, options: DatabaseOptions = {}) {
    if (typeof path !== "string" && !(path instanceof URL) && !(path instanceof Uint8Array)) {
      throw engine.host.invalidArgument('"path"', "a string, Uint8Array, or URL without null bytes", path);
    }
    this.#engine = engine;
    this.#path = path instanceof Uint8Array ? new TextDecoder().decode(path) : String(path);
    this.#options = options;
    if (options.open !== false) this.open();
  }

  get isOpen(): boolean {
    return this.#connection !== undefined;
  }

  get isTransaction(): boolean {
    return !this.#engine.call("get_autocommit", this.#open().pointer);
  }

  open(): void {
    const engine = this.#engine;
    const {
      readOnly,
      timeout = 0,
      enableForeignKeyConstraints = true,
      enableDoubleQuotedStringLiterals,
    } = this.#options;
    if (this.isOpen) throw engine.host.codedError("ERR_INVALID_STATE", "database is already open");
    const flags = URI | (readOnly ? READ_ONLY : READ_WRITE | CREATE);
    const [status, pointer] = engine.withBytes(this.#path, (path) =>
      engine.withResult((result) => engine.call("open_v2", path, result, flags, 0)),
    );
    engine.checked(pointer, () => status);
    const statements = new Set<Pointer>();
    this.#connection = { engine, pointer, statements };
    this.#collector = new FinalizationRegistry((statement) => {
      if (!engine.call("stmt_busy", statements.has(statement) ? statement : 0) && statements.delete(statement))
        engine.call("finalize", statement);
    });
    engine.call("busy_timeout", pointer, timeout);
    for (const option of enableDoubleQuotedStringLiterals ? [DQS_DML, DQS_DDL] : [])
      engine.call("_wasm_db_config_ip", pointer, option, 1, 0);
    if (enableForeignKeyConstraints) this.exec("PRAGMA foreign_keys = ON");
  }

  close(): void {
    const { engine, pointer, statements } = this.#open();
    for (const statement of statements) engine.call("finalize", statement);
    statements.clear();
    this.#connection = undefined;
    engine.call("close_v2", pointer);
  }

  exec(sql: string): void {
    const { engine, pointer } = this.#open(sql);
    engine.checked(pointer, () => engine.withBytes(sql, (text) => engine.call("exec", pointer, text, 0, 0, 0)));
  }

  prepare(sql: string, options?: StatementOptions): StatementSync {
    const connection = this.#open(sql);
    const { engine, pointer } = connection;
    const prepare = (text: Pointer, result: Pointer): number =>
      engine.checked(pointer, () => engine.call("prepare_v2", pointer, text, -1, result, 0));
    const [, statement] = engine.withBytes(sql, (text) => engine.withResult((result) => prepare(text, result)));
    if (statement) connection.statements.add(statement);
    const prepared = new StatementSync(connection, statement, { ...this.#options, ...options });
    this.#collector!.register(prepared, statement);
    return prepared;
  }

  function(name: string, ...args: unknown[]): void {
    const callee = args.pop();
    if (typeof callee !== "function") throw this.#engine.host.invalidArgument('"function"', "a function", callee);
    defineFunction(this.#open(), name, (args[0] ?? {}) as FunctionOptions, callee as () => unknown);
  }

  aggregate(name: string, options: AggregateOptions): void {
    defineAggregate(this.#open(), name, options);
  }

  location(name = "main"): string | null {
    const { engine, pointer } = this.#open();
    const path = engine.withBytes(name, (text) => engine.call("db_filename", pointer, text));
    return (path && engine.text(path)) || null;
  }

  [Symbol.dispose](): void {
    if (this.isOpen) this.close();
  }

  #open(...sql: unknown[]): Connection {
    const { codedError } = this.#engine.host;
    if (!this.#connection) throw codedError("ERR_INVALID_STATE", "database is not open");
    if (sql.every((text) => typeof text === "string")) return this.#connection;
    throw codedError("ERR_INVALID_ARG_TYPE", 'The "sql" argument must be a string.', {}, TypeError);
  }
}

export function createModule(host: SqliteHost): object {
  let engine: Engine | undefined;
  const refuse = (name: string) => (): never => {
    throw host.program.unsupported(`The ${name}() of node:sqlite`);
  };
  class DatabaseSync extends Database {
    constructor(path: unknown, options?: DatabaseOptions) {
      super((engine ??= new Engine(host)), path, options);
    }
  }
  for (const name of ["applyChangeset", "createSession", "createTagStore", "loadExtension", "setAuthorizer"]) {
    Object.defineProperty(DatabaseSync.prototype, name, { value: refuse(name) });
  }
  return { DatabaseSync, StatementSync, backup: refuse("backup"), constants: {} };
}
