import { distance } from "fastest-levenshtein";
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import type { FullLesson, Mistake, NativeCode } from "../../sandbox/lesson/compiled";
import type { Files } from "../../sandbox/lesson/files";
import { languageOfFile, LANGUAGES, programFileNames } from "../../sandbox/languages/languages";
import { nativeFileName } from "../../sandbox/languages/native";
import { mistakeSchema } from "../../sandbox/lesson/schemas";
import { isIgnoredPath, isWithin, readFolder } from "../read-folder";
import { UserError } from "../user-error";
import type { Course } from "./config";
import type { LessonSource } from "./front-matter";
import { knownNativeLanguages, nativeLanguagesIn } from "./native-languages";
import { fail } from "./problem";
import { HIDDEN_CHECKS_FILE, isHiddenName, secretIn } from "./secrets";
import { NOT_UTF8, readYaml } from "./source-file";

const MISTAKE_FILE = "mistake.yaml";
const LESSON_PARTS = [...LANGUAGES, "shared", "checks.ts", HIDDEN_CHECKS_FILE];
const HIDDEN_CHECKS_MISNAMED = /^(checks?[-_. ]?hidden|hidden[-_. ]?checks?)\.[jt]s(\.txt)?$/i;
const LANGUAGE_PARTS = ["starter", "solution", "mistakes"];

function namesIn(dir: string): string[] {
  if (!existsSync(dir)) return [];
  return readdirSync(dir).filter((name) => !name.startsWith(".") && !isIgnoredPath(name));
}

/** Lessons may share a file through a symbolic link, so long as that gives away no secret. */
function readPart(course: Course, dir: string, audience: "students" | "authors"): Files {
  if (!existsSync(dir)) return {};
  const mayFollow = (target: string): boolean =>
    isWithin(course.dir, target) && (audience === "authors" || !secretIn(course, target));
  if (audience === "students" && secretIn(course, dir)) fail(dir, 1, "this is a link to what students may not see");
  let files: Files;
  try {
    files = readFolder(dir, mayFollow);
  } catch (error) {
    if (error instanceof UserError) fail(dir, 1, error.message.replace(dir, "this folder"));
    throw error;
  }
  // The editor could not open it.
  const garbled = Object.keys(files).find((name) => languageOfFile(name) && typeof files[name] !== "string");
  if (garbled) fail(path.join(dir, garbled), 1, NOT_UTF8);
  const hidden = audience === "students" && Object.keys(files).find(isHiddenName);
  return hidden
    ? fail(path.join(dir, hidden), 1, "students get this folder, so a hidden file cannot lie in it")
    : files;
}

function readMistakes(course: Course, dir: string): NativeCode["mistakes"] {
  return namesIn(dir).map((name) => {
    const file = path.join(dir, name, MISTAKE_FILE);
    if (!existsSync(file)) {
      const cause = `a mistake is a folder with the wrong file and ${MISTAKE_FILE}, which says \`check: <id>\``;
      fail(path.join(dir, name), 1, cause);
    }
    const { check } = readYaml(file, mistakeSchema).value;
    const { [MISTAKE_FILE]: _, ...files } = readPart(course, path.join(dir, name), "authors");
    if (Object.keys(files).length === 0) fail(file, 1, "put the wrong file beside this");
    return { name, check, files };
  });
}

/** Undoes what Windows does to a name unseen: it ignores case, and hides the `.txt` that Notepad adds. */
function plainName(name: string): string {
  return name.toLowerCase().replace(/(?<=\.\w+)\.txt$/, "");
}

/** A misspelt part would otherwise be left out in silence. */
function checkLayout(dir: string, nativeIds: string[]): void {
  const parts = [...LESSON_PARTS, ...nativeIds];
  const languageFolders = LANGUAGES.map((language) => `${language}/`).join(" or ");
  for (const name of namesIn(dir)) {
    const meant = parts.find((part) => part !== name && part === plainName(name));
    if (meant) fail(path.join(dir, name), 1, `rename this to ${meant}`);
    if (LANGUAGE_PARTS.includes(name) && statSync(path.join(dir, name)).isDirectory()) {
      fail(path.join(dir, name), 1, `move this into ${languageFolders}`);
    }
    if (!parts.includes(name) && ["starter", "solution"].some((part) => existsSync(path.join(dir, name, part)))) {
      fail(
        path.join(dir, name),
        1,
        `a language's folder is named ${languageFolders}, or after a native language: ${nativeIds.join(", ")}`,
      );
    }
    if (HIDDEN_CHECKS_MISNAMED.test(name) && !existsSync(path.join(dir, HIDDEN_CHECKS_FILE))) {
      fail(path.join(dir, name), 1, `rename this to ${HIDDEN_CHECKS_FILE}`);
    }
  }
  for (const language of [...LANGUAGES, ...nativeIds]) {
    const stray = namesIn(path.join(dir, language)).find((name) => !LANGUAGE_PARTS.includes(name));
    if (stray) fail(path.join(dir, language, stray), 1, `${language}/ may hold only ${LANGUAGE_PARTS.join(", ")}`);
  }
}

/** No check would run `wrker.py`, so a starter would fail whatever a student wrote in it. */
function refuseMisspeltProgram(dir: string, files: Files, known: Files, programFiles: string[]): void {
  for (const name of Object.keys(files).filter((each) => !(each in known))) {
    const meant = programFiles.find(
      (program) => !(program in files) && distance(program.toLowerCase(), plainName(name)) <= 1,
    );
    if (meant && path.extname(meant) === path.extname(plainName(name)))
      fail(path.join(dir, name), 1, `rename this to ${meant}`);
  }
}

function readLanguage(
  course: Course,
  { dir, file, frontMatter }: LessonSource,
  language: string,
  fileNamesOf: (program: string) => string[],
): Omit<NativeCode, "language"> {
  const { programs } = frontMatter.value;
  const folder = (...names: string[]): string => path.join(dir, language, ...names);
  const shared = readPart(course, path.join(dir, "shared"), "students");
  const starter = readPart(course, folder("starter"), "students");
  const solution = readPart(course, folder("solution"), course.config.publishSolutions ? "students" : "authors");
  for (const [index, { name }] of programs.entries()) {
    const fileNames = fileNamesOf(name);
    if (fileNames.some((fileName) => fileName in solution)) continue;
    fail(file, frontMatter.lineOf(["programs", index]), `${language}/solution/${fileNames[0]} is missing`);
  }
  const programFiles = programs.flatMap(({ name }) => fileNamesOf(name)).filter((name) => name in solution);
  refuseMisspeltProgram(folder("starter"), starter, solution, programFiles);
  const mistakes = readMistakes(course, folder("mistakes"));
  for (const { name, files } of mistakes) {
    refuseMisspeltProgram(folder("mistakes", name), files, { ...starter, ...solution }, programFiles);
  }
  return { starter: { ...shared, ...starter }, solution, mistakes };
}

export function readCode(course: Course, source: LessonSource): Pick<FullLesson, "code" | "mistakes" | "nativeCode"> {
  const { dir, file, frontMatter } = source;
  const { languages } = course.config;
  checkLayout(
    dir,
    knownNativeLanguages(course).map(({ id }) => id),
  );

  const code: FullLesson["code"] = {};
  const mistakes: Mistake[] = [];
  for (const language of languages.filter((name) => existsSync(path.join(dir, name)))) {
    const { starter, solution, ...read } = readLanguage(course, source, language, (name) =>
      programFileNames(name, language),
    );
    code[language] = { starter, solution };
    mistakes.push(...read.mistakes.map((mistake) => ({ ...mistake, language })));
  }
  const nativeCode = nativeLanguagesIn(course, [dir]).map((language) => ({
    language,
    ...readLanguage(course, source, language.id, (name) => [nativeFileName(name, language)]),
  }));

  if (frontMatter.value.programs.length > 0 && Object.keys(code).length + nativeCode.length === 0) {
    const folders = languages.map((language) => `${language}/solution/`).join(" or ");
    fail(file, frontMatter.lineOf(["programs"]), `the lesson has programs, but no ${folders}`);
  }
  return { code, mistakes, ...(nativeCode.length > 0 && { nativeCode }) };
}
