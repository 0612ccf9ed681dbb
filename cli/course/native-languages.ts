import { existsSync } from "node:fs";
import path from "node:path";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { NATIVE_LANGUAGES, type NativeLanguage } from "../../sandbox/languages/native";
import type { Course } from "./config";

/** Every one that a lesson of the course may have a folder for. */
export function knownNativeLanguages({ config }: Course): NativeLanguage[] {
  const own = config.ownLanguages.map(({ build, run, env, reads, ...rest }) => ({
    ...rest,
    recipe: { build, run, env, reads },
  }));
  return [...NATIVE_LANGUAGES, ...own];
}

/** Those on offer that some lesson in `dirs` is set in. A course that limits its languages gets none unasked. */
export function nativeLanguagesIn(course: Course, dirs: string[]): NativeLanguage[] {
  const { native, languages } = course.config;
  const isOffered = ({ id, recipe }: NativeLanguage): boolean =>
    recipe !== undefined || (native?.includes(id) ?? LANGUAGES.every((each) => languages.includes(each)));
  return knownNativeLanguages(course)
    .filter(isOffered)
    .filter(({ id }) => dirs.some((dir) => isSetIn(dir, id)));
}

/** Whether a lesson has code in a language, be that on offer or not. */
export function isSetIn(dir: string, id: string): boolean {
  return /^[\w-]+$/.test(id) && ["starter", "solution"].some((part) => existsSync(path.join(dir, id, part)));
}
