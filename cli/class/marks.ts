// A mark is never stored. It follows from the verdict, the written marks, the due date and any override, and is put in
// the terms of `warren grade`, so that the pages, the exports and the learning system cannot disagree.

import { count } from "../../sandbox/grader/failure";
import { pointsEarned, type CheckResult } from "../../sandbox/grader/verdict";
import { LANGUAGES } from "../../sandbox/languages/languages";
import type { LessonRules, MarkRow, ReleasedMark } from "../../sandbox/lesson/class";
import type { Answers, WrittenQuestion } from "../../sandbox/lesson/compiled";
import type { Assignment, GradedLesson } from "../grade/assignment";
import type { SandboxWork } from "../grade/entries/work";
import type { Attempt } from "../grade/examiner";
import { sum, type Identity, type Submission } from "../grade/results";
import { submissionOf } from "../grade/submission";
import type { Classroom } from "./classroom";
import type { Lesson } from "./course";
import type { HandIn } from "./hand-ins";
import { digest } from "./secrets";
import type { Student } from "./students";

const DAY_MS = 86_400_000;
const NO_RULES: LessonRules = { due: null, percentPerDay: 0, closes: false, released: false };

interface Judged {
  work: SandboxWork;
  attempt?: Attempt;
  isLate?: boolean;
}

export function writtenQuestionsOf({ questions }: GradedLesson): (WrittenQuestion & { points: number })[] {
  return questions.flatMap((each) => (each.kind === "written" ? { ...each, points: each.points ?? 0 } : []));
}

export function writtenText(answers: Answers, question: string): string {
  const answer = answers[question];
  return typeof answer === "string" ? answer.trim() : "";
}

export class Marks {
  constructor(private readonly room: Classroom) {}

  rules(lesson: string): LessonRules {
    const json = this.room.store.value<string>("SELECT rules FROM rules WHERE lesson = ?", lesson);
    return json ? (JSON.parse(json) as LessonRules) : NO_RULES;
  }

  extension(student: string, lesson: string): number | undefined {
    return this.room.store.value("SELECT due FROM extensions WHERE student = ? AND lesson = ?", student, lesson);
  }

  /** An extension never makes a lesson due sooner. */
  rulesFor(student: string, lesson: string): LessonRules {
    const rules = this.rules(lesson);
    return rules.due === null ? rules : { ...rules, due: Math.max(rules.due, this.extension(student, lesson) ?? 0) };
  }

  override(student: string, lesson: string): MarkRow["override"] {
    return this.room.store.get("SELECT score, reason FROM overrides WHERE student = ? AND lesson = ?", student, lesson);
  }

  written(
    student: string,
    lesson: string,
    question: string,
    text: string,
  ): { points: number; comment: string } | undefined {
    const sql =
      "SELECT points, comment FROM written_marks WHERE student = ? AND lesson = ? AND question = ? AND print = ?";
    return this.room.store.get(sql, student, lesson, question, digest(text));
  }

  /** One lesson or the whole course, with the written questions that carry points after each lesson's checks. */
  assignment(only?: Lesson): Assignment & { lessons: Lesson[] } {
    const { course } = this.room;
    const lessons = (only ? [only] : course.lessons).map((lesson): Lesson => {
      const prefix = `${lesson.slug}/`;
      const written = writtenQuestionsOf(lesson)
        .filter(({ points }) => points > 0)
        .map(({ id, prompt, points }) => ({ id: prefix + id, title: prompt, points, hidden: false, catches: [] }));
      const checks = [...lesson.outline.checks, ...written].map((check) =>
        only ? { ...check, id: check.id.slice(prefix.length) } : check,
      );
      return { ...lesson, outline: { ...lesson.outline, checks } };
    });
    return { ...course, title: only?.outline.title ?? course.title, wholeCourse: !only, lessons };
  }

  submission(student: Student, assignment: Assignment & { lessons: Lesson[] }): Submission {
    const lessons: Lesson[] = assignment.lessons;
    const judged = lessons.map((lesson) => this.judge(student.id, lesson));
    const identity: Identity = {
      student: student.name,
      entry: student.reference ?? student.name,
      account: student.account ? (JSON.parse(student.account) as Identity["account"]) : undefined,
      late: judged.some(({ isLate }) => isLate) || undefined,
    };
    const [works, attempts] = [judged.map(({ work }) => work), judged.map(({ attempt }) => attempt)];
    return submissionOf(identity, assignment, works, attempts);
  }

  /** All that a student may know of a mark. Hidden checks are one sum, with no title or message of their own. */
  released(student: Student, lesson: Lesson): ReleasedMark | undefined {
    if (!this.rules(lesson.slug).released) return undefined;
    const { score, maxScore, checks, lessons } = this.submission(student, this.assignment(lesson));
    if (score === null) return undefined;
    const judged = checks.filter(({ outcome }) => outcome === "passed" || outcome === "failed");
    const parts = judged
      .filter(({ hidden }) => !hidden)
      .map((check) => ({
        title: check.title,
        earned: pointsEarned(check),
        points: check.points,
        message: check.message,
      }));
    const hidden = judged.filter((check) => check.hidden);
    if (hidden.length > 0) {
      const [earned, points] = [sum(hidden.map(pointsEarned)), sum(hidden.map((check) => check.points))];
      parts.push({ title: "Hidden checks and exam questions", earned, points, message: "" });
    }
    return { score, maxScore, parts, notes: lessons[0]!.notes };
  }

  private judge(student: string, lesson: Lesson): Judged {
    const handIn = this.room.handIns.counting(student, lesson.slug);
    const judged: Judged = handIn
      ? this.judgeHandIn(handIn, lesson)
      : { work: { kind: "missing", status: "not handed in" } };
    const override = this.override(student, lesson.slug);
    if (!override) return judged;

    const work = handIn?.work.kind === "handed-in" ? handIn.work : { language: LANGUAGES[0], files: {}, answers: {} };
    const checks = (judged.attempt ?? handIn?.attempt)?.verdict?.checks ?? [];
    return {
      work: { ...work, kind: "handed-in", notes: [`The instructor set this mark: ${override.reason}`] },
      attempt: { verdict: { checks, score: override.score, maxScore: 0 } },
      isLate: judged.isLate,
    };
  }

  private judgeHandIn({ student, work, attempt, at, origin }: HandIn, lesson: Lesson): Judged {
    const { due, percentPerDay } = this.rulesFor(student, lesson.slug);
    const daysLate = origin === "page" && due !== null ? Math.max(0, Math.ceil((at - due) / DAY_MS)) : 0;
    const isLate = daysLate > 0 || origin === "late-import";
    if (work.kind !== "handed-in") return { work, isLate };
    if (!attempt) return { work: { kind: "ungradable", status: "waiting to be graded" }, isLate };
    const { verdict } = attempt;
    if (!verdict || verdict.score === null) return { work, attempt, isLate };

    const notes = [...work.notes];
    const written: CheckResult[] = [];
    for (const { id, prompt, points } of writtenQuestionsOf(lesson)) {
      const text = writtenText(work.answers, id);
      const mark = text === "" ? { points: 0, comment: "Not answered." } : this.written(student, lesson.slug, id, text);
      if (points === 0) {
        if (text !== "" && mark?.comment) notes.push(`On “${prompt}”: ${mark.comment}`);
        continue;
      }
      if (!mark) return { work: { kind: "ungradable", status: "a written answer is not marked yet" }, isLate };
      const result =
        mark.points >= points
          ? ({ outcome: "passed" } as const)
          : ({ outcome: "failed", earned: mark.points } as const);
      written.push({ id, title: prompt, points, hidden: false, message: mark.comment, ...result });
    }

    const earned = sum([verdict.score, ...written.map(pointsEarned)]);
    const percent = Math.min(100, sum([daysLate * percentPerDay]));
    if (daysLate > 0)
      notes.push(
        `${count(daysLate, "day")} late${percent > 0 ? `: ${percent}% off the ${count(earned, "point")} earned` : ""}.`,
      );
    const checks = [...verdict.checks, ...written];
    const score = (earned * (100 - percent)) / 100;
    return { work: { ...work, notes }, attempt: { ...attempt, verdict: { ...verdict, checks, score } }, isLate };
  }
}
