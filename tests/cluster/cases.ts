import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readFolder } from "../../cli/read-folder";
import { useSandbox } from "../support/sandbox";

export const FIXTURES = path.resolve(import.meta.dirname, "../fixtures/cluster");

/** Each has a program, `NAME.js`, and what it printed on real nodes, `NAME.txt`. */
export const CASES = readdirSync(path.join(FIXTURES, "cases"))
  .filter((file) => file.endsWith(".js"))
  .map((file) => path.basename(file, ".js"));

/** Plays each as `warren run --until 900 'bash main.sh'` does. */
export function testCases(names: string[]) {
  const sandbox = useSandbox();
  const read = (file: string) => readFileSync(path.join(FIXTURES, "cases", file), "utf8");
  test.each(names)("a compose cluster does as real nodes did: %s", async (name) => {
    const files = { ...readFolder(path.join(FIXTURES, "project")), "main.js": read(`${name}.js`) };
    const { terminals } = await sandbox.run(files, ["bash main.sh"], { untilSeconds: 900 });
    expect(terminals[0]!.stdout + terminals[0]!.stderr).toBe(read(`${name}.txt`));
  });
}
