// Between saved work and what a file holds of one lesson.

import { LANGUAGES, type Language } from "../../languages/languages";
import { languageForLesson } from "../compiled";
import { fingerprint } from "../contents";
import type { Files } from "../files";
import type { HandInFile, Version1File, WorkFile } from "../work-file";
import { languageToGrade, starterOf, workOn, type LessonWork, type WorkedLesson } from "./lesson-work";
import { derived } from "./merge";
import { unpack } from "./packed";
import { KEYS, savedAnswers, savedSlugs, type Entry, type SavedFile, type SavedWork } from "./saved";
import { UNDATED } from "./version-1";

type HandedInLesson = HandInFile["lessons"][string];

/** A student who has only answered questions hands in no code. */
export function handedInLesson(saved: SavedWork, lesson: WorkedLesson, chosen?: Language): HandedInLesson {
  const language = chosen ?? languageToGrade(saved, lesson);
  if (!language || !lesson.code[language]) {
    return { language: languageForLesson(lesson, LANGUAGES[0]), code: {}, answers: savedAnswers(saved, lesson.slug) };
  }
  const { files, answers } = workOn(saved, lesson, language);
  const prints = Object.entries(starterOf(lesson, language)).map(([path, content]) => [path, fingerprint(content)]);
  return {
    language,
    code: { [language]: files },
    answers,
    starter: Object.fromEntries(prints) as Record<string, string>,
  };
}

export function slugsIn(file: WorkFile): string[] {
  return "saved" in file ? savedSlugs(unpack(file.saved)) : Object.keys(file.lessons);
}

/** What a file gives a grader. Unless `isWhole`, its files still have to be laid over the starter. */
export function workIn(file: WorkFile, lesson: WorkedLesson): (LessonWork & { isWhole: boolean }) | undefined {
  if (!slugsIn(file).includes(lesson.slug)) return undefined;
  const { language, code, answers } =
    "saved" in file ? handedInLesson(unpack(file.saved), lesson) : file.lessons[lesson.slug]!;
  return { language, files: code[language] ?? {}, answers, isWhole: file.version > 1 && language in code };
}

type FiledLesson = HandedInLesson & Version1File["lessons"][string];

function filesToSave({ starter, deleted }: FiledLesson, language: Language, files: Files): [string, SavedFile][] {
  const prints = new Map(Object.entries(starter ?? {}));
  const missing = deleted?.[language] ?? [...prints.keys()].filter((path) => !Object.hasOwn(files, path));
  const all = [...missing.map((path) => [path, null] as const), ...Object.entries(files)];
  return all
    .filter(([path, content]) => content === null || prints.get(path) !== fingerprint(content))
    .map(([path, content]) => [path, { content, ...(prints.has(path) && { starter: prints.get(path) }) }]);
}

/** What a file gives an import. */
export function savedWorkIn(file: WorkFile): Map<string, Entry> {
  if ("saved" in file) return unpack(file.saved);
  const values = new Map<string, unknown>(file.student ? [["student", file.student]] : []);
  for (const [slug, lesson] of Object.entries<FiledLesson>(file.lessons)) {
    for (const [language, files] of Object.entries(lesson.code) as [Language, Files][]) {
      for (const [path, each] of filesToSave(lesson, language, files))
        values.set(KEYS.file(slug, language, path), each);
    }
    for (const [question, answer] of Object.entries(lesson.answers)) values.set(KEYS.answer(slug, question), answer);
    if (lesson.best) values.set(KEYS.bestMark(slug), lesson.best);
    if (lesson.language in lesson.code) values.set(KEYS.worked(slug), lesson.language).set("language", lesson.language);
  }
  return new Map([...values].map(([key, value]) => [key, derived(undefined, value, UNDATED)]));
}
