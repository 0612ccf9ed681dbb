import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

const FIXTURES = path.resolve(import.meta.dirname, "../fixtures/tls");

export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name), "utf8")]));
}

/** Among them `pika.txt` and `amqplib.txt`: what the clients printed beside RabbitMQ 4.2.5, under Python 3.13 and Node 20. */
export const PROJECT = filesIn(FIXTURES);

export function recorded(client: "pika" | "amqplib", cases: string[]): string {
  const lines = PROJECT[`${client}.txt`]!.split(/(?<=\n)/);
  return cases.map((name) => lines.find((line) => line.startsWith(`${name}: `))).join("");
}

/** A copy of the fixtures, which is removed after the file's tests. */
export function scratchProject() {
  const folder = mkdtempSync(path.join(tmpdir(), "warren-tls-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  cpSync(FIXTURES, folder, { recursive: true });
  const bash = (line: string) => execFileSync("bash", ["-ec", line], { cwd: folder, encoding: "utf8", stdio: "pipe" });
  return { folder, bash };
}
