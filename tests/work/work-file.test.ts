import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { exportedWork, handedInWork, workFileName } from "../../app/work/export-work";
import { importWork, readWorkFile, takeProject } from "../../app/work/import-work";
import { readVersion1 } from "../../app/work/storage/leftovers";
import type { Work } from "../../app/work/work";
import type { Language } from "../../sandbox/languages/languages";
import { workIn } from "../../sandbox/lesson/work/handed-in";
import { languageToGrade, markedPrint, presentMark, workOn } from "../../sandbox/lesson/work/lesson-work";
import { KEYS, savedAnswers } from "../../sandbox/lesson/work/saved";
import { freshBrowser, LESSON, projectIn, STARTER } from "./fake-storage";

const read = (text: string | object) =>
  readWorkFile(new Blob([typeof text === "string" ? text : JSON.stringify(text)]));
const answer = (work: Work, id: string, value: unknown) => work.storage.set(KEYS.answer("hello", id), value);
const earlierTexts = (work: Work) => work.versions("hello", "python").map(([, { files }]) => files["send.py"]?.content);

function check(work: Work, language: Language, score: number) {
  const print = markedPrint(workOn(work.saved, LESSON, language), LESSON);
  work.noteWork("hello", language);
  work.recordCheck("hello", { mark: { score, maxScore: 10, language }, print, results: [] });
}

async function someWork() {
  const work = await freshBrowser().open();
  projectIn(work).update({ "send.py": "mine", "data.csv": null, "logo.png": { base64: "AP8=" } }, "editor");
  answer(work, "why", "Because.");
  answer(work, "quiz", ["b"]);
  check(work, "python", 7);
  await work.storage.settled();
  return work;
}

describe("a mark", () => {
  test.each<[string, boolean, (work: Work) => void]>([
    ["a data file", false, (work) => projectIn(work).update({ "compose.yaml": "spoilt" }, "editor")],
    ["a deleted file", false, (work) => projectIn(work).update({ "receive.py": null }, "machine")],
    ["a marked quiz", false, (work) => answer(work, "quiz", ["a"])],
    ["a Predict", true, (work) => answer(work, "predict", ["a"])],
    ["an exam question", true, (work) => answer(work, "exam", ["a"])],
    ["writing", true, (work) => answer(work, "why", "More.")],
    ["the other language", true, (work) => projectIn(work, "javascript").update({ "send.js": "x" }, "editor")],
  ])("after a change to %s holds: %s", async (_, holds, change) => {
    const work = await someWork();
    change(work);
    expect(presentMark(work.saved, LESSON, "python")?.score).toBe(holds ? 7 : undefined);
  });

  test("does not outlive a change to the starter or the checks", async () => {
    const { saved } = await someWork();
    const code = { python: { starter: { ...STARTER, "receive.py": "mended" } } };
    expect(presentMark(saved, { ...LESSON, code }, "python")).toBeUndefined();
    expect(presentMark(saved, { ...LESSON, checks: "stricter" }, "python")).toBeUndefined();
  });
});

test("the language to grade is the one whose present code has the best mark", async () => {
  const work = await someWork();
  const other = projectIn(work, "javascript");
  other.replace({ "send.js": "solution" }, "Before the solution");
  check(work, "javascript", 10);
  expect(languageToGrade(work.saved, LESSON)).toBe("javascript");
  other.replace(other.starter, "Before Reset");
  expect(languageToGrade(work.saved, LESSON)).toBe("python");

  check(work, "javascript", 2);
  projectIn(work).update({ "send.py": "mine # with a comment" }, "editor");
  expect(languageToGrade(work.saved, LESSON)).toBe("python");
});

test("a hand-in and an export give the grader what the editor shows", async () => {
  const work = await someWork();
  const shown = { language: "python", files: projectIn(work).files, answers: { why: "Because.", quiz: ["b"] } };
  const handIn = handedInWork(work, "José / Ñ", [LESSON]);
  for (const file of [handIn, exportedWork(work)]) {
    expect(workIn(await read(file), LESSON)).toEqual({ ...shown, isWhole: true });
  }
  expect(workFileName(handIn)).toBe("José-Ñ-course.warren.json");
});

describe("an import", () => {
  test("restores everything in another browser, even after Notepad has saved the file", async () => {
    const old = await someWork();
    projectIn(old).replace({ ...STARTER, "send.py": "solution" }, "Before the solution");
    check(old, "python", 10);
    old.chooseLanguage("javascript");
    const text = `\uFEFF${JSON.stringify(exportedWork(old), null, 2).replaceAll("\n", "\r\n")}`;
    const work = await freshBrowser().open();
    expect(importWork(work, await read(text))).toEqual([]);
    expect(work.saved).toEqual(old.saved);
    expect(earlierTexts(work)).toEqual(["mine"]);
    expect(presentMark(work.saved, LESSON, "python")?.score).toBe(10);
    expect(work.language).toBe("javascript");
  });

  test("keeps newer answers and code, and offers the file's code", async () => {
    const work = await someWork();
    const file = await read(exportedWork(work));
    projectIn(work).update({ "send.py": "newer" }, "editor");
    answer(work, "quiz", ["a"]);
    answer(work, "why", "My second thought.");
    importWork(work, file);
    const [older] = importWork(work, file);
    expect(savedAnswers(work.saved, "hello")).toEqual({ quiz: ["a"], why: "My second thought." });
    expect([projectIn(work).read("send.py"), ...earlierTexts(work)]).toEqual(["newer", "mine"]);
    takeProject(work, older!);
    expect([projectIn(work).read("send.py"), earlierTexts(work)[0]]).toEqual(["mine", "newer"]);
  });

  test("brings code back after a Reset", async () => {
    const work = await someWork();
    const [file, files] = [await read(exportedWork(work)), projectIn(work).files];
    projectIn(work).replace(STARTER, "Before Reset");
    importWork(work, file);
    expect(projectIn(work).files).toEqual(files);
  });

  test("of a hand-in loses nothing that it replaces, and untouched files still follow the starter", async () => {
    const old = await someWork();
    const file = await read(handedInWork(old, "Ana", [LESSON]));
    const work = await freshBrowser().open();
    projectIn(work).update({ "send.py": "newer" }, "editor");
    answer(work, "why", "My second thought.");
    answer(work, "quiz", ["a"]);
    importWork(work, file);
    importWork(work, file);
    const mended = { "receive.py": "mended" };
    expect(projectIn(work, "python", { ...STARTER, ...mended }).files).toEqual({ ...projectIn(old).files, ...mended });
    expect(earlierTexts(work)).toEqual(["newer"]);
    expect(savedAnswers(work.saved, "hello")).toEqual({ quiz: ["a"], why: "My second thought.\n\nBecause." });
  });

  test.each(["latin1", "utf16le"] as const)("of a file saved again as %s is refused, not garbled", async (encoding) => {
    const text = JSON.stringify(handedInWork(await someWork(), "José", [LESSON]));
    await expect(readWorkFile(new Blob([Buffer.from(text, encoding)]))).rejects.toThrow("not UTF-8");
  });

  test("that cannot be done says why, and changes nothing", async () => {
    const old = await someWork();
    projectIn(old).keepVersion("Kept");
    const [good, exported] = [handedInWork(old, "Ana", [LESSON]), exportedWork(old)];
    const work = await freshBrowser().open();
    const attempt = async (file: string | object) => importWork(work, await read(file));
    const withLesson = (change: object) => ({ ...good, lessons: { hello: { ...good.lessons["hello"], ...change } } });

    await expect(attempt(JSON.stringify(good).slice(0, 80))).rejects.toThrow("cut short");
    await expect(attempt("null")).rejects.toThrow("not one that Export");
    await expect(attempt({ ...good, version: 3 })).rejects.toThrow("another version");
    await expect(attempt({ ...good, course: { id: "x", title: "Kafka" } })).rejects.toThrow("“Kafka”");
    await expect(attempt(withLesson({ language: "cobol" }))).rejects.toThrow("lessons.hello.language");
    await expect(attempt(withLesson({ code: { python: { "../x.py": "" } } }))).rejects.toThrow("../x.py");
    await expect(attempt({ ...exported, saved: { ...exported.saved, contents: {} } })).rejects.toThrow("version/hello");
    await expect(attempt(JSON.stringify(exported).replace('"mine"', "7"))).rejects.toThrow("python/send.py");
    expect(work.saved.size).toBe(0);
  });
});

describe("what version 0.1.0 wrote", () => {
  const fixture = (name: string) => readFileSync(`tests/fixtures/version-1/${name}`, "utf8");

  test("in a browser moves to the database whole", async () => {
    const browser = freshBrowser();
    const stored: Record<string, string> = JSON.parse(fixture("local-storage.json"));
    Object.assign(localStorage, stored, { 'warren:1:["/other","warren"]:student': '"Another"' });
    (await browser.open("/class/rabbitmq", "warren")).storage.adopt(readVersion1("warren", "/class/rabbitmq"));
    await vi.waitFor(() => expect(Object.keys(localStorage)).toHaveLength(1));

    const work = await browser.open("/class/rabbitmq", "warren");
    for (const [key, text] of Object.entries(stored)) {
      const [kind, slug] = key.split("]:")[1]!.split("/");
      const { id: _, ...version } = JSON.parse(text);
      if (kind === "version") expect(work.versions(slug!, "javascript")[0]![1]).toEqual(version);
      else expect(work.storage.get(key.split("]:")[1]!)).toEqual(JSON.parse(text));
    }
    await expect(read(exportedWork(work))).resolves.toBeDefined();
  });

  test.each(["export", "hand-in"])("as its %s is imported", async (kind) => {
    const work = await freshBrowser().open("", "warren");
    importWork(work, await read(fixture(`${kind}.warren.json`)));
    const files = work.files("ml-pipeline", "javascript");
    expect(files).toMatchObject({
      "producer.js": { content: "// Zoë's producer\n" },
      "notes.txt": { content: "hello\n" },
    });
    expect(savedAnswers(work.saved, "hello-queue")).toEqual({ "nobody-listens": ["a"], "stop-without-ack": ["a"] });
    expect(work.language).toBe("javascript");
    if (kind === "hand-in") return;
    expect(files["model.js"]).toEqual({ content: null });
    expect(work.storage.get(KEYS.bestMark("hello-queue"))).toMatchObject({ score: 10 });
  });
});
