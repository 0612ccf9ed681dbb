import { distance } from "fastest-levenshtein";
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import type { FullLesson, Mistake } from "../../sandbox/lesson/compiled";
import type { Files } from "../../sandbox/lesson/files";
import { languageOfFile, LANGUAGES, programFileNames, type Language } from "../../sandbox/languages/languages";
import { mistakeSchema } from "../../sandbox/lesson/schemas";
import { isIgnoredPath, isWithin, readFolder } from "../read-folder";
import { UserError } from "../user-error";
import type { Course } from "./config";
import type { LessonSource } from "./front-matter";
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

function readMistakes(course: Course, dir: string, language: Language): Mistake[] {
  return namesIn(dir).map((name) => {
    const file = path.join(dir, name, MISTAKE_FILE);
    if (!existsSync(file)) {
      const cause = `a mistake is a folder with the wrong file and ${MISTAKE_FILE}, which says \`check: <id>\``;
      fail(path.join(dir, name), 1, cause);
    }
    const { check } = readYaml(file, mistakeSchema).value;
    const { [MISTAKE_FILE]: _, ...files } = readPart(course, path.join(dir, name), "authors");
    if (Object.keys(files).length === 0) fail(file, 1, "put the wrong file beside this");
    return { name, language, check, files };
  });
}

/** Undoes what Windows does to a name unseen: it ignores case, and hides the `.txt` that Notepad adds. */
function plainName(name: string): string {
  return name.toLowerCase().replace(/(?<=\.\w+)\.txt$/, "");
}

/** A misspelt part would otherwise be left out in silence. */
function checkLayout(dir: string): void {
  const languageFolders = LANGUAGES.map((language) => `${language}/`).join(" or ");
  for (const name of namesIn(dir)) {
    const meant = LESSON_PARTS.find((part) => part !== name && part === plainName(name));
    if (meant) fail(path.join(dir, name), 1, `rename this to ${meant}`);
    if (LANGUAGE_PARTS.includes(name) && statSync(path.join(dir, name)).isDirectory()) {
      fail(path.join(dir, name), 1, `move this into ${languageFolders}`);
    }
    if (
      !LESSON_PARTS.includes(name) &&
      ["starter", "solution"].some((part) => existsSync(path.join(dir, name, part)))
    ) {
      fail(path.join(dir, name), 1, `a language's folder is named ${languageFolders}`);
    }
    if (HIDDEN_CHECKS_MISNAMED.test(name) && !existsSync(path.join(dir, HIDDEN_CHECKS_FILE))) {
      fail(path.join(dir, name), 1, `rename this to ${HIDDEN_CHECKS_FILE}`);
    }
  }
  for (const language of LANGUAGES) {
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

export function readCode(course: Course, source: LessonSource): Pick<FullLesson, "code" | "mistakes"> {
  const { dir, file, frontMatter } = source;
  const { programs } = frontMatter.value;
  const { languages, publishSolutions } = course.config;
  checkLayout(dir);

  const shared = readPart(course, path.join(dir, "shared"), "students");
  const code: FullLesson["code"] = {};
  const mistakes: Mistake[] = [];
  for (const language of languages.filter((name) => existsSync(path.join(dir, name)))) {
    const starter = readPart(course, path.join(dir, language, "starter"), "students");
    const solution = readPart(course, path.join(dir, language, "solution"), publishSolutions ? "students" : "authors");
    for (const [index, { name }] of programs.entries()) {
      const fileNames = programFileNames(name, language);
      if (fileNames.some((fileName) => fileName in solution)) continue;
      fail(file, frontMatter.lineOf(["programs", index]), `${language}/solution/${fileNames[0]} is missing`);
    }
    code[language] = { starter: { ...shared, ...starter }, solution };
    const programFiles = programs
      .flatMap(({ name }) => programFileNames(name, language))
      .filter((name) => name in solution);
    refuseMisspeltProgram(path.join(dir, language, "starter"), starter, solution, programFiles);
    for (const mistake of readMistakes(course, path.join(dir, language, "mistakes"), language)) {
      refuseMisspeltProgram(
        path.join(dir, language, "mistakes", mistake.name),
        mistake.files,
        { ...starter, ...solution },
        programFiles,
      );
      mistakes.push(mistake);
    }
  }

  if (programs.length > 0 && Object.keys(code).length === 0) {
    const folders = languages.map((language) => `${language}/solution/`).join(" or ");
    fail(file, frontMatter.lineOf(["programs"]), `the lesson has programs, but no ${folders}`);
  }
  return { code, mistakes };
}
