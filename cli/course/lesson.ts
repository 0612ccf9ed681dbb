import path from "node:path";
import { withExamples } from "../../sandbox/grader/load-checks";
import { withRelease } from "../../sandbox/lesson/broker-setup";
import type { FullLesson, PublicLesson } from "../../sandbox/lesson/compiled";
import type { Package } from "../../sandbox/packages/package";
import { lessonPackages } from "../packages/course-packages";
import { compileHiddenChecks, compilePublicChecks } from "./checks";
import { readCode } from "./code";
import type { Course } from "./config";
import { readLessonSource } from "./front-matter";
import { fail, gather } from "./problem";
import { HIDDEN_CHECKS_FILE } from "./secrets";
import { compileText, type LessonText } from "./text/compile";
import { verifyChecks } from "./verify-checks";

export interface CompiledLesson {
  lesson: FullLesson;
  text: LessonText;
  /** Those of its packages that the lesson itself names, with what they need. */
  namedPackages: Package[];
}

export async function compileLesson(course: Course, slug: string): Promise<CompiledLesson> {
  const source = readLessonSource(course, slug);
  const { dir, file, frontMatter } = source;
  const wording = [...frontMatter.value.programs.map(({ args }) => args), source.body].join("\n");
  const addExamples = (module?: string): string | undefined => module && withExamples(module, wording);
  // The checks come first because esbuild works on them in a process of its own meanwhile.
  const [checks, hiddenChecks, packages, { text, ...written }] = await gather([
    () => compilePublicChecks(course, dir).then(addExamples),
    () => compileHiddenChecks(dir, HIDDEN_CHECKS_FILE).then(addExamples),
    () => lessonPackages(course, source),
    () => {
      const files = readCode(course, source);
      return { ...files, text: compileText(course, source, files) };
    },
  ]);

  const { questions } = text;
  if (frontMatter.value.programs.length > 0 && !checks && !hiddenChecks) {
    fail(
      file,
      frontMatter.lineOf(["programs"]),
      `the lesson has programs, but ${path.join(slug, "checks.ts")} is missing`,
    );
  }
  const lesson = {
    slug,
    ...frontMatter.value,
    broker: withRelease(frontMatter.value.broker, course.config.rabbitmq),
    packages: packages.all,
    ...written,
    checks,
    hiddenChecks,
    questions,
  };
  verifyChecks(dir, lesson);
  return { lesson, text, namedPackages: packages.named };
}

/** Names each field that may be published, so that a new field is secret until it is named here. */
export function publicPartOf(lesson: FullLesson, publishSolutions: boolean): PublicLesson {
  const { slug, title, summary, minutes, programs, broker, runtime, packages, checks } = lesson;
  const questions = lesson.questions.map((each) =>
    each.kind === "written" && each.modelAnswer ? { ...each, modelAnswer: undefined } : each,
  );
  const starters = Object.entries(lesson.code).map(([language, { starter }]) => [language, { starter }] as const);
  const code = publishSolutions ? lesson.code : Object.fromEntries(starters);
  const native = lesson.nativeCode && { nativeLanguages: lesson.nativeCode.map(({ language }) => language) };
  return { slug, title, summary, minutes, programs, broker, runtime, packages, checks, questions, code, ...native };
}
