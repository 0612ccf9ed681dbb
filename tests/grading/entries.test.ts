// What is taken for each student's work. No browser is needed.

import fc from "fast-check";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Assignment, GradedLesson } from "../../cli/grade/assignment";
import { isProgramFile } from "../../cli/grade/entries/names";
import { readRoster } from "../../cli/grade/entries/roster";
import { readWork } from "../../cli/grade/entries/work";
import { SEED } from "../support/seeds";
import { Scratch } from "../support/site";
import { handIn, within, zip, type Tree } from "./classes";

function lesson(slug: string, programs: string[]): GradedLesson {
  const starter = { ...Object.fromEntries(programs.map((name) => [`${name}.py`, "starter"])), "model.json": "{}" };
  return {
    programs: programs.map((name) => ({ name, args: "" })),
    broker: "running",
    questions: [],
    code: { python: { starter }, javascript: { starter: {} } },
    outline: { slug, title: slug, checks: [] },
  };
}

const LESSONS = [
  lesson("work-queues", ["worker", "new_task"]),
  lesson("retries", ["worker"]),
  lesson("rpc", ["worker"]),
];
const COURSE: Assignment = {
  warren: "",
  courseId: "warren",
  title: "",
  slugs: LESSONS.map(({ outline }) => outline.slug),
  wholeCourse: true,
  lessons: LESSONS,
};
const only = (index: number): Assignment => ({ ...COURSE, wholeCourse: false, lessons: [LESSONS[index]!] });

const BOTH = { "worker.py": "work\n", "new_task.py": "send\n" };
const MACHINE = { ...BOTH, "model.json": "{}" };
const HAND_IN = handIn("Ana", "warren", { "work-queues": { code: { python: BOTH } } });

/** By student, for each lesson: what the machine would hold, or the status. */
async function read(path: string, assignment = only(0)) {
  const { entries } = await readRoster(path, assignment, false);
  const found: Record<string, any[]> = {};
  for (const entry of entries) {
    found[entry.student] = (await readWork(entry, assignment)).map((work) =>
      work.kind === "handed-in" ? work.files : work.status,
    );
  }
  return found;
}

async function readEntry(files: Tree, assignment = only(0)) {
  using scratch = new Scratch().write({ ...within("folder/ana/", files), "class.zip": zip(within("ana/", files)) });
  const { ana } = await read(scratch.path("folder"), assignment);
  expect(await read(scratch.path("class.zip"), assignment)).toEqual({ ana });
  return assignment.wholeCourse ? ana : ana![0];
}

describe("an entry, as a folder and in a zip", () => {
  test.each<[string, Tree]>([
    ["plain", BOTH],
    ["in wrapper folders", within("Desktop/uni/hw 2/", BOTH)],
    ["in a zip in a zip", { "outer.ZIP": zip({ "a/inner.zip": zip(within("b/", BOTH)) }) }],
    ["zipped by old Windows", { "a.zip": zip(within("hw\\", BOTH)) }],
    ["beside a copy of itself", { ...BOTH, "hw.zip": zip(BOTH), "worker (1).py": "work\r\n" }],
    ["with capitals and dashes", { "Worker.PY": "work\n", "new-task.py": "send\n" }],
    ["numbered by a browser and by Canvas", { "worker (2).py": "work\n", "new_task-1.py": "send\n" }],
    ["saved by Notepad", { "worker.py.txt": "\ufeffwork\r\n", "newTask - Copy.py.py": "send\r\n" }],
    ["in a folder for each program", { "consumer/worker.py": "work\n", "producer/new_task.py": "send\n" }],
    ["beside another lesson", { ...within("02 Work Queues/", BOTH), "retries-python/worker.py": "other" }],
    ["beside a video and a broken backup", { ...BOTH, "demo.mp4": "", "old.zip": "junk" }],
    ["beside scraps with numbers", { ...BOTH, "send-1.py": "1", "send-2.py": "2", "eslint.config.js": "" }],
    ["as a hand-in file that Canvas renamed", { "Ana-warren.warren-1.json": `\ufeff${HAND_IN}` }],
    ["as a hand-in file of any name, and the same code", { "homework.txt": HAND_IN, ...BOTH }],
    ["beside a hand-in file for another course", { "x.warren.json": handIn("Ana", "other", {}), ...BOTH }],
    [
      "among clutter",
      {
        ...BOTH,
        "__MACOSX/._worker.py": "\0",
        ".DS_Store": "\0",
        "package.json": '{ "name": "warren-work" }',
        "node_modules/x/worker.js": "",
        "myenv/pyvenv.cfg": "",
        "myenv/bin/worker.py": "other",
        ".ipynb_checkpoints/worker.py": "other",
      },
    ],
  ])("%s", async (_, files) => {
    expect(await readEntry(files)).toMatchObject(MACHINE);
  });

  test.each<[RegExp, Tree]>([
    [/^not handed in: it has no program named worker or new_task, only essay.pdf/, { "essay.pdf": "" }],
    [/^not handed in: rpc\/worker.py seems to be for another lesson/, { "rpc/worker.py": "" }],
    [/^not handed in: a.warren.json .* only for rpc/, { "a.warren.json": handIn("A", "warren", { rpc: {} }) }],
    [/^wrong course: .*"The course other"/, { "a.warren.json": handIn("A", "other", { "work-queues": {} }) }],
    [/^ambiguous: worker.py and worker \(2\).py/, { ...BOTH, "worker (2).py": "other" }],
    [/^ambiguous: v1\/worker.py and v2\/worker.py/, { ...within("v1/", BOTH), "v2/worker.py": "other" }],
    [/^ambiguous: .* both languages/, { "worker.py": "", "new_task.js": "" }],
    [/^ambiguous: util-1.py and util-2.py/, { "worker.py": "import util", "util-1.py": "1", "util-2.py": "2" }],
    [
      /^ambiguous: the hand-in files/,
      { "old/a.warren.json": HAND_IN, "b.warren.json": HAND_IN.replace("send", "other") },
    ],
    [/^ambiguous: worker.py differs/, { "a.warren.json": HAND_IN, "worker.py": "other" }],
    [/^misnamed: .* my_worker.py/, { "new_task.py": "", "my_worker.py": "" }],
    [/^misnamed: .* worker or new_task. If main.py is that/, { "main.py": "" }],
    [/^misnamed: .* worker.ipynb/, { "worker.ipynb": "" }],
    [/^misnamed: .* wroker.py/, { "new_task.py": "", "wroker.py": "" }],
    [/^misnamed: .* worker.ipynb/, { "new_task.py": "", "worker.ipynb": "" }],
    [/^unreadable: worker.py is not UTF-8/, { ...BOTH, "worker.py": Buffer.from("\ufeffwork", "utf16le") }],
    [/^unreadable: worker.py is not UTF-8/, { ...BOTH, "worker.py": Buffer.from("# café", "latin1") }],
    [
      /^unreadable: the hand-in file .* not UTF-8/,
      { "a.warren.json": Buffer.from(HAND_IN.replace("Ana", "Zoë"), "latin1") },
    ],
    [/^unreadable: a.zip .*cut short/, { "new_task.py": "", "a.zip": zip(BOTH).subarray(0, 80) }],
    [/^unreadable: a.zip\/worker.py .*damaged/, { "a.zip": patched(zip(BOTH, 0), "work\n", "wonk\n") }],
    [/^unreadable: a.rar is an archive, but not a zip/, { "a.rar": "" }],
    [/^unreadable: the hand-in file .* cut short/, { "a.warren.json": HAND_IN.slice(0, 60) }],
    [/^unreadable: another version/, { "a.warren.json": HAND_IN.replace('"version":1', '"version":3') }],
    [/^unreadable: .* leads outside/, { "a.zip": zip({ ...BOTH, "../../escape.py": "" }) }],
    [/^too large: .* 32 MB/, { "a.zip": zip({ ...BOTH, "zeros.bin": Buffer.alloc(33 * 2 ** 20) }) }],
    [/^too deep: .* zips/, [1, 2, 3, 4, 5].reduce<Tree>((files) => ({ "a.zip": zip(files) }), BOTH)],
  ])("gets the status %s", async (status, files) => {
    expect(await readEntry(files)).toMatch(status);
  });

  test("lies over the starter's data, and never borrows its programs", async () => {
    expect(await readEntry({ "worker.py": "work" })).toEqual({ "worker.py": "work", "model.json": "{}" });
    expect(await readEntry({ ...BOTH, "model.json": "mine" })).toEqual({ ...BOTH, "model.json": "mine" });
  });

  test("gets back the names of helpers that were renamed", async () => {
    const worker = 'from helpers import x\nimport db\nopen("model.json"), open("part-1.csv"), open("part.csv")';
    const renamed = { "helpers-1.py": "h", "DB.py.txt": "d", "model (1).json": "m", "part-1.csv": "1" };
    const files = await readEntry({ ...renamed, "worker-1.py": worker });
    expect(files).toMatchObject({ "helpers.py": "h", "db.py": "d", "model.json": "m", "part-1.csv": "1" });
    expect(files).not.toHaveProperty(["part.csv"]);
  });

  test("is not taken for missing, and so for a zero, when a lesson's folder holds code of another name", async () => {
    const [queues, retries, rpc] = await readEntry({ ...BOTH, "retries/main.py": "work" }, COURSE);
    expect(queues).toMatchObject(BOTH);
    expect(retries).toMatch(/^misnamed: .* retries\/main.py/);
    expect(rpc).toMatch(/^not handed in/);
  });

  test("is described without Moodle's name for its folder", async () => {
    using scratch = new Scratch().write({ "class/Ana_7_assignsubmission_file/essay.pdf": "" });
    expect(await read(scratch.path("class"))).toEqual({ Ana: [expect.stringMatching(/, only essay.pdf$/)] });
  });

  test("is shared out among the lessons of a whole course", async () => {
    const [queues, retries, rpc] = await readEntry({ ...BOTH, "rpc-python.zip": zip({ "worker.py": "rpc" }) }, COURSE);
    expect(queues).toMatchObject(BOTH);
    expect(retries).toMatch(/^not handed in/);
    expect(rpc).toMatchObject({ "worker.py": "rpc" });
    expect((await readEntry({ "worker.py": "" }, COURSE))[1]).toMatch(/^ambiguous: worker.py may be for rpc/);
  });
});

function patched(bytes: Buffer, from: string, to: string) {
  return Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");
}

describe("a class", () => {
  async function readClass(files: Tree, assignment = only(0)) {
    using scratch = new Scratch().write({
      ...within("folder/", files),
      "flat.zip": zip(files),
      "wrapped.zip": zip({ ...within("Week 2/", files), "__MACOSX/._x": "" }),
    });
    const found = await read(scratch.path("folder"), assignment);
    expect(await read(scratch.path("flat.zip"), assignment)).toEqual(found);
    expect(await read(scratch.path("wrapped.zip"), assignment)).toEqual(found);
    for (const [files] of Object.values(found)) expect(files).toMatchObject({ "worker.py": "work\n" });
    return Object.keys(found);
  }

  test("from Canvas", async () => {
    const students = await readClass({
      ...within("ruizana_11_901_", BOTH),
      "ruizana_LATE_12_903_hw.zip": zip(BOTH),
      "o_neilbo_13_904_Bo-warren.warren.json": HAND_IN,
      "LATE_anon_x7Kq2_905_worker-2.py": "work\n",
    });
    expect(students).toEqual(["anon_x7Kq2", "o_neilbo", "ruizana (11)", "ruizana (12)"]);
  });

  test("from Moodle", async () => {
    const students = await readClass({
      ...within("Jose\u0301 Núñez_7_assignsubmission_file/", BOTH),
      "Jose\u0301 Núñez_7_assignsubmission_onlinetext/onlinetext.html": "",
      "Bo Li_8_assignsubmission_file_/hw.zip": zip(BOTH),
      ...within("Cy_9_assignsubmission_file_", BOTH),
      ...within("Default group_assignsubmission_file/", BOTH),
      "Default group_assignsubmission_onlinetext/onlinetext.html": "",
    });
    expect(students).toEqual(["Bo Li", "Cy", "Default group", "José Núñez"]);
  });

  test("of folders, zips, hand-in files and loose programs", async () => {
    const students = await readClass({
      ...within("team_2_10_final/", BOTH),
      ...within("bo/", BOTH),
      "bo.zip": zip(BOTH),
      "1.warren.json": HAND_IN,
      "2.warren.json": HAND_IN,
      ...within("cy_", BOTH),
      "grades.csv": "",
      ".github/x.yml": "",
    });
    expect(students).toEqual([
      "Ana (1.warren.json)",
      "Ana (2.warren.json)",
      "bo",
      "bo (bo.zip)",
      "cy",
      "team_2_10_final",
    ]);
  });

  test("of one file each, for a lesson with one program", async () => {
    expect(await readClass({ "ana.py": "work\n", "bo.py": "work\n" }, only(1))).toEqual(["ana", "bo"]);
  });

  test("of one project, one zipped project or one hand-in file", async () => {
    using scratch = new Scratch().write({ ...within("ana/", BOTH), "bo.zip": zip(BOTH), "x.warren.json": HAND_IN });
    expect(await read(scratch.path("ana"))).toEqual({ ana: [MACHINE] });
    expect(await read(scratch.path("bo.zip"))).toEqual({ bo: [MACHINE] });
    expect(await read(scratch.path("x.warren.json"))).toEqual({ Ana: [MACHINE] });
  });

  test("with a compose file under another of its names", async () => {
    const lessons = [{ ...LESSONS[0]!, code: { python: { starter: { "compose.yaml": "starter" } } } }];
    const own = { ...BOTH, "docker-compose.yml": "own" };
    expect(await readEntry(own, { ...only(0), lessons })).toEqual(own);
    expect(await readEntry(BOTH, { ...only(0), lessons })).toEqual({ ...BOTH, "compose.yaml": "starter" });
  });

  test("with a Python file that names its encoding", async () => {
    const worker = Buffer.from("# -*- coding: cp1252 -*-\r\n# café", "latin1");
    expect(await readEntry({ ...BOTH, "worker.py": worker })).toMatchObject({
      "worker.py": { base64: worker.toString("base64") },
    });
  });

  test("whose names are not UTF-8", async () => {
    const files = { ...within("Jos?/", BOTH), ...within("Zo??/", BOTH) };
    const unmarked = patched(patched(zip(files), "Jos?", "Jos\x82"), "Zo??", "Zo\xc3\xab");
    using scratch = new Scratch().write({ "class.zip": unmarked });
    expect(await read(scratch.path("class.zip"))).toEqual({ José: [MACHINE], Zoë: [MACHINE] });
  });

  test.runIf(process.platform === "linux")("that was unzipped with such names", async () => {
    using scratch = new Scratch();
    for (const name of ["Zo\xeb", "Zo\xe9"]) {
      mkdirSync(Buffer.from(scratch.path(name), "latin1"));
      writeFileSync(Buffer.from(scratch.path(`${name}/worker.py`), "latin1"), name);
    }
    expect(
      Object.values(await read(scratch.dir))
        .map(([files]) => files["worker.py"])
        .sort((a, b) => a.localeCompare(b)),
    ).toEqual(["Zoé", "Zoë"]);
  });

  test("follows a link only within its entry", async () => {
    using scratch = new Scratch().write({
      "ana/code.txt": "work\n",
      "ana/new_task.py": "send\n",
      "bo/new_task.py": "",
    });
    symlinkSync("code.txt", scratch.path("ana/worker.py"));
    symlinkSync(".", scratch.path("ana/loop"));
    symlinkSync("../ana/code.txt", scratch.path("bo/worker.py"));
    symlinkSync("ana", scratch.path("cy"));
    expect(await read(scratch.dir)).toMatchObject({
      ana: [MACHINE],
      bo: ["unreadable: worker.py is a link that leads outside the entry"],
      cy: ["unreadable: cy is a link that leads outside the entry"],
    });
  });

  test("is refused with the cause if it cannot be opened", async () => {
    using scratch = new Scratch().write({ "class.zip": "<html>Please sign in</html>" });
    await expect(read(scratch.path("class.zip"))).rejects.toThrow(
      /class.zip cannot be read \(it is cut short, or is no zip/,
    );
    await expect(read(scratch.path("none"))).rejects.toThrow(/there is no folder or zip/);
    expect(existsSync(scratch.path("none"))).toBe(false);
  });
});

test("any pile of renamings leaves a program itself, and no other", () => {
  const suffixes = fc.array(fc.constantFrom(" (1)", "(12)", "-1", " 2", " - Copy", " copy"), { maxLength: 3 });
  const name = fc.constantFrom("new_task", "New-Task", "newtask", "NEW TASK");
  const extension = fc.constantFrom(".py", ".PY", ".mjs", ".js.txt", ".py-1.txt", ".py.py");
  const property = fc.property(name, suffixes, extension, (stem, copies, ending) => {
    const file = `a.b/${stem}${copies.join("")}${ending}`;
    return isProgramFile(file, "new_task") && !isProgramFile(file, "task");
  });
  fc.assert(property, { seed: SEED });
});

test("a damaged zip gives the right files or a status, and never other files", async () => {
  const whole = zip(BOTH);
  const damage = fc.tuple(fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }));
  const property = fc.asyncProperty(damage, async ([place, bits]) => {
    const bytes = Buffer.from(whole);
    bytes[place]! ^= bits;
    const file = { kind: "file", name: "a.zip", size: bytes.length, read: async () => bytes } as const;
    const [work] = await readWork({ student: "ana", entry: "a.zip", nodes: [file] }, only(0));
    if (work!.kind === "handed-in")
      expect(Object.values(MACHINE)).toEqual(expect.arrayContaining(Object.values(work!.files)));
    else expect(work!.status).toMatch(/^[a-z ]+: /);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});
