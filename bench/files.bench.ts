// Work on files in a live terminal, beside the same programs run natively. Each program times itself.

import { HeadlessBrowser } from "../cli/headless";
import { runNatively } from "../tests/support/beside-native";
import { runInTerminal } from "../tests/support/live";
import { medianOf, type Figure } from "./figure";

const ROUNDS = Number(process.env["ROUNDS"] ?? 5);

const python = (setUp: string, times: number, body: string): Record<string, string> => ({
  "main.py": `import fcntl, os, sqlite3, sys, time
name = sys.argv[1]
${setUp}
start = time.perf_counter()
for n in range(${times}):
    ${body}
print("took", (time.perf_counter() - start) * 1000)`,
});
const node = (times: number, body: string): Record<string, string> => ({
  "main.cjs": `const fs = require("fs"), name = process.argv[2], start = performance.now();
for (let n = 0; n < ${times}; n++) { ${body} }
console.log("took " + (performance.now() - start));`,
});
const commits = (mode: string): Record<string, string> =>
  python(
    `db = sqlite3.connect(name, timeout=60); db.executescript("pragma journal_mode=${mode}; create table if not exists t(x)")`,
    1000,
    `with db: db.execute("insert into t values (?)", ["x" * 100])`,
  );

const ONE = "python3 main.py a";
const WORK: [work: string, files: Record<string, string>, line: string][] = [
  ["Python appends 20,000 lines", python('log = open(name, "a")', 20_000, "print(n, file=log, flush=True)"), ONE],
  [
    "Python saves 1,000 times, by rename",
    python("", 1000, 'open("draft", "w").write("x"); os.replace("draft", name)'),
    ONE,
  ],
  [
    "Node saves 1,000 times, by rename",
    node(1000, 'fs.writeFileSync("draft", "x"); fs.renameSync("draft", name);'),
    "node main.cjs a",
  ],
  ["Python commits 1,000 rows, with a journal", commits("delete"), ONE],
  ["Python commits 1,000 rows, with a write-ahead log", commits("wal"), ONE],
  [
    "Two Python programs commit 1,000 rows each, to a database each",
    commits("delete"),
    `python3 main.py b & ${ONE}; wait`,
  ],
  ["Two Python programs commit 1,000 rows each, to one database", commits("delete"), `${ONE} & ${ONE}; wait`],
];

function slowest(output: string): number {
  const times = [...output.matchAll(/took ([\d.]+)/g)].map((match) => Number(match[1]));
  if (times.length === 0 || output.includes("Error")) throw new Error(`The program failed:\n${output}`);
  return Math.max(...times);
}

export async function measure(): Promise<Figure[]> {
  const browser = await HeadlessBrowser.launch();
  try {
    const { page } = await browser.openSandbox();
    const figures: Figure[] = [];
    for (const [work, files, line] of WORK) {
      const value = await medianOf(ROUNDS, () => runInTerminal(page, files, line).then(slowest));
      const native = await medianOf(ROUNDS, () => runNatively(files, line).then(slowest));
      figures.push({ work, value, unit: "ms", baseline: { name: "Native", value: native } });
    }
    return figures;
  } finally {
    await browser.close();
  }
}
