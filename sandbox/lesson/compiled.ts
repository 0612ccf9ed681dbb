import type { ReleaseName } from "../events/broker-events";
import type { BrokerSetup } from "./broker-setup";
import type { Files } from "./files";
import { LANGUAGES, type Language } from "../languages/languages";
import type { NativeLanguage } from "../languages/native";
import type { Package } from "../packages/package";

/** A program that the student must hand in, named by role: `worker` is `worker.py`, `worker.js` or `worker.ts`. */
export interface Program {
  name: string;
  /** What Run puts after the file's name, as shell text. */
  args: string;
}

export interface ChoiceQuestion {
  kind: "choice";
  id: string;
  /** The question as plain text, for reports. */
  prompt: string;
  points: number;
  multiple: boolean;
  choices: { id: string; text: string }[];
  /** Ids of the right choices. Absent for an exam question, whose key is among the hidden checks. */
  correct?: string[];
}

export interface WrittenQuestion {
  kind: "written";
  id: string;
  prompt: string;
  /** Given by hand, under `warren class`. */
  points?: number;
  /** Of a question with points, for whoever marks it. A site never holds it. */
  modelAnswer?: string;
}

export type Question = ChoiceQuestion | WrittenQuestion;

/** By question id: the chosen ids, or the written text. */
export type Answers = Record<string, string[] | string>;

export interface LessonOutline {
  slug: string;
  title: string;
  summary: string;
  minutes: number;
}

export interface ListedLesson extends LessonOutline {
  /** Slugs of the earlier lessons that it builds on. */
  needs?: string[];
}

/** A short way through a course. */
export interface CoursePath {
  title: string;
  description?: string;
  /** Slugs. */
  lessons: string[];
}

export interface CourseOutline {
  /** With the site's base path, keeps two courses' saved work apart. */
  id: string;
  title: string;
  description: string;
  languages: Language[];
  /** Those that run on the student's own computer, and that some lesson is set in. */
  nativeLanguages?: NativeLanguage[];
  /** Absent for the default release. */
  rabbitmq?: ReleaseName;
  chapters: { title: string; description?: string; lessons: ListedLesson[] }[];
  paths?: CoursePath[];
}

/** A lesson as a built site holds it. */
export interface PublicLesson extends LessonOutline {
  programs: Program[];
  broker: BrokerSetup;
  runtime: "built-in" | "webcontainer";
  /** What its machine has besides the built-in packages. A site leaves this out where it is just the course's list. */
  packages?: Package[];
  /** Empty for a lesson that is graded by questions alone. A solution lies over its starter. */
  code: Partial<Record<Language, { starter: Files; solution?: Files }>>;
  /** Those in which it can be done on the student's own computer. */
  nativeLanguages?: NativeLanguage[];
  /** `checks.ts` as one CommonJS module that requires only `warren-lab/checks`, with an inline source map. */
  checks?: string;
  questions: Question[];
}

/** Lies over the solution, so it holds only the file that is wrong. */
export interface Mistake {
  name: string;
  language: Language;
  /** The id of the check that must fail. */
  check: string;
  files: Files;
}

export interface NativeCode {
  language: NativeLanguage;
  starter: Files;
  solution: Files;
  mistakes: Omit<Mistake, "language">[];
}

/** A lesson as its author and the grader see it: solutions are always there. */
export interface FullLesson extends PublicLesson {
  hiddenChecks?: string;
  mistakes: Mistake[];
  nativeCode?: NativeCode[];
}

/** The whole project once it is solved, or once a mistake is made in that. */
export function solvedFiles({ code }: PublicLesson, language: Language, mistake?: Mistake): Files {
  return { ...code[language]?.starter, ...code[language]?.solution, ...mistake?.files };
}

/** The student's language, unless the lesson has code only in the other. */
export function languageForLesson({ code }: Pick<PublicLesson, "code">, chosen: Language): Language {
  return [chosen, ...LANGUAGES].find((language) => code[language]) ?? chosen;
}
