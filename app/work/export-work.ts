import { LANGUAGES, type Language } from "../../sandbox/languages/languages";
import type { WorkFile } from "../../sandbox/lesson/work-file";
import { saveFile } from "./save-file";
import type { Work } from "./work";

type LessonWork = WorkFile["lessons"][string];

export function languagesWorkedIn(work: Work, slug: string): Language[] {
  return LANGUAGES.filter((language) => Object.keys(work.files(slug, language)).length > 0);
}

/** A glance at the other language must not change what is graded, so the best mark decides first. */
export function languageToGrade(work: Work, slug: string): Language {
  const best = work.bestMark(slug);
  return (best?.score ? best.language : undefined) ?? work.lessonLanguage(slug) ?? work.language;
}

function lessonWork(work: Work, slug: string, language: Language, languages: Language[]): LessonWork {
  const code = languages.map((each) => {
    const files = Object.entries(work.files(slug, each));
    return [
      each,
      Object.fromEntries(files.flatMap(([path, { content }]) => (content === null ? [] : [[path, content]]))),
    ];
  });
  return { language, code: Object.fromEntries(code) as LessonWork["code"], answers: work.answers(slug) };
}

function workFile({ course }: Work, lessons: [string, LessonWork][], student?: string): WorkFile {
  const { id, title } = course;
  return { format: "warren-work", version: 1, course: { id, title }, student, lessons: Object.fromEntries(lessons) };
}

/** Everything: both languages, the playground and the marks. */
export function exportedWork(work: Work): WorkFile {
  const lessons = work.slugs().map((slug): [string, LessonWork] => {
    const languages = languagesWorkedIn(work, slug);
    const deleted = languages.map((language) => {
      const files = Object.entries(work.files(slug, language));
      return [language, files.filter(([, file]) => file.content === null).map(([path]) => path)] as const;
    });
    const lesson = lessonWork(work, slug, languageToGrade(work, slug), languages);
    return [slug, { ...lesson, deleted: Object.fromEntries(deleted), best: work.bestMark(slug) }];
  });
  return workFile(work, lessons);
}

/** Only the lessons named, each in the language to grade. */
export function handedInWork(work: Work, student: string, languages: Record<string, Language>): WorkFile {
  const lessons = Object.entries(languages).map(([slug, language]): [string, LessonWork] => {
    const worked = languagesWorkedIn(work, slug).filter((each) => each === language);
    return [slug, lessonWork(work, slug, language, worked)];
  });
  return workFile(work, lessons, student);
}

export function workFileName({ course, student }: WorkFile): string {
  const name = [student, course.id].join(" ").trim();
  return `${name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.warren.json`;
}

export function saveWorkFile(file: WorkFile): void {
  saveFile(workFileName(file), JSON.stringify(file, null, 2), "application/json");
}
