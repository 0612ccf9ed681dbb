import { expect } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { solvedFiles } from "../../sandbox/lesson/compiled";
import { languageOfFile } from "../../sandbox/languages/languages";
import type { useSandbox } from "../support/sandbox";

export type Edit = [lesson: string, file: string, from: string | RegExp, to: string];

const course = openCourse(BUNDLED_COURSE_DIR);

/** The results of a bundled lesson's checks, once its solution is edited. Every edit must change something. */
export async function checkEdited(sandbox: ReturnType<typeof useSandbox>, edits: Edit[], only?: string[]) {
  const [slug, firstFile] = edits[0]!;
  const lesson = await loadLesson(course, slug);
  const language = languageOfFile(firstFile)!;
  const files = solvedFiles(lesson, language);
  for (const [, file, from, to] of edits) {
    const before = files[file] as string;
    files[file] = before.replace(from, to);
    expect(files[file]).not.toBe(before);
  }
  return (await sandbox.check({ lesson, language, files, answers: {}, seed: 7, only })).checks;
}

export function editsOf(lesson: string, file: string, replacements: Record<string, string>): Edit[] {
  return Object.entries(replacements).map(([from, to]) => [lesson, file, from, to]);
}
