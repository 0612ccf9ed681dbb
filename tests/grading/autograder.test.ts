import { unzipSync } from "fflate";
import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import yauzl from "yauzl";
import { startRegistries } from "../packages/registries";
import { Scratch, warren } from "../support/site";
import { GREET, SMALL_COURSE, within } from "./classes";

test("the autograder's own scripts grade a student, away from this package", { timeout: 600_000 }, async () => {
  using scratch = new Scratch().write(within("course/", SMALL_COURSE));
  scratch.edit("course/greet/lesson.mdx", "title:", "packages: { npm: [lower] }\ntitle:");
  const source = { "index.js": "module.exports = (text) => text.toLowerCase();" };
  const registries = await startRegistries([], [{ manifest: { name: "lower", version: "1.0.0" }, files: source }]);
  const options = ["--course", "course", "--lesson", "greet", "--state", "state"];
  const { stderr } = await warren(["grade", ...options, "--autograder", "autograder.zip"], scratch.dir, registries.env);
  // The registry and the author's cache are gone, so the package can come only from the zip.
  registries.close();
  const [, seed] = /seed (\d+)/.exec(stderr)!;

  // As Gradescope lays it out.
  const bytes = readFileSync(scratch.path("autograder.zip"));
  const files = unzipSync(bytes);
  scratch.write({ ...within("image/source/", files), "image/run_autograder": files["run_autograder"]!, course: null });
  for await (const entry of (await yauzl.fromBufferPromise(bytes)).eachEntry()) {
    if (entry.fileName === "run_autograder")
      chmodSync(scratch.path("image/run_autograder"), entry.externalFileAttributes >>> 16);
  }
  const inImage = { cwd: scratch.path("image"), env: { ...process.env, AUTOGRADER_DIR: scratch.path("image") } };
  await promisify(execFile)("bash", ["source/setup.sh"], inImage);
  const grade = async (submission: Record<string, string>) => {
    scratch.write(within("image/submission/", submission));
    const log = await promisify(execFile)("./run_autograder", [], inImage);
    expect(log.stderr).toContain(`seed ${seed}`);
    expect(scratch.read("image/results/results.json")).not.toContain(seed);
    return JSON.parse(scratch.read("image/results/results.json"));
  };

  const withPackage = `import lower from "lower";\n${GREET.right.replace("process.argv[2]", "lower($&)")}`;
  expect(await grade({ "hw/Send.js": withPackage })).toMatchObject({
    score: 2,
    tests: [
      { name: "It sends its argument", score: 2, max_score: 2, status: "passed", visibility: "visible" },
      { name: "It keeps capitals", score: 0, max_score: 1, status: "failed", visibility: "after_published" },
    ],
  });
  const ambiguous = await grade({ "other/send.js": GREET.right });
  expect(ambiguous.output).toMatch(/^Not graded: ambiguous/);
  expect(ambiguous.score).toBe(0);
});
