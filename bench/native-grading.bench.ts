import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import path from "node:path";
import type { Results } from "../cli/grade/results";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { readFolder } from "../cli/read-folder";
import { Scratch, warren } from "../tests/support/site";
import { millisecondsFor, type Figure } from "./figure";

const CLASS_SIZE = Number(process.env["WARREN_BENCH_CLASS"] ?? 30);
const MISTAKES = ["no-prefetch", "transient-tasks", "acknowledges-first"];

const part = (name: string): object => readFolder(path.join(BUNDLED_COURSE_DIR, "work-queues/java", name));

/** Every third student makes a mistake. No two entries are the same, so no verdict is reused. */
async function gradeClass(size: number): Promise<{ seconds: number; marks: (number | null)[] }> {
  using scratch = new Scratch();
  for (let index = 0; index < size; index++) {
    const mistake = index % 3 === 2 ? part(`mistakes/${MISTAKES[Math.floor(index / 3) % MISTAKES.length]}`) : {};
    for (const [name, text] of Object.entries({ ...part("solution"), ...mistake })) {
      if (name.endsWith(".java")) scratch.write({ [`class/s${index}/${name}`]: `${String(text)}// ${index}\n` });
    }
  }
  const args = [
    "grade",
    "class",
    "--lesson",
    "work-queues",
    "--native",
    "--seed",
    "7",
    "--state",
    "state",
    "--out",
    "marks.json",
  ];
  const seconds = (await millisecondsFor(() => warren(args, scratch.dir))) / 1000;
  const { submissions } = JSON.parse(scratch.read("marks.json")) as Results;
  if (submissions[0]!.score !== submissions[0]!.maxScore) throw new Error("The solution did not get full marks.");
  return { seconds, marks: submissions.map(({ score }) => score) };
}

export async function measure(): Promise<Figure[]> {
  const one = await gradeClass(1);
  const quiet = await gradeClass(CLASS_SIZE);
  const hogs = Array.from({ length: availableParallelism() }, () => spawn(process.execPath, ["-e", "for (;;);"]));
  const busy = await gradeClass(CLASS_SIZE).finally(() => hogs.forEach((hog) => hog.kill()));
  const moved = busy.marks.filter((mark, index) => mark !== quiet.marks[index]).length;
  const many = `${CLASS_SIZE} Java work-queues submissions, a third of them wrong`;
  return [
    {
      work: "One Java work-queues submission",
      value: one.seconds,
      unit: "s",
      target: { text: "at most 120 s", met: one.seconds <= 120 },
    },
    { work: many, value: quiet.seconds, unit: "s", target: { text: "at most 600 s", met: quiet.seconds <= 600 } },
    { work: "The same while every core is kept busy", value: busy.seconds, unit: "s" },
    { work: "Marks that this moved", value: moved, unit: "marks", target: { text: "none", met: moved === 0 } },
  ];
}
