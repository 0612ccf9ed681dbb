// Functions of the program's that SQL can call.

import type { Engine, Pointer } from "./engine";
import type { Connection } from "./statement";
import { readValue, writeValue } from "./values";

const [UTF8, DETERMINISTIC, DIRECT_ONLY] = [1, 0x800, 0x8_0000];

type Callee = (...args: unknown[]) => unknown;

export interface FunctionOptions {
  deterministic?: boolean;
  directOnly?: boolean;
  useBigIntArguments?: boolean;
  varargs?: boolean;
}

export interface AggregateOptions extends FunctionOptions {
  start: unknown;
  step: Callee;
  result?: Callee;
}

/** What is thrown must not pass through SQLite, so it is kept, and thrown again when SQLite has given up. */
function callback(
  engine: Engine,
  arity: 1 | 3,
  options: FunctionOptions,
  work: (context: Pointer, args: unknown[]) => void,
): Pointer {
  return engine.pointerTo(arity, 0, (context, count = 0, list) => {
    try {
      const read = (_: unknown, index: number): unknown =>
        readValue(engine, "value", [engine.word(list + 4 * index)], options.useBigIntArguments);
      work(context, Array.from({ length: count }, read));
    } catch (error) {
      engine.thrown = { error };
      engine.call("result_error_code", context, 1);
    }
  });
}

function giveResult(engine: Engine, context: Pointer, value: unknown): void {
  if (writeValue(engine, "result", [context], value ?? null) !== undefined) return;
  throw engine.host.codedError("ERR_SQLITE_ERROR", "Returned JavaScript value cannot be converted to a SQLite value");
}

function register(
  { engine, pointer }: Connection,
  name: string,
  arity: number,
  options: FunctionOptions,
  callbacks: Pointer[],
): void {
  const flags = UTF8 | (options.deterministic ? DETERMINISTIC : 0) | (options.directOnly ? DIRECT_ONLY : 0);
  const create = (text: Pointer): number =>
    engine.call("create_function", pointer, text, options.varargs ? -1 : arity, flags, 0, ...callbacks);
  engine.checked(pointer, () => engine.withBytes(name, create));
}

export function defineFunction(connection: Connection, name: string, options: FunctionOptions, callee: Callee): void {
  const { engine } = connection;
  const call = callback(engine, 3, options, (context, args) => giveResult(engine, context, callee(...args)));
  register(connection, name, callee.length, options, [call, 0, 0]);
}

export function defineAggregate(connection: Connection, name: string, options: AggregateOptions): void {
  const { engine } = connection;
  const { start, step, result = (total) => total } = options;
  const totals = new Map<Pointer, unknown>();
  const groupOf = (context: Pointer): Pointer => {
    const group = engine.call("aggregate_context", context, 1);
    if (!totals.has(group)) totals.set(group, typeof start === "function" ? (start as Callee)() : start);
    return group;
  };
  const add = callback(engine, 3, options, (context, args) => {
    const group = groupOf(context);
    totals.set(group, step(totals.get(group), ...args));
  });
  const finish = callback(engine, 1, options, (context) => {
    const group = groupOf(context);
    const total = totals.get(group);
    totals.delete(group);
    giveResult(engine, context, result(total));
  });
  register(connection, name, Math.max(0, step.length - 1), options, [0, add, finish]);
}
