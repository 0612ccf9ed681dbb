import type { Language } from "../../sandbox/languages/languages";
import { parseWorkFile, UnreadableWork, type WorkFile } from "../../sandbox/lesson/work-file";
import { savedWorkIn } from "../../sandbox/lesson/work/handed-in";
import { isUntouched } from "../../sandbox/lesson/work/lesson-work";
import { KEYS, kindOf, placeOf, savedFiles, type SavedFiles, type SavedWork } from "../../sandbox/lesson/work/saved";
import { versionId } from "../../sandbox/lesson/work/versions";
import type { Work } from "./work";

const LARGEST_FILE_MB = 100;
const WHICH_FILE = "Choose a file that Export or Hand in wrote, whose name ends in .warren.json.";

export interface ImportedProject {
  slug: string;
  language: Language;
  files: SavedFiles;
}

/** Throws an error whose message is meant for the student. */
export async function readWorkFile(file: Blob): Promise<WorkFile> {
  if (file.size > LARGEST_FILE_MB * 1e6) throw new Error(`This file is over ${LARGEST_FILE_MB} MB. ${WHICH_FILE}`);
  try {
    return parseWorkFile(new Uint8Array(await file.arrayBuffer()), "this file");
  } catch (error) {
    if (!(error instanceof UnreadableWork)) throw error;
    throw new Error(`Nothing was imported: ${error.message}. ${WHICH_FILE}`, { cause: error });
  }
}

function projectsIn(saved: SavedWork): ImportedProject[] {
  const places = [...saved.keys()].filter((key) => kindOf(key) === "file").map(placeOf);
  const distinct = new Map(places.map(({ slug, language }) => [KEYS.file(slug, language), { slug, language }]));
  return [...distinct.values()].map((place) => ({ ...place, files: savedFiles(saved, place.slug, place.language) }));
}

/** The same for two projects that differ only in what programs made. */
function ownCodeId(files: SavedFiles): string {
  const own = Object.entries(files).filter(([, file]) => !isUntouched(file) && file.machine !== "made");
  return versionId(Object.fromEntries(own));
}

/** Puts a file's code in the editor. What it replaces stays as an earlier version. */
export function takeProject(work: Work, { slug, language, files }: ImportedProject): void {
  work.keepVersion(slug, language, "Before an import");
  work.replaceFiles(slug, language, files);
}

/** Returns the projects in which this browser has newer code. That stays, and the file's becomes an earlier version. */
export function importWork(work: Work, file: WorkFile): ImportedProject[] {
  if (file.course.id !== work.course.id) {
    throw new Error(`This file holds work for another course, “${file.course.title}”. Import it there.`);
  }
  const theirs = savedWorkIn(file);
  const noCode = ownCodeId({});
  const projects = projectsIn(theirs).map((project) => ({
    ...project,
    mine: work.files(project.slug, project.language),
  }));
  // Only an export says when its code was written. Any other file's is taken, as the student asked.
  const isDated = "saved" in file;
  work.storage.merge(isDated ? theirs : new Map([...theirs].filter(([key]) => kindOf(key) !== "file")));

  const older = projects.filter(({ mine, ...project }) => {
    const { slug, language, files } = project;
    const merged = ownCodeId(work.files(slug, language));
    if (merged !== ownCodeId(mine)) work.keepVersion(slug, language, "Before an import", mine);
    if (ownCodeId(files) === merged || (isDated && ownCodeId(files) === noCode)) return false;
    // A Reset since the export is newer, but leaves nothing to lose.
    if (!isDated || merged === noCode) takeProject(work, project);
    else work.keepVersion(slug, language, "From an imported file", files);
    return isDated && merged !== noCode;
  });
  work.resumeLanguage();
  return older.map(({ slug, language, files }) => ({ slug, language, files }));
}
