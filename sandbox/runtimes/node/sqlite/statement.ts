import type { Engine, Pointer } from "./engine";
import { readValue, writeValue } from "./values";

const [ROW, DONE] = [100, 101];

export interface StatementOptions {
  readBigInts?: boolean;
  returnArrays?: boolean;
  allowBareNamedParameters?: boolean;
  allowUnknownNamedParameters?: boolean;
}

/** An open database, and the statements that must be finalized with it. */
export interface Connection {
  engine: Engine;
  pointer: Pointer;
  statements: Set<Pointer>;
}

export class StatementSync {
  readonly #connection: Connection;
  readonly #engine: Engine;
  readonly #statement: Pointer;
  readonly #options: StatementOptions;

  constructor(connection: Connection, statement: Pointer, options: StatementOptions) {
    this.#connection = connection;
    this.#engine = connection.engine;
    this.#statement = statement;
    this.#options = { allowBareNamedParameters: true, ...options };
  }

  get sourceSQL(): string {
    return this.#engine.text(this.#call("sql"));
  }

  get expandedSQL(): string {
    const text = this.#call("expanded_sql");
    const sql = this.#engine.text(text);
    this.#engine.call("free", text);
    return sql;
  }

  all(...parameters: unknown[]): unknown[] {
    return [...this.iterate(...parameters)];
  }

  get(...parameters: unknown[]): unknown {
    const [first] = this.iterate(...parameters);
    return first;
  }

  iterate(...parameters: unknown[]): Generator {
    this.#bind(parameters);
    return this.#rows();
  }

  run(...parameters: unknown[]): object {
    this.get(...parameters);
    const counter = (name: string): number | bigint => {
      const value = this.#engine.call<bigint>(name, this.#connection.pointer);
      return this.#options.readBigInts ? value : Number(value);
    };
    return { changes: counter("changes64"), lastInsertRowid: counter("last_insert_rowid") };
  }

  columns(): never {
    throw this.#engine.host.program.unsupported("The columns() of node:sqlite");
  }

  setReadBigInts(enabled: boolean): void {
    this.#options.readBigInts = enabled;
  }

  setReturnArrays(enabled: boolean): void {
    this.#options.returnArrays = enabled;
  }

  setAllowBareNamedParameters(enabled: boolean): void {
    this.#options.allowBareNamedParameters = enabled;
  }

  setAllowUnknownNamedParameters(enabled: boolean): void {
    this.#options.allowUnknownNamedParameters = enabled;
  }

  #call(name: string, ...args: number[]): number {
    if (this.#connection.statements.has(this.#statement)) return this.#engine.call(name, this.#statement, ...args);
    throw this.#engine.host.codedError("ERR_INVALID_STATE", "statement has been finalized");
  }

  #checked(call: () => number, fine?: number[]): number {
    return this.#engine.checked(this.#connection.pointer, call, fine);
  }

  *#rows(): Generator {
    const { readBigInts, returnArrays } = this.#options;
    let names: string[] | undefined;
    let failed = false;
    try {
      while (this.#checked(() => this.#call("step"), [ROW, DONE]) === ROW) {
        names ??= Array.from({ length: this.#call("column_count") }, (_, index) =>
          this.#engine.text(this.#call("column_name", index)),
        );
        const values = names.map((_, index) =>
          readValue(this.#engine, "column", [this.#statement, index], readBigInts),
        );
        const row = Object.create(null) as Record<string, unknown>;
        for (const [index, name] of names.entries()) row[name] = values[index];
        yield returnArrays ? values : row;
      }
    } catch (error) {
      failed = true;
      throw error;
    } finally {
      // A statement that stops at its first row commits only now, and that can fail.
      if (this.#connection.statements.has(this.#statement)) this.#checked(() => this.#call("reset") * Number(!failed));
    }
  }

  #bind(parameters: unknown[]): void {
    this.#call("reset");
    this.#call("clear_bindings");
    const names = Array.from({ length: this.#call("bind_parameter_count") }, (_, index) => {
      const name = this.#call("bind_parameter_name", index + 1);
      return name ? this.#engine.text(name) : "?";
    });
    const [first] = parameters;
    const hasNamed = typeof first === "object" && first !== null && !ArrayBuffer.isView(first);
    const { allowBareNamedParameters: bare, allowUnknownNamedParameters: lenient } = this.#options;
    for (const [key, value] of hasNamed ? Object.entries(first) : []) {
      const index = names.findIndex((name) => name === key || (bare && name.slice(1) === key));
      if (index >= 0) this.#bindOne(index + 1, value);
      else if (!lenient) throw this.#engine.host.codedError("ERR_INVALID_STATE", `Unknown named parameter '${key}'`);
    }
    let index = 0;
    for (const value of parameters.slice(Number(hasNamed))) {
      while (names[index]?.startsWith("?") === false) index++;
      this.#bindOne(++index, value);
    }
  }

  #bindOne(index: number, value: unknown): void {
    const status = writeValue(this.#engine, "bind", [this.#statement, index], value);
    if (status !== undefined) return void this.#checked(() => status);
    const message = `Provided value cannot be bound to SQLite parameter ${index}.`;
    throw this.#engine.host.codedError("ERR_INVALID_ARG_TYPE", message, {}, TypeError);
  }
}
