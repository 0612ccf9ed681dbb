import fc from "fast-check";
import { symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { fileContentOf, FOLDER_LIMITS, isIgnoredPath, readFolder } from "../../cli/read-folder";
import { SEED } from "../support/seeds";
import { Scratch } from "../support/site";

test("text reads the same however it was saved", () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }));
  const property = fc.property(lines, fc.boolean(), fc.constantFrom("\n", "\r\n"), (text, marked, lineEnd) => {
    expect(fileContentOf(Buffer.from((marked ? "\uFEFF" : "") + text.join(lineEnd)))).toBe(text.join("\n"));
  });
  fc.assert(property, { seed: SEED });
});

test("what is not text keeps every byte", () => {
  const property = fc.property(fc.uint8Array(), fc.constantFrom(0, 0xff), (rest, first) => {
    const bytes = Buffer.from([first, 13, 10, ...rest]);
    expect(fileContentOf(bytes)).toEqual({ base64: bytes.toString("base64") });
  });
  fc.assert(property, { seed: SEED });
});

test("a project is read without what tools leave in it", () => {
  const clutter = ["node_modules/a/index.js", ".git/HEAD", "lib/__pycache__/a.pyc", "__MACOSX/._a.py", ".DS_Store"];
  using project = new Scratch()
    .write({ "worker.py": "a", ".env": "b", "lib/Jose\u0301.py": "c", "my-env/pyvenv.cfg": "", "my-env/bin/x.py": "" })
    .write(Object.fromEntries(clutter.map((name) => [name, ""])));

  expect(readFolder(project.dir)).toEqual({ "worker.py": "a", ".env": "b", "lib/José.py": "c" });
  expect(clutter.filter((name) => !isIgnoredPath(name.replaceAll("/", "\\")))).toEqual([]);
});

test("a link is followed only within the folder", () => {
  using root = new Scratch().write({ "ana/worker.py": "mine", "bo/worker.py": "not mine" });
  symlinkSync("worker.py", root.path("ana/copy.py"));
  expect(readFolder(root.path("ana"))["copy.py"]).toBe("mine");

  symlinkSync("../bo/worker.py", root.path("ana/borrowed.py"));
  expect(() => readFolder(root.path("ana"))).toThrow("borrowed.py, a link that leads outside it");
});

test("a folder past a limit is refused with the cause", () => {
  using root = new Scratch().write({ "large/data.bin": "", "circular/a.py": "" });
  truncateSync(root.path("large/data.bin"), FOLDER_LIMITS.megabytes * 2 ** 20 + 1);
  symlinkSync(".", root.path("circular/again"));
  root.write(Object.fromEntries(Array.from({ length: FOLDER_LIMITS.files + 1 }, (_, n) => [`many/${n}`, ""])));

  expect(() => readFolder(root.path("large"))).toThrow("more than 32 MB, at data.bin");
  expect(() => readFolder(root.path("circular"))).toThrow("more than 20 deep");
  expect(() => readFolder(root.path("many"))).toThrow("more than 2000 files");
  expect(() => readFolder(root.path("absent"))).toThrow("is not a folder");
});
