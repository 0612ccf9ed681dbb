import { expect, test } from "vitest";
import { diagnose, type Specimen } from "../../cli/grade/mistakes/diagnose";
import type { Results } from "../../cli/grade/results";
import type { Language } from "../../sandbox/languages/languages";

type Failures = Record<string, string>;

const UNFAIR = { fair: 'worker.py was handed "a" while busy.' };
const LOST = { crash: 'worker.py printed "Waiting".\nWhere to look: worker.py, line 9.' };
const SLOW = { pace: "It took 1.0 s." };

function specimen(name: string, failures: Failures, language: Language = "python"): Specimen {
  return { lesson: "l", language, name, check: Object.keys(failures)[0]!, failures: new Map(Object.entries(failures)) };
}

function student(name: string, failures: Failures, language: Language = "python", score: number | null = 0) {
  const checks = Object.entries(failures).map(([id, message]) => ({ id, message, lesson: "l", passed: false }));
  return { student: name, checks, lessons: [{ slug: "l", language, score }] };
}

function named(specimens: Specimen[], ...submissions: ReturnType<typeof student>[]) {
  const diagnoses = diagnose({ submissions } as Results, specimens);
  return diagnoses.map(({ names, students }) => `${names.join("|")}: ${students.join(" ")}`);
}

const KNOWN = [specimen("no-prefetch", UNFAIR), specimen("auto-ack", { ...LOST, ...UNFAIR }), specimen("hasty", SLOW)];

test("a mistake is known by its failures, whatever the student's output and lines", () => {
  const lost = { crash: 'worker.py printed …, "Up", "Go".\nWhere to look: lib.py, line 31.' };
  const silent = { crash: "worker.py printed nothing.\nWhere to look: worker.py, line 2." };
  const students = [
    student("ana", UNFAIR),
    student("bo", { ...lost, ...UNFAIR }),
    student("cy", { ...silent, ...UNFAIR }),
  ];
  expect(named(KNOWN, ...students)).toEqual(["auto-ack: bo cy", "no-prefetch: ana"]);
});

test("a student may make two mistakes", () => {
  expect(named(KNOWN, student("ana", { ...UNFAIR, ...SLOW }))).toEqual(["no-prefetch: ana", "hasty: ana"]);
});

test("work that passes, fails otherwise, fails only in part or has no mark is given no name", () => {
  const students = [
    student("ana", {}),
    student("bo", { fair: "worker.py crashed with SyntaxError" }),
    student("cy", LOST),
    student("ed", { pace: "It took 0.0 s." }),
    student("di", UNFAIR, "python", null),
  ];
  expect(named(KNOWN, ...students)).toEqual([]);
});

test("a name counts across languages, but only in those that have it", () => {
  const both = [...KNOWN, specimen("no-prefetch", UNFAIR, "javascript")];
  const students = [student("ana", UNFAIR), student("bo", { ...UNFAIR, ...SLOW }, "javascript")];
  expect(named(both, ...students)).toEqual(["no-prefetch: ana bo"]);
});

test("mistakes that fail alike are named together, and one that escapes its check is not named", () => {
  const known = [specimen("b", SLOW), specimen("a", SLOW), specimen("harmless", {})];
  expect(named(known, student("ana", SLOW))).toEqual(["a|b: ana"]);
});
