// The edges of what `warren grade` takes and writes.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { installAdvice } from "../../cli/find-browser";
import { PACKAGE_DIR } from "../../cli/paths";
import { Scratch, warren } from "../support/site";
import { gradeAsJson, GREET, SMALL_COURSE, within, zip } from "./classes";

const ARGS = ["class", "--course", "course", "--lesson", "greet", "--state", "state", "--jobs", "1"];
const classOf = (files: Parameters<typeof within>[1]) =>
  new Scratch().write({ ...within("course/", SMALL_COURSE), ...within("class/", files) });

test("an entry at the documented limits is graded, and one past them is refused", async () => {
  const withFiles = (count: number) => ({
    ...Object.fromEntries(Array.from({ length: count - 1 }, (_, n) => [`data/${n}.txt`, ""])),
    "send.js": GREET.right,
  });
  const nested = (depth: number) => ({ [`${"d/".repeat(depth)}send.js`]: GREET.right });
  using scratch = classOf({
    ...within("full/", withFiles(2000)),
    "zipped.zip": zip(withFiles(2000)),
    "over.zip": zip(withFiles(2001)),
    ...within("deep/", nested(20)),
    ...within("deeper/", nested(21)),
  });
  const { scores, of } = await gradeAsJson(ARGS, scratch.dir);
  expect(scores).toEqual({ full: 3, zipped: 3, over: null, deep: 3, deeper: null });
  expect([of("over").status, of("deeper").status]).toEqual([
    expect.stringMatching(/^too large/),
    expect.stringMatching(/^too deep/),
  ]);
});

test("Canvas's ids are told from numbers in a student's name or a file's", async () => {
  using scratch = classOf({
    "team_2_4711_90001_essay.pdf": "",
    "team_2_LATE_4712_90002_essay.pdf": "",
    "team_3_4713_text.html": "",
    "ana_4714_90003_2_essay.pdf": "",
    "bo_4715_90004_20270102_essay.pdf": "",
  });
  const { results } = await gradeAsJson(ARGS, scratch.dir);
  const accounts = results.submissions.map(({ account }) => `${account!.name} ${account!.id}`);
  expect(accounts).toEqual(["ana 4714", "bo 4715", "team_2 4711", "team_2 4712", "team_3 4713"]);
});

test("output that a file has no room for fails the command", () => {
  using scratch = classOf(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`student${n}/essay.pdf`, ""])));
  const command = [process.execPath, path.join(PACKAGE_DIR, "bin/warren.js"), "grade", ...ARGS, "--format", "csv"];
  // A limit on a file's size cuts a write short just as a full disk does.
  const script = 'trap "" XFSZ; ulimit -f 2; "$@" > marks.csv';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], {
    cwd: scratch.dir,
    encoding: "utf8",
  });
  expect(stderr).toContain("the output is cut short");
  expect(status).toBe(1);
  expect(scratch.read("marks.csv")).toHaveLength(2048);
});

test("a browser that cannot start its sandbox is explained, with one that can", async () => {
  using scratch = new Scratch().write({
    browser: '#!/bin/sh\necho "FATAL: No usable sandbox!" >&2\nexit 1\n',
    "lab/a": "",
  });
  spawnSync("chmod", ["+x", scratch.path("browser")]);
  const { code, stderr } = await warren(["run", "--dir", "lab", "ls"], scratch.dir, {
    WARREN_BROWSER: scratch.path("browser"),
  });
  expect(stderr).toMatch(/could not start its sandbox.*AppArmor.*Google Chrome/s);
  expect(code).toBe(1);
  expect(installAdvice(true)).not.toContain("npx playwright");
});
