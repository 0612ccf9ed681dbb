// Finds a lesson's programs among a student's files, and lays the project out as the checks expect it.

import { distance } from "fastest-levenshtein";
import { posix } from "node:path";
import { decodeText } from "../../../sandbox/bytes/text";
import { descriptorOf } from "../../../sandbox/languages/languages";
import { bytesOf, type FileContent, type Files } from "../../../sandbox/lesson/files";
import { NATIVE_LANGUAGES, nativeFileName, runsInSandbox, type AnyLanguage } from "../../../sandbox/languages/native";
import { sameContent } from "../../../sandbox/lesson/contents";
import { nativeLanguagesOf, starterIn, type GradedLesson } from "../assignment";
import { pushTo } from "../groups";
import { folded, isProgramFile, listOf, plainName } from "./names";
import { Ungradable } from "./tree";

const IMPORT = /^[ \t]*(?:import|from|(?:require|include)\w*)\s.*|\b(?:require|import)\(.*|\bfrom ?["'].*/gm;

/** By path within the entry. */
export type LooseFiles = Map<string, FileContent>;

export interface Project {
  language: AnyLanguage;
  /** The student's own, without the starter's. */
  files: Files;
  notes: string[];
}

function allSame(paths: string[], files: LooseFiles): boolean {
  return paths.every((path) => sameContent(files.get(path), files.get(paths[0]!)));
}

const depthOf = (path: string): number => path.split("/").length;

/** By program, the files that are it, the plainest first. A program with none is left out. */
export function candidatesIn(files: LooseFiles, lesson: GradedLesson): Map<string, string[]> {
  const native = nativeLanguagesOf([lesson]);
  const paths = [...files.keys()].sort((a, b) => depthOf(a) - depthOf(b) || a.length - b.length);
  const found = lesson.programs.map(
    ({ name }) => [name, paths.filter((path) => isProgramFile(path, name, native))] as const,
  );
  return new Map(found.filter(([, candidates]) => candidates.length > 0));
}

function languageOf(paths: string[], lesson: GradedLesson): AnyLanguage {
  const native = nativeLanguagesOf([lesson]);
  const language = plainName(paths[0]!, native).language!;
  const other = paths.find((path) => plainName(path, native).language !== language);
  if (other) throw new Ungradable(`ambiguous: it has programs in both languages, ${paths[0]} and ${other}`);
  if (!starterIn(lesson, language))
    throw new Ungradable(`wrong language: ${paths[0]} is ${language}, and the lesson is not set in that`);
  return language;
}

function mentions(code: string, name: string): boolean {
  return new RegExp(`(?<![\\w-])${name.replaceAll(/[^\p{L}\p{N}_]/gu, ".")}(?![\\w-])`, "u").test(code);
}

function codeIn(files: Iterable<[string, FileContent]>): string {
  return [...files]
    .flatMap(([path, text]) => (plainName(path).language && typeof text === "string" ? text : []))
    .join("\n");
}

/** To call `my_worker.py` missing would cost marks for a name, and to run it would be a guess. */
function refuseNearMiss(program: string, files: LooseFiles, known: string[]): void {
  const wanted = folded(program);
  const near = [...files.keys()].find((path) => {
    const name = posix.basename(path);
    const stem = folded(name.split(".")[0]!);
    if (known.includes(path) || known.includes(name) || /^test|test$/.test(stem)) return false;
    if (!plainName(path).language) return stem === wanted && !/\.(log|out|md|json|ya?ml|csv|png|jpe?g)$/i.test(name);
    return stem.includes(wanted) || distance(stem, wanted) <= Math.floor(wanted.length / 3);
  });
  if (near) throw new Ungradable(`misnamed: it has no program named ${program}. If ${near} is that, rename it`);
}

/** For files that are surely meant for the lesson, though none is named as a program: `main.py` is still work. */
export function refuseUnnamedCode(files: LooseFiles, { programs, code, nativeCode = [] }: GradedLesson): void {
  const given = [...Object.values(code), ...nativeCode].flatMap(({ starter }) =>
    Object.keys(starter).map((path) => posix.basename(path)),
  );
  for (const { name } of programs) refuseNearMiss(name, files, given);
  const unnamed = [...files.keys()].filter((path) => plainName(path).language && !given.includes(posix.basename(path)));
  if (programs.length === 0 || unnamed.length === 0) return;
  const wanted = listOf(
    programs.map(({ name }) => name),
    "disjunction",
  );
  throw new Ungradable(
    `misnamed: it has no program named ${wanted}. If ${listOf(unnamed, "disjunction")} is that, rename it`,
  );
}

/** The folders of the programs become one. Their neighbours stay within reach, as `../lib/` is from `src/`. */
function gather(files: LooseFiles, folders: string[]): LooseFiles {
  const project: LooseFiles = new Map();
  const around: LooseFiles = new Map();
  for (const folder of new Set(folders)) {
    for (const [path, content] of files) {
      const name = posix.relative(`/${folder}`, `/${path}`);
      if (!name.startsWith("../")) {
        const clashes = project.has(name) && !sameContent(project.get(name), content) && plainName(name).language;
        if (clashes) throw new Ungradable(`ambiguous: its programs lie in several folders, each with its own ${name}`);
        project.set(name, content);
      } else if (!name.startsWith("../../")) {
        around.set(name, content);
        // `node src/worker.js` is run from the folder above, and reads that folder's data.
        if (depthOf(name) === 2 && !plainName(name).language) around.set(posix.basename(name), content);
      }
    }
  }
  return new Map([...around, ...project]);
}

/** The name by which the code asks for a file, if that is not the name that the file has now. */
function nameAskedFor(path: string, code: string, imports: string): string | undefined {
  const { stem, extension, language } = plainName(path);
  // A class is named wherever it is used, with no import.
  const namesClass = NATIVE_LANGUAGES.some(({ id, fileNames }) => id === language && fileNames);
  const isAskedFor = (name: string): boolean =>
    language ? mentions(namesClass ? code : imports, name) : mentions(code, name + extension);
  const present = posix.parse(path);
  const others = [stem, stem.toLowerCase()].filter((name) => name !== "" && name + extension !== present.base);
  if (others.length === 0 || (present.ext === extension && isAskedFor(present.name))) return undefined;
  const meant = others.find(isAskedFor);
  return meant && posix.join(present.dir, meant + extension);
}

/** Canvas renames a resubmitted `helpers.py` to `helpers-1.py`, which the programs still import by its old name. */
function restoreHelpers(project: LooseFiles, programs: Set<string>, starter: Files, notes: string[]): void {
  const code = codeIn([...project, ...Object.entries(starter)]);
  const imports = code.match(IMPORT)?.join("\n") ?? "";
  const renamed = new Map<string, string[]>();
  for (const path of project.keys()) {
    const name = programs.has(path) ? undefined : nameAskedFor(path, code, imports);
    if (name && !programs.has(name)) pushTo(renamed, name, path);
  }
  for (const [name, copies] of renamed) {
    const rivals = project.has(name) ? [name, ...copies] : copies;
    if (!allSame(rivals, project)) throw new Ungradable(`ambiguous: ${listOf(rivals)} could each be ${name}`);
    if (!project.has(name)) notes.push(`${copies[0]} was read as ${name}.`);
    project.set(name, project.get(rivals[0]!)!);
  }
}

function isSource(path: string, content: FileContent): boolean {
  if (typeof content === "string") return true;
  const text = decodeText(bytesOf(content));
  const { language } = plainName(path);
  return (
    !text.includes("\0") &&
    (!language || (runsInSandbox(language) && descriptorOf(language).acceptsOtherEncoding(text)))
  );
}

/** Nothing, if none of the lesson's programs is there. */
export function projectIn(files: LooseFiles, lesson: GradedLesson): Project | undefined {
  const candidates = candidatesIn(files, lesson);
  if (candidates.size === 0) return undefined;
  const allCandidates = [...candidates.values()].flat();
  const language = languageOf(allCandidates, lesson);
  const starter = starterIn(lesson, language)!;
  const native = lesson.nativeCode?.find((each) => each.language.id === language)?.language;

  for (const { name } of lesson.programs) {
    const paths = candidates.get(name);
    if (!paths) refuseNearMiss(name, files, [...allCandidates, ...Object.keys(starter)]);
    else if (!allSame(paths, files))
      throw new Ungradable(`ambiguous: ${listOf(paths)} could each be the program ${name}`);
    else if (!isSource(paths[0]!, files.get(paths[0]!)!))
      throw new Ungradable(`unreadable: ${paths[0]} is not UTF-8 text`);
  }

  const chosen = [...candidates].map(([name, [path]]) => ({
    path: path!,
    name: native ? nativeFileName(name, native) : name + plainName(path!).extension,
  }));
  const project = gather(
    files,
    chosen.map(({ path }) => posix.dirname(path)),
  );
  // A compiler finds a source wherever it lies, as in a package far from the program's.
  const placed = new Set(project.values());
  for (const [path, content] of native ? files : []) {
    if (path.endsWith(native!.extension) && !placed.has(content)) project.set(`.elsewhere/${path}`, content);
  }
  const notes: string[] = [];
  const programFiles = new Set(chosen.map(({ name }) => name));
  for (const { path, name } of chosen) {
    project.set(name, files.get(path)!);
    if (posix.basename(path) !== name) notes.push(`${path} was read as ${name}.`);
    if (files.get(path) === "") notes.push(`${path} is empty.`);
  }
  restoreHelpers(project, programFiles, starter, notes);
  return { language, files: Object.fromEntries(project), notes };
}
