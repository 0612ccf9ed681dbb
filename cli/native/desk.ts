// A student's own folder for one lesson: what `warren work` makes, and `warren test` and `warren exec` read.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { PAGE_SEED } from "../../sandbox/lesson/page-seed";
import { descriptorOf } from "../../sandbox/languages/languages";
import { runsInSandbox, type NativeLanguage } from "../../sandbox/languages/native";
import type { Answers } from "../../sandbox/lesson/compiled";
import { bytesOf, type Files } from "../../sandbox/lesson/files";
import { slugSchema } from "../../sandbox/lesson/schemas";
import { readYaml } from "../course/source-file";
import { loadAssignment } from "../grade/assignment";
import { readRoster } from "../grade/entries/roster";
import { readWork } from "../grade/entries/work";
import { nativeRequestFor } from "../grade/grade-natively";
import { BUNDLED_COURSE_DIR } from "../paths";
import { UserError } from "../user-error";
import type { NativeRequest } from "./examiner";

export const DESK_FILE = "warren.yaml";

const noteSchema = z.object({
  format: z.literal(1, "this Warren reads format 1"),
  lesson: slugSchema,
  language: slugSchema,
  /** From the folder. Absent for the bundled course. */
  course: z.string().optional(),
});

export interface Desk {
  dir: string;
  lesson: string;
  course?: string;
}

export function noteIn(dir: string): z.infer<typeof noteSchema> | undefined {
  const file = path.join(dir, DESK_FILE);
  return existsSync(file) ? readYaml(file, noteSchema).value : undefined;
}

/** Options win over what the folder says of itself. */
export function openDesk(dir: string, options: { lesson?: string; course?: string }): Desk {
  if (!existsSync(dir)) throw new UserError(`there is no folder ${dir}.`);
  const note = noteIn(dir);
  const lesson = options.lesson ?? note?.lesson;
  if (!lesson) throw new UserError(`${path.resolve(dir)} has no ${DESK_FILE}. Name its lesson with --lesson.`);
  const noted = note && path.resolve(dir, note.course ?? BUNDLED_COURSE_DIR);
  return { dir: path.resolve(dir), lesson, course: options.course ?? noted };
}

function buildFileOf({ id }: NativeLanguage, starter: Files): Files {
  if (!runsInSandbox(id)) return {};
  const { project, packages } = descriptorOf(id);
  const texts = Object.entries(starter).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const { path: name, text } = project.manifest(packages, Object.fromEntries(texts));
  return { [name]: text };
}

/** Writes only what is not there, and gives the names of that. */
export function writeMissing(dir: string, files: Files): string[] {
  return Object.entries(files).flatMap(([name, content]) => {
    const file = path.join(dir, name);
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, bytesOf(content), { flag: "wx" });
      return name;
    } catch (error) {
      const { code, syscall, message } = error as NodeJS.ErrnoException;
      if (code === "EEXIST" && syscall === "open") return [];
      throw new UserError(`cannot write ${file} (${message}).`);
    }
  });
}

/** A folder that has been begun is left as it is, since a missing file may have been moved on purpose. */
export function layDesk({ dir, lesson, course }: Required<Desk>, language: NativeLanguage, starter: Files): string[] {
  const note = noteIn(dir);
  if (note && (note.lesson !== lesson || note.language !== language.id)) {
    throw new UserError(`${dir} holds your work on ${note.lesson} in ${note.language}. Name another folder.`);
  }
  if (note) return [];
  const place = course === BUNDLED_COURSE_DIR ? undefined : path.relative(dir, course).replaceAll(path.sep, "/");
  const text = stringify({ format: 1, lesson, language: language.id, course: place });
  return writeMissing(dir, { ...buildFileOf(language, starter), ...starter, [DESK_FILE]: text });
}

/** Reads the folder just as a grader would. Hidden checks stay the instructor's, as on the page. */
export async function requestAt({ dir, lesson: slug, course }: Desk, answers?: Answers): Promise<NativeRequest> {
  const { assignment } = await loadAssignment(course, slug);
  const { entries } = await readRoster(dir, assignment, true);
  const work = (await readWork(entries[0]!, assignment))[0]!;
  if (work.kind !== "handed-in") throw new UserError(`${dir} cannot be checked. ${work.status}.`);
  const lesson = assignment.lessons[0]!;
  const shown = { ...lesson, hiddenChecks: undefined, questions: answers ? lesson.questions : [] };
  return nativeRequestFor(shown, { ...work, answers: answers ?? {} }, PAGE_SEED);
}
