import { LANGUAGES, languageOfFile, type Language } from "../../languages/languages";
import type { Answers, PublicLesson } from "../compiled";
import { difference, fingerprint } from "../contents";
import type { Files } from "../files";
import {
  KEYS,
  savedAnswers,
  savedFiles,
  valueAt,
  type Mark,
  type SavedCheck,
  type SavedFile,
  type SavedFiles,
  type SavedWork,
} from "./saved";

/** A student's work on a lesson: what the editor shows, Check marks, Hand in writes, and the grader and its report read. */
export interface LessonWork {
  language: Language;
  /** The whole project. Nothing is added to it, so a file that the student deleted is missing. */
  files: Files;
  answers: Answers;
}

export type WorkedLesson = Pick<PublicLesson, "slug" | "code" | "programs" | "broker" | "checks" | "questions">;

export function starterOf({ code }: Pick<PublicLesson, "code">, language: Language): Files {
  return code[language]?.starter ?? {};
}

export function isUntouched({ content, starter }: SavedFile): boolean {
  return content !== null && starter !== undefined && starter === fingerprint(content);
}

/** A file that the student has not touched follows the starter when the lesson changes. One that they have is theirs. */
export function overStarter(saved: SavedFiles, starter: Files): Files {
  const files = new Map(Object.entries(starter));
  for (const [path, file] of Object.entries(saved)) {
    if (file.content === null) files.delete(path);
    else if (!files.has(path) || !isUntouched(file)) files.set(path, file.content);
  }
  return Object.fromEntries(files);
}

export function workOn(saved: SavedWork, lesson: WorkedLesson, language: Language): LessonWork {
  const files = overStarter(savedFiles(saved, lesson.slug, language), starterOf(lesson, language));
  return { language, files, answers: savedAnswers(saved, lesson.slug) };
}

/** Tells apart the states of all that decides a mark in the page, and of nothing else. */
export function markedPrint({ files, answers }: LessonWork, lesson: WorkedLesson): string {
  const marked = lesson.questions.flatMap((question) => {
    if (question.kind !== "choice" || question.points === 0 || !question.correct) return [];
    const answer = answers[question.id];
    return [[question.id, question.points, question.correct, Array.isArray(answer) ? answer.toSorted() : []]];
  });
  const paths = Object.keys(files).sort();
  const setting = [lesson.checks, lesson.broker, lesson.programs.map(({ name }) => name)];
  return fingerprint(JSON.stringify([paths.map((path) => [path, files[path]]), marked, setting]));
}

/** Tells whether work has changed since it was handed in. */
export function printOfWork({ language, files, answers }: LessonWork): string {
  const inOrder = (table: object): unknown[] => Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  return fingerprint(JSON.stringify([language, inOrder(files), inOrder(answers)]));
}

/** Version 1 printed only code and choices, so its mark holds only while the other files are the starter's. */
function version1Print({ language, files, answers }: LessonWork, lesson: WorkedLesson): string | undefined {
  if (!Object.keys(difference(starterOf(lesson, language), files)).every(languageOfFile)) return undefined;
  const code = Object.keys(files).filter(languageOfFile).sort();
  const choices = Object.entries(answers).filter(([, answer]) => Array.isArray(answer));
  return fingerprint(JSON.stringify([code.map((path) => [path, files[path]]), choices]));
}

export function lastCheck(saved: SavedWork, slug: string, language: Language): SavedCheck | undefined {
  return valueAt(saved, KEYS.check(slug, language));
}

/** The mark of the work as it is now. Undefined if it has changed since the last Check. */
export function presentMark(saved: SavedWork, lesson: WorkedLesson, language: Language): Mark | undefined {
  const check = lastCheck(saved, lesson.slug, language);
  const printOf = check?.results ? markedPrint : version1Print;
  return check && check.print === printOf(workOn(saved, lesson, language), lesson) ? check.mark : undefined;
}

function hasOwnCode(saved: SavedWork, slug: string, language: Language): boolean {
  return Object.values(savedFiles(saved, slug, language)).some((file) => !isUntouched(file) && file.machine !== "made");
}

/** Those in which the student has changed a file or pressed Check, and that the lesson is still set in. */
export function languagesWorkedIn(saved: SavedWork, { slug, code }: WorkedLesson): Language[] {
  const isSetIn = (language: Language): boolean => language in code || Object.keys(code).length === 0;
  return LANGUAGES.filter(isSetIn).filter(
    (language) =>
      hasOwnCode(saved, slug, language) ||
      lastCheck(saved, slug, language) ||
      valueAt(saved, KEYS.worked(slug)) === language,
  );
}

/** The language whose present code has the best mark. Undefined if the student has only answered questions. */
export function languageToGrade(saved: SavedWork, lesson: WorkedLesson): Language | undefined {
  const standings = languagesWorkedIn(saved, lesson).map((language) => ({
    language,
    own: hasOwnCode(saved, lesson.slug, language),
    present: presentMark(saved, lesson, language)?.score ?? 0,
    last: lastCheck(saved, lesson.slug, language)?.mark.score ?? 0,
    latest: valueAt(saved, KEYS.worked(lesson.slug)) === language,
  }));
  // A Check of another language's bare starter must not outrank good code that has only been edited since its own.
  const bestOwn = Math.max(0, ...standings.map(({ own, last }) => (own ? last : 0)));
  return standings
    .filter(({ own, present }) => own || present >= bestOwn)
    .sort((a, b) => b.present - a.present || +b.own - +a.own || b.last - a.last || +b.latest - +a.latest)[0]?.language;
}
