import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { solvedFiles } from "../../sandbox/lesson/compiled";
import type { Language } from "../../sandbox/languages/languages";
import { useSandbox } from "../support/sandbox";
import { checkEdited, editsOf } from "./edited-solution";

const lesson = await loadLesson(openCourse(BUNDLED_COURSE_DIR), "at-least-once");
const sandbox = useSandbox();

type Edits = Record<string, string>;

/** The checks with crashes that the solution fails, once its worker is edited. */
async function failures(language: Language, edits: Edits): Promise<string[]> {
  const name = language === "python" ? "worker.py" : "worker.js";
  const only = ["survives-a-crash", "saves-in-one-write"];
  const checks = await checkEdited(sandbox, editsOf(lesson.slug, name, edits), only);
  return checks.filter(({ outcome }) => outcome !== "passed").map(({ id }) => id);
}

const PYTHON_SAVE = `save(purchase["customer"], account)`;
const python = (...lines: string[]): Edits => ({
  "import sys": "import os, sys\nfrom pathlib import Path",
  [PYTHON_SAVE]: [`path = f"account-{purchase['customer']}.json"`, ...lines].join("\n    "),
});
const javascript = (code: string): Edits => ({
  "import amqp": 'import fs from "node:fs";\nimport amqp',
  "save(purchase.customer, account);": `const path = "account-" + purchase.customer + ".json"; ${code}`,
});

test.each<[string, Language, Edits]>([
  ["rewrites it in place", "python", python(PYTHON_SAVE, "with open(path, 'r+') as file: json.dump(account, file)")],
  ...[
    ["closes it", "with open(path, 'r+') as file: json.dump(account, file)"],
    ["keeps it open", "globals()['kept'] = open(path, 'r+'); json.dump(account, kept); kept.flush()"],
  ].map(([ending, write]): [string, Language, Edits] => [
    `makes the account before screening, rewrites it in place and ${ending}`,
    "python",
    {
      ...python(write!),
      "    for _ in range": `    customer = purchase["customer"]
    if not os.path.exists(f"account-{customer}.json"): save(customer, load(customer))
    for _ in range`,
    },
  ]),
  ["keeps a log", "python", python("Path('log').write_text('a')", PYTHON_SAVE, "Path('log').write_text('b')")],
  [
    "renames a draft of its own",
    "javascript",
    javascript('fs.writeFileSync("draft", JSON.stringify(account)); fs.renameSync("draft", path);'),
  ],
  [
    "commits with a marker, and finishes the rename after a crash",
    "python",
    {
      ...python("draft.write_text(json.dumps(account))", "marker.touch()", "draft.replace(path)"),
      "def apply(purchase):": `def apply(purchase):
    draft, marker = Path(purchase["id"] + ".draft"), Path(purchase["id"] + ".done")
    if marker.exists():
        if draft.exists(): draft.replace(f"account-{purchase['customer']}.json")
        return`,
      'seen.append(purchase["id"])': "",
    },
  ],
])("a worker that %s passes in %s", async (_, language, edits) => {
  expect(await failures(language, edits)).toEqual([]);
});

test("a worker that overwrites the account is caught with the file empty", async () => {
  const edits = python("with open(path, 'w') as file: json.dump(account, file)");
  expect(await failures("python", edits)).toEqual(["saves-in-one-write"]);
});

test("a worker that notes the id first, behind a log, is caught", async () => {
  const edits = javascript(`if (fs.existsSync(purchase.id)) return;
    for (const name of ["log1", "log2", "log3", purchase.id]) fs.writeFileSync(name, "");
    fs.writeFileSync(path, JSON.stringify(account));`);
  expect(await failures("javascript", edits)).toContain("saves-in-one-write");
});

test("a worker that acknowledges before a write of its own is caught", async () => {
  const edits = {
    ...python("Path(path).write_text(json.dumps(account))"),
    "    channel.basic_ack(method.delivery_tag)": "",
    "    apply(purchase)": "    channel.basic_ack(method.delivery_tag)\n    apply(purchase)",
  };
  expect(await failures("python", edits)).toContain("survives-a-crash");
});

test("an error in what picks the write is a broken check", async () => {
  const checks = lesson.checks!.replace(/\bnumber === nth\b/, "number.no.such");
  expect(checks).not.toBe(lesson.checks);
  const files = solvedFiles(lesson, "python");
  const request = { language: "python" as const, files, answers: {}, seed: 7, only: ["saves-in-one-write"] };
  const verdict = await sandbox.check({ ...request, lesson: { ...lesson, checks } });
  expect(verdict.checks[0]).toMatchObject({ outcome: "broken", message: expect.stringContaining("TypeError") });
});
