import { encodeText } from "../bytes/text";
import { BatchTerminal } from "../kernel/batch-terminal";
import type { FileSystem } from "../kernel/file-system";
import { descriptorOf, type Language } from "../languages/languages";
import { toMilliseconds } from "./duration";
import { PATIENCE } from "./expectations";
import { CheckFailure } from "./failure";
import type { Scene } from "./scene";

export type SqlValue = string | number | null;
export type SqlRow = Record<string, SqlValue>;

export interface SqlQuery {
  files: FileSystem;
  path: string;
  /** The file, as a complaint names it. */
  name: string;
  sql: string;
  parameters: SqlValue[];
}

/** SQLite keeps part of a database in files beside it. */
const SUFFIXES = ["", "-journal", "-wal"];

/** Asks a copy of the file, so that it sees what is committed, waits for no lock and changes nothing. */
export async function runQuery(
  scene: Scene,
  language: Language,
  { files, path, name, sql, parameters }: SqlQuery,
): Promise<SqlRow[]> {
  const { machine } = scene;
  const expected = "a SQLite database with the tables and columns that the lesson names.";
  if (!files.isFile(path)) throw new CheckFailure({ happened: `There is no file ${name}.`, expected });
  const host = { ...machine.host, files: machine.newFileSystem() };
  for (const suffix of SUFFIXES) {
    const data = files.read(path + suffix);
    if (data) host.files.apply({ op: "write", path: `/data${suffix}`, data });
  }
  host.files.apply({ op: "write", path: "/query", data: encodeText(JSON.stringify([sql, parameters])) });
  const { runtime, queryArguments: args } = descriptorOf(language);
  const terminal = new BatchTerminal(sql, (stdio) => machine.spawn({ host, runtime, args, env: {}, cwd: "/", stdio }));
  await scene.runUntil(() => terminal.exitCode !== null, toMilliseconds(PATIENCE));
  if (terminal.exitCode !== 0) throw new Error(`The query could not be run: ${terminal.stderr.text}`);
  const answer = JSON.parse(terminal.stdout.text) as SqlRow[] | string;
  if (typeof answer !== "string") return answer;
  if (/syntax error|incomplete input|bindings|one statement/.test(answer)) throw new Error(`${sql}: ${answer}`);
  throw new CheckFailure({ happened: `The check asked ${name}: ${sql}\nSQLite answered: ${answer}`, expected });
}
