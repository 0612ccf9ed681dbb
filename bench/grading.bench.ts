// `WARREN_BENCH_STUDENTS=1200` tries it on another class. Memory is read from /proc, so it needs Linux.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { loadLesson, openCourse } from "../cli/course/course";
import type { Results } from "../cli/grade/results";
import { BUNDLED_COURSE_DIR, PACKAGE_DIR } from "../cli/paths";
import type { FullLesson } from "../sandbox/lesson/compiled";
import type { Files } from "../sandbox/lesson/files";
import { LANGUAGES, type Language } from "../sandbox/languages/languages";
import { descendantsOf } from "../tests/grading/processes";
import { Scratch } from "../tests/support/site";
import type { Figure } from "./figure";
import { nativeSeconds } from "./grading-native";

const CLASS_SIZE = Number(process.env["WARREN_BENCH_STUDENTS"] ?? 120);
const JOBS = 2;
/** Gradescope allows 768. */
const MOST_MEGABYTES = 500;
const SECONDS_EACH = 0.15;

interface Student {
  files: Files;
  /** The check that must fail, if the student makes a mistake. */
  fails?: string;
}

/** Every other pair is right, and the rest make the lesson's mistakes in turn. No two share a verdict in the cache. */
function student(lesson: FullLesson, index: number, language: Language = LANGUAGES[index % 2]!): Student {
  const mistakes = lesson.mistakes.filter((each) => each.language === language);
  const mistake = index % 4 < 2 ? undefined : mistakes[Math.floor(index / 4) % mistakes.length];
  const greeting = `${language === "python" ? "print" : "console.log"}("Student ${index} is starting");\n`;
  const files = Object.entries({ ...lesson.code[language]!.solution, ...mistake?.files });
  return {
    files: Object.fromEntries(files.map(([name, code]) => [name, greeting + (code as string)])),
    fails: mistake?.check,
  };
}

/** Shared pages are divided among the processes that share them. */
function megabytesUnder(pid: number): number {
  const kilobytes = [pid, ...descendantsOf(pid).map((each) => each.pid)].map((each) => {
    try {
      return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${each}/smaps_rollup`, "utf8"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return kilobytes.reduce((total, each) => total + each) / 1024;
}

/** The whole command, from nothing kept. */
async function grade(students: Student[], sampleMs = 1000): Promise<{ seconds: number; megabytes: number }> {
  const scratch = new Scratch();
  for (const [index, { files }] of students.entries()) {
    for (const [name, code] of Object.entries(files)) scratch.write({ [`class/${index}/${name}`]: code as string });
  }
  const command = [
    "grade",
    "class",
    "--lesson",
    "work-queues",
    "--state",
    "state",
    "--jobs",
    `${JOBS}`,
    "--format",
    "json",
  ];
  const start = performance.now();
  const child = spawn(process.execPath, [path.join(PACKAGE_DIR, "bin/warren.js"), ...command], { cwd: scratch.dir });
  let megabytes = 0;
  const sampler = setInterval(() => (megabytes = Math.max(megabytes, megabytesUnder(child.pid!))), sampleMs);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  const seconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  scratch[Symbol.dispose]();

  if (child.exitCode !== 0) throw new Error(stderr);
  for (const { student: name, status, checks } of (JSON.parse(stdout) as Results).submissions) {
    const failed = checks.filter(({ passed }) => !passed).map(({ id }) => id);
    const { fails } = students[Number(name)]!;
    const isRight = status === "graded" && (fails ? failed.includes(fails) : failed.length === 0);
    if (!isRight) throw new Error(`Student ${name} was marked wrongly: ${status}, failing [${failed.join(", ")}].`);
  }
  return { seconds, megabytes };
}

export async function measure(): Promise<Figure[]> {
  const lesson = await loadLesson(openCourse(BUNDLED_COURSE_DIR), "work-queues");
  const students = Array.from({ length: CLASS_SIZE }, (_, index) => student(lesson, index));
  const few = students.slice(0, Math.ceil(CLASS_SIZE / 10));
  const tenth = await grade(few);
  const whole = await grade(students);
  const figures: Figure[] = [
    {
      work: `Grade ${CLASS_SIZE} distinct work-queues submissions, two jobs`,
      value: whole.seconds,
      unit: "s",
      baseline: { name: `${few.length} submissions`, value: tenth.seconds },
      target: {
        text: `${CLASS_SIZE * SECONDS_EACH} s`,
        met: whole.seconds <= CLASS_SIZE * SECONDS_EACH,
      },
    },
    {
      work: "Peak memory of that, browsers included",
      value: whole.megabytes,
      unit: "MB",
      baseline: { name: `${few.length} submissions`, value: tenth.megabytes },
      target: { text: "flat, within 1.25×", met: whole.megabytes <= tenth.megabytes * 1.25 },
    },
  ];

  const natives: number[] = [];
  for (const language of LANGUAGES) {
    const one = student(lesson, 0, language);
    const alone = await grade([one]);
    // So short a run needs dense samples, and taking them slows it.
    const { megabytes } = await grade([one], 50);
    const native = await nativeSeconds(language, one.files);
    natives.push(native);
    figures.push(
      {
        work: `Grade one ${language} submission, the browser's start included`,
        value: alone.seconds,
        unit: "s",
        baseline: { name: "native programs on a running RabbitMQ", value: native },
        target: { text: "10× faster", met: alone.seconds * 10 <= native },
      },
      {
        work: "Peak memory of that",
        value: megabytes,
        unit: "MB",
        target: { text: `${MOST_MEGABYTES} MB`, met: megabytes <= MOST_MEGABYTES },
      },
    );
  }
  const each = (whole.seconds * JOBS) / CLASS_SIZE;
  const native = Math.min(...natives);
  figures.push({
    work: "One job's time for each submission of the class",
    value: each,
    unit: "s",
    baseline: { name: "the quicker native run", value: native },
    target: { text: "10× faster", met: each * 10 <= native },
  });
  return figures;
}
