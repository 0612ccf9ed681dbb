import { readFileSync } from "node:fs";
import path from "node:path";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { gradeAsJson } from "../tests/grading/classes";
import { Scratch } from "../tests/support/site";
import type { Figure } from "./figure";

const TARGET_SECONDS = 60;

const solution = (file: string): string => readFileSync(path.join(BUNDLED_COURSE_DIR, "hello-queue", file), "utf8");

/** A class in which one sender fills the heap, one keeps its buffers, and one sleeps briefly for ever. */
export async function measure(): Promise<Figure[]> {
  using scratch = new Scratch().write({
    "class/heap/send.js": "const all = []; for (;;) all.push(new Array(1e6).fill(1.5));",
    "class/heap/receive.js": solution("javascript/solution/receive.js"),
    "class/buffers/send.js": "const all = []; setInterval(() => all.push(Buffer.alloc(2e7, 1)), 100);",
    "class/buffers/receive.js": solution("javascript/solution/receive.js"),
    "class/naps/send.py": "import time\nwhile True: time.sleep(0.0001)",
    "class/naps/receive.py": solution("python/solution/receive.py"),
  });
  const start = performance.now();
  const options = ["--lesson", "hello-queue", "--state", "state", "--jobs", "1"];
  const { results } = await gradeAsJson(["class", ...options], scratch.dir);
  const seconds = (performance.now() - start) / 1000;
  for (const { student, checks } of results.submissions) {
    if (!checks.some(({ message }) => message.includes("had to be stopped")))
      throw new Error(`${student} was not stopped.`);
  }
  const target = { text: `${TARGET_SECONDS} s`, met: seconds <= TARGET_SECONDS };
  return [{ work: "Grade three runaway hello-queue submissions, one job", value: seconds, unit: "s", target }];
}
