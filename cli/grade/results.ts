// What `--format json` prints, what `--merge` reads, and what every other format is made from.

import { z } from "zod";

export const GRADED = "graded";

const mark = { status: z.string(), score: z.number().nullable(), maxScore: z.number() };
const checkOutline = { id: z.string(), title: z.string(), points: z.number(), hidden: z.boolean() };

const lessonOutlineSchema = z.object({
  slug: z.string(),
  title: z.string(),
  /** `catches` names the lesson's mistakes that must fail the check. */
  checks: z.array(z.object({ ...checkOutline, catches: z.array(z.string()) })),
});

const checkMarkSchema = z.object({
  ...checkOutline,
  lesson: z.string(),
  passed: z.boolean(),
  outcome: z.enum(["passed", "failed", "not-gradable", "broken"]),
  /** Only on a failed check that gave part of its points. */
  earned: z.number().optional(),
  message: z.string(),
});

const lessonMarkSchema = z.object({
  slug: z.string(),
  ...mark,
  language: z.string().optional(),
  /** What the instructor should know, such as which file was taken for a program. */
  notes: z.array(z.string()),
  writtenAnswers: z.array(z.object({ id: z.string(), prompt: z.string(), text: z.string() })),
  /** Every question, with what was written or each choice that was made. The first release did not write it. */
  answers: z.array(z.object({ id: z.string(), prompt: z.string(), texts: z.array(z.string()) })).optional(),
});

const identitySchema = z.object({
  /** No two in a class are the same. */
  student: z.string(),
  /** Its name within the class's folder or zip. */
  entry: z.string(),
  /** Who this is in the system that the class was downloaded from. */
  account: z.object({ system: z.enum(["canvas", "moodle"]), name: z.string(), id: z.string() }).optional(),
  late: z.boolean().optional(),
});

const submissionSchema = identitySchema.extend({
  ...mark,
  /** The score of the run before, if it was another. */
  previousScore: z.number().nullable().optional(),
  checks: z.array(checkMarkSchema),
  lessons: z.array(lessonMarkSchema),
});

export const resultsSchema = z.object({
  format: z.literal("warren-results"),
  version: z.literal(1),
  course: z.string(),
  title: z.string(),
  seed: z.number(),
  /** Differs if the lessons or Warren do. */
  fingerprint: z.string(),
  shard: z.object({ index: z.number(), count: z.number(), classSize: z.number() }).optional(),
  lessons: z.array(lessonOutlineSchema),
  submissions: z.array(submissionSchema),
});

export type LessonOutline = z.infer<typeof lessonOutlineSchema>;
export type CheckMark = z.infer<typeof checkMarkSchema>;
export type LessonMark = z.infer<typeof lessonMarkSchema>;
export type Identity = z.infer<typeof identitySchema>;
export type Submission = z.infer<typeof submissionSchema>;
export type Results = z.infer<typeof resultsSchema>;

/** Rounded, since points may be fractions. */
export function sum(numbers: number[]): number {
  return Number(numbers.reduce((total, number) => total + number, 0).toFixed(6));
}

export function maxScoreOf(lessons: LessonOutline[]): number {
  return sum(lessons.flatMap(({ checks }) => checks.map(({ points }) => points)));
}

export function scoresOf(submissions: Submission[]): number[] {
  return submissions.flatMap(({ score }) => score ?? []);
}

const collator = new Intl.Collator("en", { numeric: true });

export function byStudent(a: Identity, b: Identity): number {
  return collator.compare(a.student, b.student) || (a.student < b.student ? -1 : 1);
}
