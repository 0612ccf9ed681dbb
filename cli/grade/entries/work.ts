// Decides what a student handed in for each lesson: code and answers, nothing, or something that cannot be told.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { nameOfLanguage, runsInSandbox, type AnyLanguage } from "../../../sandbox/languages/native";
import { sameContent } from "../../../sandbox/lesson/contents";
import { machineFiles } from "../../../sandbox/lesson/machine-files";
import type { WorkFile } from "../../../sandbox/lesson/work-file";
import { slugsIn, workIn } from "../../../sandbox/lesson/work/handed-in";
import type { LessonWork } from "../../../sandbox/lesson/work/lesson-work";
import { fileContentOf } from "../../read-folder";
import { nativeLanguagesOf, starterIn, type Assignment, type GradedLesson } from "../assignment";
import { parseHandIn } from "./hand-in";
import { isProgramFile, lessonOfFolder, listOf, plainName } from "./names";
import { candidatesIn, projectIn, refuseUnnamedCode, type LooseFiles, type Project } from "./project";
import type { Entry } from "./roster";
import { Ungradable } from "./tree";
import { unpack, type Contents } from "./unpack";

export const NO_ANSWERS_NOTE = "Only a hand-in file holds answers, so the questions count as unanswered.";

export interface HandedIn extends Omit<LessonWork, "language"> {
  language: AnyLanguage;
  kind: "handed-in";
  notes: string[];
}

export type Work = HandedIn | { kind: "missing" | "ungradable"; status: string };

/** A `.py` file whose name says nothing, as `ana.py` does not, can only be the lesson's one program. */
function namedByRole(files: LooseFiles, lesson: GradedLesson, entry: Entry): LooseFiles {
  const [program, ...others] = lesson.programs;
  const [path, ...otherPaths] = files.keys();
  if (!program || !path || others.length + otherPaths.length > 0 || path !== entry.entry) return files;
  const { extension, language } = plainName(path);
  return language ? new Map([[program.name + extension, files.get(path)!]]) : files;
}

/** Loose files, and those of a version 1 hand-in, are only the student's part of the project. */
function overStarter(project: Project, answers: LessonWork["answers"], lesson: GradedLesson): HandedIn {
  const { language, files } = project;
  if (runsInSandbox(language)) {
    return { kind: "handed-in", ...project, files: machineFiles({ language, files }, lesson), answers };
  }
  const native = nativeLanguagesOf([lesson]);
  const own = new Set(Object.keys(files).map((path) => posix.basename(path)));
  const helpers = Object.entries(starterIn(lesson, language)!).filter(
    ([path]) =>
      !lesson.programs.some(({ name }) => isProgramFile(path, name, native)) &&
      !(plainName(path, native).language && own.has(path)),
  );
  return { kind: "handed-in", ...project, files: { ...Object.fromEntries(helpers), ...files }, answers };
}

class Submitted {
  private readonly handIns = new Map<string, WorkFile>();
  private readonly loose: LooseFiles = new Map();
  /** The loose files, by the lesson whose folder they lie in. */
  private readonly filed = new Map<string | undefined, LooseFiles>();

  constructor(
    private readonly entry: Entry,
    private readonly contents: Contents,
    private readonly assignment: Assignment,
  ) {
    for (const [path, bytes] of contents.files) {
      const handIn = parseHandIn(path, bytes);
      if (handIn) this.handIns.set(path, handIn);
      else this.loose.set(path, fileContentOf(bytes));
    }
    for (const [path, content] of this.loose) {
      const folders = posix.dirname(path).split("/");
      const slug = folders.map((name) => lessonOfFolder(name, assignment.slugs)).findLast(Boolean);
      this.filed.set(slug, (this.filed.get(slug) ?? new Map()).set(path, content) as LooseFiles);
    }
  }

  workFor(lesson: GradedLesson): Work {
    const files = this.filesFor(lesson);
    const project = projectIn(files, lesson);
    const handIn = this.handInFor(lesson, project);
    const work = handIn ?? (project && overStarter(project, {}, lesson));
    const notes = this.notesOnClosed(lesson, work);
    if (!work) {
      refuseUnnamedCode(files, lesson);
      return { kind: "missing", status: this.whyNothingFor(lesson) };
    }
    if (!handIn && lesson.questions.some((question) => question.kind === "choice" && question.points > 0)) {
      notes.push(NO_ANSWERS_NOTE);
    }
    return { ...work, notes: [...work.notes, ...notes] };
  }

  private filesFor(lesson: GradedLesson): LooseFiles {
    const own = this.filed.get(lesson.outline.slug) ?? [];
    const unfiled = this.filed.get(undefined) ?? (new Map() as LooseFiles);
    if (!this.assignment.wholeCourse) return namedByRole(new Map([...unfiled, ...own]), lesson, this.entry);
    return new Map([...(this.claimsUnfiled(lesson, unfiled) ? unfiled : []), ...own]);
  }

  /** Lessons may share a program's name. Files in no lesson's folder go to the lesson that they fit best. */
  private claimsUnfiled(lesson: GradedLesson, unfiled: LooseFiles): boolean {
    const fit = (each: GradedLesson): { paths: string[]; rank: number } => {
      const found = candidatesIn(unfiled, each);
      return { paths: [...found.values()].flat(), rank: found.size + found.size / (each.programs.length + 1) };
    };
    const mine = fit(lesson);
    if (mine.paths.length === 0) return false;
    const rivals = this.assignment.lessons
      .filter((other) => other !== lesson)
      .map((other) => ({ slug: other.outline.slug, ...fit(other) }))
      .filter(({ paths }) => mine.paths.every((path) => paths.includes(path)));
    if (rivals.some(({ rank }) => rank > mine.rank)) return false;
    const tie = rivals.find(({ rank }) => rank === mine.rank);
    if (!tie) return true;
    throw new Ungradable(`ambiguous: ${mine.paths[0]} may be for ${tie.slug}. Put it in a folder named for its lesson`);
  }

  private handInFor(lesson: GradedLesson, rival: Project | undefined): HandedIn | undefined {
    const found = [...this.handIns].flatMap(([path, file]) => {
      const work =
        file.course.id === this.assignment.courseId && workIn(file, { ...lesson, slug: lesson.outline.slug });
      return work ? { path, ...work } : [];
    });
    if (!found[0]) return undefined;
    const { path, isWhole, ...work } = found[0];
    if (found.some((other) => !isDeepStrictEqual({ ...other, path }, found[0]))) {
      throw new Ungradable(`ambiguous: the hand-in files ${listOf(found.map((other) => other.path))} differ`);
    }
    const programsIn = (files: Project["files"]): string[] =>
      Object.keys(files).filter((name) =>
        lesson.programs.some((program) => name === program.name + posix.extname(name)),
      );

    const hasProgram = programsIn(work.files).some((name) => plainName(name).language === work.language);
    if (!hasProgram && rival) return overStarter(rival, work.answers, lesson);
    if (rival && !runsInSandbox(rival.language)) {
      throw new Ungradable(`ambiguous: it has ${rival.language} programs, and other code in the hand-in file ${path}`);
    }
    const hasCode = hasProgram || isWhole;
    const differing =
      rival && programsIn(rival.files).find((name) => !sameContent(rival.files[name], work.files[name]));
    if (differing) throw new Ungradable(`ambiguous: ${differing} differs from the code in the hand-in file ${path}`);
    if (hasCode && !lesson.code[work.language]) {
      throw new Ungradable(`wrong language: the lesson is not set in ${work.language}`);
    }
    if (isWhole) return { kind: "handed-in", ...work, notes: [] };
    const counts = Object.entries(work.answers).some(
      ([id, answer]) =>
        answer.length > 0 &&
        (typeof answer === "string" ||
          lesson.questions.some((each) => each.id === id && each.kind === "choice" && each.points > 0)),
    );
    return hasCode || counts ? overStarter({ ...work, notes: [] }, work.answers, lesson) : undefined;
  }

  /** What could not be opened might be the work itself, unless the work is whole without it. */
  private notesOnClosed(lesson: GradedLesson, work: HandedIn | undefined): string[] {
    const paths = Object.keys(work?.files ?? {});
    const isWhole =
      work &&
      lesson.programs.every(({ name }) => paths.some((path) => isProgramFile(path, name, nativeLanguagesOf([lesson]))));
    return [...this.contents.closed].map(([path, cause]) => {
      const isAside = /\.(zip|rar|7z|tar|tgz|gz|bz2|xz|zst)$/i.test(path);
      if (!isWhole || !isAside) throw new Ungradable(`unreadable: ${path} ${cause}`);
      return `${path} ${cause}, and was left out.`;
    });
  }

  private whyNothingFor(lesson: GradedLesson): string {
    const { slug } = lesson.outline;
    const handIns = [...this.handIns];
    const [path, handIn] = handIns.find(([, { course }]) => course.id === this.assignment.courseId) ?? handIns[0] ?? [];
    if (handIn && handIn.course.id !== this.assignment.courseId) {
      return `wrong course: ${path} is a hand-in file for "${handIn.course.title}"`;
    }
    if (handIn) {
      const others = slugsIn(handIn).filter((other) => other !== slug && !other.startsWith("@"));
      return `not handed in: ${path} has no work for ${slug}${others.length > 0 ? `, only for ${listOf(others)}` : ""}`;
    }
    const [elsewhere] = [...candidatesIn(this.loose, lesson).values()].flat();
    if (elsewhere) return `not handed in: ${elsewhere} seems to be for another lesson`;
    const held = [...this.loose.keys(), ...this.contents.documents];
    if (held.length === 0) return "not handed in: the entry is empty";
    const names = lesson.programs.map(({ name }) => name);
    const wanted = names.length > 0 ? `program named ${listOf(names, "disjunction")}` : "hand-in file";
    return `not handed in: it has no ${wanted}, only ${listOf(held)}`;
  }
}

function refusal(error: unknown): Work {
  if (error instanceof Ungradable) return { kind: "ungradable", status: error.message };
  throw error;
}

/** One for each of the assignment's lessons. */
export async function readWork(entry: Entry, assignment: Assignment): Promise<Work[]> {
  try {
    const submitted = new Submitted(entry, await unpack(entry.nodes), assignment);
    return assignment.lessons.map((lesson) => {
      try {
        return submitted.workFor(lesson);
      } catch (error) {
        return refusal(error);
      }
    });
  } catch (error) {
    return assignment.lessons.map(() => refusal(error));
  }
}

export type SandboxWork = Exclude<Work, HandedIn> | (HandedIn & LessonWork);

/** For a grader that has only the sandbox. */
export function withoutNative(work: Work): SandboxWork {
  if (work.kind !== "handed-in") return work;
  if (runsInSandbox(work.language)) return { ...work, language: work.language };
  const status = `needs --native: it is written in ${nameOfLanguage(work.language)}, which runs outside the sandbox`;
  return { kind: "ungradable", status };
}

export async function readSandboxWork(entry: Entry, assignment: Assignment): Promise<SandboxWork[]> {
  return (await readWork(entry, assignment)).map(withoutNative);
}
