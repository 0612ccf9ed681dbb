import type { Language } from "../../sandbox/languages/languages";
import { fingerprint } from "../../sandbox/lesson/contents";
import type { ExportFile, HandInFile, WorkFile } from "../../sandbox/lesson/work-file";
import { handedInLesson } from "../../sandbox/lesson/work/handed-in";
import type { WorkedLesson } from "../../sandbox/lesson/work/lesson-work";
import { pack } from "../../sandbox/lesson/work/packed";
import { isEffort } from "../../sandbox/lesson/work/saved";
import { saveFile } from "./save-file";
import type { Work } from "./work";

const EXPORTED = "exported";

function header({ course: { id, title } }: Work, student: string | undefined): Omit<HandInFile, "lessons"> {
  return { format: "warren-work", version: 2, course: { id, title }, student: student?.trim() || undefined };
}

/** Tells apart the states of all that would take time to do again. Empty if there is none. */
function printOfEffort({ saved }: Work): string {
  const efforts = [...saved].filter(([key, entry]) => isEffort(key, entry));
  const stamps = efforts.map(([key, { at }]) => `${key} ${at}`);
  return stamps.length > 0 ? fingerprint(stamps.sort().join("\n")) : "";
}

export function hasUnexportedWork(work: Work): boolean {
  return ![work.storage.get(EXPORTED), ""].includes(printOfEffort(work));
}

/** Everything: every language, the playground, earlier versions, marks and settings. */
export function exportedWork(work: Work): ExportFile {
  return { ...header(work, work.storage.get("student")), saved: pack(work.saved) };
}

export function exportWork(work: Work): void {
  work.storage.set(EXPORTED, printOfEffort(work));
  saveWorkFile(exportedWork(work));
}

/** Only the lessons given, each in the language `chosen` for it, or else in its best. */
export function handedInWork(
  work: Work,
  student: string,
  lessons: WorkedLesson[],
  chosen: Record<string, Language> = {},
): HandInFile {
  const parts = lessons.map(
    (lesson) => [lesson.slug, handedInLesson(work.saved, lesson, chosen[lesson.slug])] as const,
  );
  return { ...header(work, student), lessons: Object.fromEntries(parts) };
}

/** An export never has a hand-in's name, so neither is mistaken for the other. */
export function workFileName(file: WorkFile): string {
  const name = ["saved" in file ? "" : file.student, file.course.id].join(" ").trim();
  return `${name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.warren.json`;
}

export function saveWorkFile(file: WorkFile): void {
  saveFile(workFileName(file), JSON.stringify(file, null, 2), "application/json");
}
