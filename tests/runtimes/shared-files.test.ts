import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { runNatively } from "../support/beside-native";
import { runInTerminal } from "../support/live";
import { useSandbox } from "../support/sandbox";
import { SEED } from "../support/seeds";
import { AS_NATIVE, COUNTERS, NODE_SQLITE } from "./shared-files-programs";

const sandbox = useSandbox();

type Texts = Record<string, string>;

function fixture(name: string): Texts {
  const folder = path.join(import.meta.dirname, "../fixtures", name);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(path.join(folder, file), "utf8")]));
}

async function run(files: Texts, line: string): Promise<string> {
  const { stdout, stderr } = (await sandbox.run(files, [line], { untilSeconds: 300 })).terminals[0]!;
  return stdout + stderr;
}

const runLive = (files: Texts, line: string) => runInTerminal(sandbox.page, files, line);

test.each(["35-sqlite-wal-outbox", "47-two-programs-share-files"])("%s prints what it did on Linux", async (name) => {
  const files = fixture(`learner-programs/${name}`);
  expect(`${await run(files, files["command.txt"]!)}exit: 0\n`).toBe(files["expected.txt"]);
});

describe("two programs' calls on files, in any order, come out as on this computer", () => {
  const name = fc.constantFrom("a", "a", "a", "b", "b", "d", "d/a");
  const common = ["open", "open", "close", "write", "write", "pwrite", "read", "pread", "ftruncate", "fstat"];
  const rare = ["stat", "list", "rename", "link", "symlink", "unlink", "mkdir", "rmdir"];
  const step = fc.record({
    who: fc.nat(1),
    action: fc.constantFrom(...common, ...rare, "flock", "flock", "lockf", "lockf"),
    slot: fc.nat(1),
    path: name,
    other: name,
    flags: fc.constantFrom("r", "r+", "w", "wx+", "a+", "a+"),
    lock: fc.constantFrom("shared", "exclusive", "unlock"),
    at: fc.nat(12),
    size: fc.integer({ min: 1, max: 12 }),
    text: fc.stringMatching(/^[a-z]{1,6}$/),
  });
  // Each round has a folder of its own, so that one pair of programs plays many.
  const round = fc.array(step, { minLength: 20, maxLength: 60, size: "max" }).map((steps) => {
    const opening = [0, 1, 2, 3].map((n) => ({
      ...steps[n]!,
      who: n % 2,
      slot: n >> 1,
      action: "open",
      path: n < 3 ? "a" : "b",
      flags: n % 3 ? "r+" : "a+",
    }));
    return [...opening, ...steps];
  });
  const rounds = fc.array(round, { minLength: 12, maxLength: 12 });

  test.each([
    ["python3 steps.py", "python3 steps.py"],
    ["python3 steps.py", "node steps.cjs"],
    ["node steps.cjs", "node steps.cjs"],
  ])("%s and %s", async (first, second) => {
    const property = fc.asyncProperty(rounds, async (played) => {
      const steps = played.flatMap((round, index) =>
        round.map((each) => ({ ...each, path: `${index}/${each.path}`, other: `${index}/${each.other}` })),
      );
      const files = { ...fixture("file-steps"), "steps.json": JSON.stringify(steps) };
      const line = `mkdir {0..11}; ${first} 0 > 0.txt & ${second} 1 > 1.txt; wait; cat 0.txt 1.txt`;
      const [ours, native] = await Promise.all([run(files, line), runNatively(files, line)]);
      expect(native.split("\n")).toHaveLength(steps.length + 1);
      expect(ours.split("\n")).toEqual(native.split("\n"));
    });
    await fc.assert(property, {
      seed: SEED * first.length * second.length,
      numRuns: 1,
      unbiased: true,
      endOnFailure: true,
    });
  });
});

test.each(Object.entries(AS_NATIVE))("%s, as on this computer", async (_, { files, line }) => {
  const [ours, native] = await Promise.all([run(files, line), runNatively(files, line)]);
  expect(native).not.toBe("");
  expect(ours).toBe(native);
});

describe.each(["delete", "wal"])("two Python and two Node programs count in one database, in %s mode", (mode) => {
  const line = `python count.py ${mode} 0; for n in 1 2; do python count.py ${mode} 15 & node count.mjs 15 & done; wait; node count.mjs 0`;

  test("on the virtual clock", async () => expect(await run(COUNTERS, line)).toBe(`60 60 ok ${mode}\n`));
  test("in a live terminal", async () => expect(await runLive(COUNTERS, line)).toContain(`60 60 ok ${mode}\r\n`));
});

test("in a live terminal, flock keeps busy programs apart", async () => {
  const source = `import fcntl
for _ in range(200):
    with open("count", "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        count = int(file.read())
        file.seek(0)
        file.write(str(count + 1))`;
  const line = "echo 0 > count; for n in 1 2 3; do python main.py & done; wait; echo total $(cat count)";
  expect(await runLive({ "main.py": source }, line)).toContain("total 600");
});

test("fs reads an installed package's own files, and cannot change them", async () => {
  const source = `const fs = require("fs"), folder = require("path").dirname(require.resolve("amqplib")), path = folder + "/package.json";
    console.log(JSON.parse(fs.readFileSync(path)).name, fs.existsSync(folder + "/none"), fs.statSync(folder).isDirectory());
    console.log(fs.readdirSync(folder, { recursive: true }).includes("lib/codec.js"));
    try { fs.writeFileSync(path, ""); } catch (error) { console.log(error.code); }`;
  expect(await run({ "main.js": source }, "node main.js")).toBe("amqplib false true\ntrue\nEROFS\n");
});

test("node:sqlite binds, reads and fails as Node's does", async () => {
  expect(await run({ "main.mjs": NODE_SQLITE.source }, "node main.mjs")).toBe(NODE_SQLITE.output);
});

describe("a synchronous wait for another program is an error that says so", () => {
  const holder = `import sqlite3, time
db = sqlite3.connect("x.db"); db.execute("begin exclusive"); time.sleep(5); open("done", "w")`;

  test.each([
    [
      'new (require("node:sqlite").DatabaseSync)("x.db", { timeout: 9000 }).exec("create table t(a)")',
      "Waiting in node:sqlite",
    ],
    [
      'for (;;) try { require("fs").statSync("done"); break } catch { for (const end = Date.now() + 300; Date.now() < end; ); }',
      "a synchronous loop",
    ],
    ['require("child_process").execSync("ls")', "execSync"],
  ])("%s", async (source, feature) => {
    const output = await run({ "holder.py": holder, "main.cjs": source }, "python holder.py & sleep 1; node main.cjs");
    expect(output).toMatch(new RegExp(`${feature}.* is not available in this sandbox`));
  });
});
