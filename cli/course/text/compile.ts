import type { Root } from "mdast";
import type { FullLesson, Question } from "../../../sandbox/lesson/compiled";
import type { Problem } from "../../../sandbox/lesson/site";
import type { Course } from "../config";
import type { LessonSource } from "../front-matter";
import { CourseError, problemAt } from "../problem";
import { resolveComponents } from "./components";
import { resolveLinks, type LinkedFiles } from "./links";
import { parseText } from "./parse";
import { collectQuestions } from "./questions";
import type { Report } from "./tree";

export interface LessonText {
  tree: Root;
  questions: Question[];
  linkedFiles: LinkedFiles;
}

/** Finds every error in the text, but colours no code: a grader has no use for that. */
export function compileText(
  course: Course,
  source: LessonSource,
  { code, nativeCode = [] }: Pick<FullLesson, "code" | "nativeCode">,
): LessonText {
  const problems: Problem[] = [];
  const report: Report = (node, message) =>
    problems.push(problemAt(source.file, node.position?.start.line ?? 1, message));

  const tree = parseText(source, report);
  // An element with an error is left out of the tree, which would make the rest look wrong too.
  const questions = problems.length === 0 ? collectQuestions(tree, report) : [];
  resolveComponents(tree, { code, nativeCode, glossary: course.glossary, report });
  const linkedFiles = resolveLinks(tree, course, source, report);

  if (problems.length > 0) throw new CourseError(problems.sort((a, b) => a.line - b.line));
  return { tree, questions, linkedFiles };
}
