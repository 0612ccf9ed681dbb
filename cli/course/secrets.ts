import { realpathSync } from "node:fs";
import path from "node:path";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { LESSON_FILE, type Course } from "./config";
import { knownNativeLanguages } from "./native-languages";

export const HIDDEN_CHECKS_FILE = "checks.hidden.ts";

export function isHiddenName(name: string): boolean {
  return /\.hidden\./i.test(name);
}

/** Why a file that exists, in any lesson, must not enter a site; undefined if it may. */
export function secretIn(course: Course, file: string): string | undefined {
  const names = realpathSync(file).toLowerCase().split(path.sep);
  const languages = [...LANGUAGES, ...knownNativeLanguages(course).map(({ id }) => id)];
  const liesIn = (folder: string): boolean =>
    names.some((name, index) => name === folder && languages.some((language) => language === names[index - 1]));

  if (isHiddenName(names.at(-1)!)) return "it is hidden";
  if (names.at(-1) === LESSON_FILE) return "it is a lesson's source";
  if (liesIn("mistakes")) return "it is part of a mistake";
  if (liesIn("solution") && !course.config.publishSolutions) return "it is part of an unpublished solution";
  return undefined;
}
