import type { Answers } from "../../sandbox/lesson/compiled";
import { LANGUAGES, type Language } from "../../sandbox/languages/languages";
import { workFileSchema, type WorkFile } from "../../sandbox/lesson/work-file";
import { fileNameProblem } from "./file-names";
import { answerKey, type SavedFile, type Work } from "./work";

const LARGEST_FILE_MB = 20;
const NOT_WORK = "This is not a file that Export or Hand in wrote. Choose one whose name ends in .warren.json.";

function parseJson(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "is cut short or damaged" : "is no longer UTF-8 text";
    throw new Error(`${NOT_WORK} If it does, the file ${cause}: export it again.`, { cause: error });
  }
}

/** Throws an error whose message is meant for the student. */
export async function readWorkFile(file: Blob): Promise<WorkFile> {
  if (file.size > LARGEST_FILE_MB * 1e6) throw new Error(`This file is over ${LARGEST_FILE_MB} MB. ${NOT_WORK}`);
  const json = parseJson(await file.arrayBuffer()) as { format?: unknown; version?: unknown } | null;
  if (json?.format !== "warren-work") throw new Error(NOT_WORK);
  if (json.version !== 1) throw new Error("Another version of Warren wrote this file. Reload the page, and try again.");
  const { data, error } = workFileSchema.safeParse(json);
  if (error) throw new Error(`This file is damaged at ${error.issues[0]!.path.join(" › ")}. Export it again.`);
  return data;
}

/** Text has no earlier versions, so two different written answers are both kept. */
function mergedAnswer(mine: Answers[string] | undefined, imported: Answers[string]): Answers[string] {
  if (typeof mine !== "string" || typeof imported !== "string" || imported.includes(mine)) return imported;
  return mine.includes(imported) ? mine : `${imported}\n\n${mine}`;
}

function projectsIn(file: WorkFile): { slug: string; language: Language; files: Record<string, SavedFile> }[] {
  return Object.entries(file.lessons).flatMap(([slug, lesson]) =>
    LANGUAGES.flatMap((language) => {
      const code = lesson.code[language];
      if (!code) return [];
      const deleted = (lesson.deleted?.[language] ?? []).map((path) => [path, null] as const);
      const entries = [...deleted, ...Object.entries(code)].map(([path, content]) => [path, { content }] as const);
      return [{ slug, language, files: Object.fromEntries(entries) }];
    }),
  );
}

/** Code that the import replaces stays as an earlier version. Throws, with nothing replaced, if it cannot. */
export function importWork(work: Work, file: WorkFile): void {
  if (file.course.id !== work.course.id) {
    throw new Error(`This file holds work for another course, “${file.course.title}”. Import it there.`);
  }
  const projects = projectsIn(file);
  const badSlug = Object.keys(file.lessons).find((slug) => slug.includes("/"));
  const badName = badSlug ?? projects.flatMap(({ files }) => Object.keys(files)).find((path) => fileNameProblem(path));
  if (badName !== undefined) throw new Error(`This file is damaged: “${badName}” is not a usable name.`);
  if (!projects.every(({ slug, language }) => work.keepVersion(slug, language, "Before an import"))) {
    throw new Error("The browser's storage has no room to keep your present code, so nothing was imported.");
  }

  for (const { slug, language, files } of projects) work.replaceFiles(slug, language, files);
  for (const [slug, lesson] of Object.entries(file.lessons)) {
    work.noteWork(slug, lesson.language);
    if (lesson.best) work.recordMark(slug, lesson.best);
    for (const [question, answer] of Object.entries(lesson.answers)) {
      const key = answerKey(slug, question);
      work.storage.set(key, mergedAnswer(work.storage.get(key), answer));
    }
  }
}
