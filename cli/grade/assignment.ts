import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import manifest from "../../package.json";
import { loadChecks } from "../../sandbox/grader/load-checks";
import type { FullLesson, NativeCode, PublicLesson } from "../../sandbox/lesson/compiled";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { NATIVE_LANGUAGES, runsInSandbox, type AnyLanguage, type NativeLanguage } from "../../sandbox/languages/native";
import type { Files } from "../../sandbox/lesson/files";
import { UserError } from "../user-error";
import type { LessonOutline } from "./results";

export interface GradedLesson extends Pick<
  PublicLesson,
  "programs" | "broker" | "packages" | "checks" | "questions" | "code"
> {
  hiddenChecks?: string;
  nativeCode?: Pick<NativeCode, "language" | "starter">[];
  outline: LessonOutline;
}

/** What a class is graded on. It is plain data, and holds no solution. */
export interface Assignment {
  /** The version of Warren that compiled it. */
  warren: string;
  courseId: string;
  title: string;
  /** Every lesson of the course, graded or not. */
  slugs: string[];
  wholeCourse: boolean;
  lessons: GradedLesson[];
}

/** Also those that no lesson is set in, so that such an entry is told apart from a misnamed one. */
export function nativeLanguagesOf(lessons: GradedLesson[]): NativeLanguage[] {
  return [...lessons.flatMap(({ nativeCode = [] }) => nativeCode.map(({ language }) => language)), ...NATIVE_LANGUAGES];
}

/** Nothing, if the lesson is not set in that language. */
export function starterIn({ code, nativeCode }: GradedLesson, id: AnyLanguage): Files | undefined {
  return (runsInSandbox(id) ? code[id] : nativeCode?.find(({ language }) => language.id === id))?.starter;
}

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

function checksOf(lesson: FullLesson): Omit<LessonOutline["checks"][number], "catches">[] {
  const { checks } = loadChecks(lesson);
  const questions = lesson.questions
    .filter((question) => question.kind === "choice")
    .filter(({ points }) => points > 0);
  return [
    ...checks.map(({ id, title, points, hidden }) => ({ id, title, points, hidden })),
    ...questions.map(({ id, prompt, points, correct }) => ({ id, title: prompt, points, hidden: !correct })),
  ];
}

function outlineOf(lesson: FullLesson, wholeCourse: boolean): LessonOutline {
  const { slug, title, mistakes } = lesson;
  const checks = checksOf(lesson).map((check) => ({
    ...check,
    id: wholeCourse ? `${slug}/${check.id}` : check.id,
    catches: [...new Set(mistakes.filter((mistake) => mistake.check === check.id).map(({ name }) => name))],
  }));
  return { slug, title, checks };
}

function gradedLesson(lesson: FullLesson, wholeCourse: boolean): GradedLesson {
  const { programs, broker, packages, checks, hiddenChecks, questions } = lesson;
  const code: GradedLesson["code"] = {};
  for (const language of LANGUAGES) {
    if (lesson.code[language]) code[language] = { starter: lesson.code[language].starter };
  }
  const nativeCode = lesson.nativeCode?.map(({ language, starter }) => ({ language, starter }));
  const outline = outlineOf(lesson, wholeCourse);
  return { programs, broker, packages, checks, hiddenChecks, questions, code, nativeCode, outline };
}

export interface LoadedAssignment {
  assignment: Assignment;
  /** Its lessons whole, with their solutions and mistakes. An autograder carries none. */
  sources: FullLesson[];
}

export async function loadAssignment(courseArgument?: string, slug?: string): Promise<LoadedAssignment> {
  // Imported late, so that an autograder needs none of the compiler's libraries.
  const { loadCourse, loadLesson, openCourse, resolveCourseDir } = await import("../course/course");
  const course = openCourse(resolveCourseDir(courseArgument));
  const wholeCourse = slug === undefined;
  const lessons = wholeCourse ? (await loadCourse(course.dir)).lessons : [await loadLesson(course, slug)];
  const assignment = {
    warren: manifest.version,
    courseId: course.config.id,
    title: wholeCourse ? course.config.title : lessons[0]!.title,
    slugs: course.slugs,
    wholeCourse,
    lessons: lessons.map((lesson) => gradedLesson(lesson, wholeCourse)),
  };
  return { assignment, sources: lessons };
}

/** Reads the assignment that an autograder zip carries. */
export function readAssignment(file: string): LoadedAssignment {
  const assignment = JSON.parse(readFileSync(file, "utf8")) as Assignment;
  if (assignment.warren === manifest.version) return { assignment, sources: [] };
  throw new UserError(`another version of Warren wrote ${file}. Write the autograder again.`);
}
