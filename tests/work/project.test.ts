import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { SAVED_OUTPUT } from "../../app/work/authorship";
import type { Project } from "../../app/work/project";
import type { Files } from "../../sandbox/lesson/files";
import { VERSIONS_KEPT } from "../../sandbox/lesson/work/versions";
import { SEED } from "../support/seeds";
import { freshBrowser, projectIn, STARTER } from "./fake-storage";

afterEach(() => vi.restoreAllMocks());

const versionsOf = (project: Project) =>
  project.work.versions("hello", "python").map(([, { files }]) => project.filesOf({ saved: files }));

async function visit() {
  const browser = freshBrowser();
  const reopen = async (starter?: Files) => projectIn(await browser.open(), "python", starter);
  return { browser, reopen, project: await reopen() };
}

/** The database refuses each value that `isTooLarge`. */
function limitDatabase(isTooLarge: (text: string) => boolean) {
  const put = Reflect.get(IDBObjectStore.prototype, "put");
  return vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (this: IDBObjectStore, value, key) {
    if (!isTooLarge(JSON.stringify(value))) return put.call(this, value, key);
    throw new DOMException("full", "QuotaExceededError");
  });
}

test("whatever is done to the files, a reload shows the same ones", async () => {
  const path = fc.constantFrom("send.py", "data.csv", "lib/new.py", "__proto__", "constructor");
  const content = fc.oneof(fc.constantFrom(null, "", "# send", "a,b", { base64: "AP8=" }), fc.string());
  const origin = fc.constantFrom("editor" as const, "machine" as const, "page" as const);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(path, content, origin)), async (steps) => {
      const { project, reopen } = await visit();
      const expected = new Map<string, unknown>(Object.entries(STARTER));
      for (const [path, content, origin] of steps) {
        project.update({ [path]: content }, origin);
        if (content === null) expected.delete(path);
        else expected.set(path, content);
      }
      expect(new Map(Object.entries(project.files))).toEqual(expected);
      const reloaded = await reopen();
      expect(new Map(Object.entries(reloaded.files))).toEqual(expected);
      expect(versionsOf(reloaded)).toEqual(versionsOf(project));
    }),
    { seed: SEED },
  );
});

test("courses on one origin share nothing", async () => {
  const browser = freshBrowser();
  projectIn(await browser.open("/a", "x")).update({ "send.py": "mine" }, "editor");
  expect(projectIn(await browser.open("/a", "x")).read("send.py")).toBe("mine");
  expect(projectIn(await browser.open("/b", "x")).files).toEqual(STARTER);
  expect(projectIn(await browser.open("/a", "y")).files).toEqual(STARTER);
});

test("a changed starter renews untouched files, and keeps the student's", async () => {
  const { project: first, reopen } = await visit();
  first.update({ "send.py": "mine" }, "editor");
  const renewed = { "send.py": "# send 2", "receive.py": "# receive 2", "data.csv": "c,d", "extra.py": "" };
  const project = await reopen(renewed);
  expect(project.files).toEqual({ ...renewed, "send.py": "mine" });

  project.update({ "send.py": "mine, and more" }, "editor");
  expect(project.outdated).toEqual(["send.py"]);
  project.acceptStarter();
  expect((await reopen(renewed)).outdated).toEqual([]);
});

describe("a tab that has not yet heard of another's change", () => {
  test("leaves the other's files alone", async () => {
    const { project: first, reopen } = await visit();
    const second = await reopen();
    first.update({ "send.py": "first" }, "editor");
    second.update({ "receive.py": "second" }, "editor");
    expect((await reopen()).files).toEqual({ ...STARTER, "send.py": "first", "receive.py": "second" });
  });

  test("keeps the other's text of the same file as a version", async () => {
    const { project: first, reopen } = await visit();
    const second = await reopen();
    first.update({ "send.py": "first" }, "editor");
    second.update({ "send.py": "second" }, "editor");
    const third = await reopen();
    const texts = [third.files, ...versionsOf(third)].map((files) => files["send.py"]);
    expect(new Set(texts)).toEqual(new Set(["first", "second"]));
  });

  test("does not overwrite the other's work when it resets", async () => {
    const { project: first, reopen } = await visit();
    const second = await reopen();
    first.update({ "send.py": "first" }, "editor");
    second.replace(STARTER, "Before Reset");
    expect((await reopen()).read("send.py")).toBe("first");
  });
});

describe("earlier versions", () => {
  test("hold code that a command removed or overwrote, and no program pushes it out", async () => {
    const { project } = await visit();
    project.update({ "send.py": "mine" }, "editor");
    for (let line = 0; line < VERSIONS_KEPT * 2; line++) project.update({ "send.py": `${line}` }, "machine");
    project.update({ "send.py": null }, "machine");
    expect(versionsOf(project)).toEqual([{ ...STARTER, "send.py": "mine" }]);
  });

  test("are not pushed out by repeated resets", async () => {
    const { project } = await visit();
    project.update({ "send.py": "mine" }, "editor");
    for (let times = 0; times < VERSIONS_KEPT * 2; times++) {
      project.replace({ ...STARTER, "send.py": "solution" }, "Before the solution");
      project.replace(STARTER, "Before Reset");
    }
    expect(new Set(versionsOf(project).map((files) => files["send.py"]))).toEqual(new Set(["mine", "solution"]));
  });

  test("with typing of their own outlast those that differ only in what programs wrote", async () => {
    const { project } = await visit();
    for (let draft = 1; draft <= VERSIONS_KEPT; draft++) {
      project.update({ "send.py": `draft ${draft}` }, "editor");
      project.keepVersion("Typed");
    }
    for (let times = 0; times < VERSIONS_KEPT * 2; times++) {
      project.update({ ".topology.json": `queue ${times}` }, "broker");
      project.keepVersion("Before the broker was emptied");
    }
    expect(new Set(versionsOf(project).map((files) => files["send.py"])).size).toBe(VERSIONS_KEPT);
  });

  test("share a file that has not changed, until the last of them goes", async () => {
    const { project, browser } = await visit();
    const puts = limitDatabase(() => false);
    project.update({ "log.txt": "x".repeat(150_000) }, "machine");
    for (let draft = 0; draft < VERSIONS_KEPT * 2; draft++) {
      project.update(draft === VERSIONS_KEPT ? { "log.txt": null } : { "send.py": `draft ${draft}` }, "editor");
      project.keepVersion("Typed");
      await browser.settle();
    }
    expect(puts.mock.calls.filter(([value]) => JSON.stringify(value).length > 150_000)).toHaveLength(2);
    const store = (puts.mock.contexts.at(-1) as IDBObjectStore).transaction.db.transaction("contents");
    const request = store.objectStore("contents").getAll();
    await new Promise((resolve) => (request.onsuccess = resolve));
    expect(JSON.stringify(request.result).length).toBeLessThan(1000);
  });
});

describe("what programs write", () => {
  test("is saved only within its budget", async () => {
    const { project, reopen } = await visit();
    const files = Array.from({ length: 2000 }, (_, index) => [`out/${index}.txt`, "x".repeat(1000)]);
    project.update({ ...Object.fromEntries(files), "made.py": "code" }, "machine");
    expect(project.unsaved).toHaveLength(2000 - SAVED_OUTPUT.files);
    expect((await reopen()).read("made.py")).toBe("code");
  });

  test("stays output when it is renamed, or deleted and brought back", async () => {
    const { project } = await visit();
    const log = "x".repeat(SAVED_OUTPUT.characters * 2);
    project.update({ "log.txt": log }, "machine");
    project.update({ "log.txt": null, "renamed.txt": log }, "page");
    const { snapshot } = project;
    project.replace(STARTER, "Before Reset");
    project.restore(snapshot, "Before an undo");
    expect(project.read("renamed.txt")).toBe(log);
    expect(project.unsaved).toEqual(["renamed.txt"]);
  });

  test.each<[string, Record<string, string | null>]>([
    ["mv", { "notes.txt": null, "report.txt": "my notes" }],
    ["cp", { "report.txt": "my notes" }],
    [">>", { "notes.txt": "my notes, and more" }],
    ["sed -i", { "notes.txt": "our notes", "data.csv": "a,b,c" }],
  ])("leaves room for %s on typed files", async (_, updates) => {
    const { project, reopen } = await visit();
    project.update({ "log.txt": "x".repeat(SAVED_OUTPUT.characters) }, "machine");
    project.update({ "notes.txt": "my notes" }, "editor");
    project.update(updates, "machine");
    const reloaded = await reopen();
    for (const [path, content] of Object.entries(updates)) expect(reloaded.read(path) ?? null).toBe(content);
  });
});

describe("a database", () => {
  test("that had not committed when the tab died is caught up from the journal", async () => {
    const { project, reopen, browser } = await visit();
    project.update({ "send.py": "mine" }, "editor");
    project.replace(STARTER, "Before Reset");
    project.update({ "receive.py": "the last keystroke" }, "editor");
    const journal = Object.fromEntries(Object.entries(localStorage));
    await browser.settle();

    freshBrowser();
    Object.assign(localStorage, journal);
    const next = await reopen();
    expect(next.files).toEqual({ ...STARTER, "receive.py": "the last keystroke" });
    expect(versionsOf(next)).toEqual([{ ...STARTER, "send.py": "mine" }]);
    await vi.waitFor(() => expect(Object.keys(localStorage)).toEqual([]));
  });

  test("that is full is reported, loses nothing, and is caught up once there is room", async () => {
    const { project, reopen, browser } = await visit();
    const limit = limitDatabase(() => true);
    project.update({ "send.py": "mine" }, "editor");
    await browser.settle();
    expect(project.work.storage.problem).toBe("full");

    limit.mockRestore();
    project.work.storage.retry();
    await vi.waitFor(() => expect(project.work.storage.problem).toBeUndefined());
    expect(Object.keys(localStorage)).toEqual([]);
    expect((await reopen()).read("send.py")).toBe("mine");
  });

  test("with no room for a log still takes what is typed", async () => {
    const { project, reopen, browser } = await visit();
    limitDatabase((text) => text.length > 10_000);
    project.update({ "log.txt": "x".repeat(20_000) }, "machine");
    project.update({ "send.py": "mine" }, "editor");
    await browser.settle();
    expect(Object.keys(localStorage)).toEqual([]);
    expect((await reopen()).read("send.py")).toBe("mine");
  });

  test("that another page deletes is filled again", async () => {
    const { project, reopen, browser } = await visit();
    project.update({ "send.py": "mine" }, "editor");
    await browser.settle();
    const request = indexedDB.deleteDatabase((await indexedDB.databases())[0]!.name!);
    await new Promise((resolve) => (request.onsuccess = resolve));
    expect((await reopen()).read("send.py")).toBe("mine");
  });
});
