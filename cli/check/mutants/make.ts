import { languageOfFile, programFileNames, type Language } from "../../../sandbox/languages/languages";
import { syntaxOf } from "../../../sandbox/languages/syntax/syntaxes";
import { solvedFiles, type FullLesson } from "../../../sandbox/lesson/compiled";
import { applyEdits, Code, type Change } from "./code";
import { fixArguments, generalFaults } from "./general-faults";
import { limitQueues, messagingFaults } from "./messaging-faults";
import { rightVariants, type Project } from "./right-variants";
import { dropSettings } from "./settings-faults";

/** The solution, altered: a mutant or a right variant. */
export interface Answer {
  name: string;
  language: Language;
  /** Only the files that differ from the solution's. */
  changed: Record<string, string>;
}

export interface Answers {
  mutants: Answer[];
  variants: Answer[];
  /** The programs that no other file imports, so that a change to one matters only where it is run. */
  standalone: string[];
}

function textFilesOf(lesson: FullLesson, language: Language): Record<string, string> {
  const files = Object.entries(solvedFiles(lesson, language));
  return Object.fromEntries(files.flatMap(([file, text]) => (typeof text === "string" ? [[file, text]] : [])));
}

function changedBy({ edits }: Change, texts: Record<string, string>): Record<string, string> {
  const files = [...new Set(edits.map(({ file }) => file))];
  const editsOf = (file: string): Change["edits"] => edits.filter((edit) => edit.file === file);
  const results = files.map((file) => [file, applyEdits(texts[file]!, editsOf(file))] as const);
  return Object.fromEntries(results.filter(([file, text]) => text !== texts[file]));
}

/** Leaves out what changes nothing or is there already, and numbers those that would share a name. */
function distinct(answers: Answer[]): Answer[] {
  const seen = new Set([JSON.stringify({})]);
  const uses = new Map<string, number>();
  return answers.flatMap((answer) => {
    const key = JSON.stringify(answer.changed);
    if (seen.has(key)) return [];
    seen.add(key);
    const number = (uses.get(answer.name) ?? 0) + 1;
    uses.set(answer.name, number);
    return number > 1 ? { ...answer, name: `${answer.name} (${number})` } : answer;
  });
}

function isImported({ file }: Code, codes: Code[]): boolean {
  const stem = file.replace(/\.\w+$/, "");
  return codes.some((code) =>
    code.nodes.some(
      (node) =>
        code.is("import", node) &&
        code
          .textOf(node)
          .split(/[^\w-]+/)
          .includes(stem),
    ),
  );
}

function programOf(lesson: FullLesson, language: Language, file: string): string | undefined {
  return lesson.programs.find(({ name }) => programFileNames(name, language).includes(file))?.name;
}

/** A file that the solution leaves as the starter has it is given, so it gets no mutants of its own. */
function ownFilesOf(lesson: FullLesson, language: Language): string[] {
  const texts = textFilesOf(lesson, language);
  return Object.keys(texts)
    .filter((file) => texts[file] !== lesson.code[language]!.starter[file])
    .sort();
}

function projectOf(lesson: FullLesson, language: Language, texts: Record<string, string>): Project {
  const ownFiles = ownFilesOf(lesson, language);
  const all = Object.keys(texts)
    .sort()
    .filter((file) => languageOfFile(file) === language)
    .map((file) => new Code(file, texts[file]!, syntaxOf(language)));
  return {
    all,
    own: all.filter(({ file }) => ownFiles.includes(file)),
    programs: all.filter(({ file }) => programOf(lesson, language, file)),
  };
}

/** One answer that differs from the solution in all the ways that these variants do. */
export function combineVariants(lesson: FullLesson, language: Language, variants: Answer[]): Answer {
  const texts = textFilesOf(lesson, language);
  const changed: Record<string, string> = {};
  // The last first, so that renaming hides nothing from the others.
  for (const { name } of variants.toReversed()) {
    const sofar = { ...texts, ...changed };
    const change = rightVariants(projectOf(lesson, language, sofar)).find(({ what }) => what === name)!;
    Object.assign(changed, changedBy(change, sofar));
  }
  return { name: variants.map(({ name }) => name).join(" and "), language, changed };
}

export function makeAnswers(lesson: FullLesson, language: Language, examples: Map<string, string[][]>): Answers {
  const texts = textFilesOf(lesson, language);
  const ownFiles = ownFilesOf(lesson, language);
  const project = projectOf(lesson, language, texts);
  const { all } = project;
  const starterOf = (file: string): string => {
    const text = lesson.code[language]!.starter[file];
    return typeof text === "string" ? text : "";
  };

  const faults = [
    ...project.own.flatMap((code) => [
      ...generalFaults(code),
      ...fixArguments(code, examples.get(programOf(lesson, language, code.file) ?? "") ?? []),
      ...messagingFaults(code),
    ]),
    ...limitQueues(all).filter(({ edits }) => edits.some(({ file }) => ownFiles.includes(file))),
    ...ownFiles.flatMap((file) => dropSettings(file, texts[file]!, starterOf(file))),
  ];
  const answerOf = (name: string, change: Change): Answer => ({ name, language, changed: changedBy(change, texts) });
  return {
    mutants: distinct(faults.map((fault) => answerOf(`${fault.edits[0]?.file}: ${fault.what}`, fault))),
    variants: distinct(rightVariants(project).map((variant) => answerOf(variant.what, variant))),
    standalone: project.programs.filter((code) => !isImported(code, all)).map(({ file }) => file),
  };
}
