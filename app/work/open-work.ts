import type { CourseOutline } from "../../sandbox/lesson/compiled";
import { launchedStudent } from "../scorm/student";
import { BASE_PATH, siteInfo } from "../ui/base-path";
import { loadClassPage } from "./class-page";
import { readVersion1, type Leftover } from "./storage/leftovers";
import { Work } from "./work";

/** A database that is slower than this is merged in when it comes, and the course is shown meanwhile. */
const PATIENCE_MS = 3000;

/** Marks a student whose first launch was under this release. Earlier work is theirs only if they say so. */
export const NEWCOMER = "newcomer";

// One for each course as long as the page lives, since it may hold work that the browser refused to store.
const opened = new Map<string, Promise<Work>>();

/** A page of a SCORM package in a tab of its own, where nobody says who the student is. */
export function isOutsideLaunch(): boolean {
  return siteInfo().mode === "scorm" && parent === window;
}

/** What the first release saved. It named no student, and a learning system moves a package that is uploaded again. */
export function earlierWork(course: CourseOutline): Leftover[] {
  return readVersion1(course.id, launchedStudent() ? undefined : BASE_PATH);
}

async function patiently(loading: Promise<void>): Promise<void> {
  await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

function keepInStep({ storage }: Work): void {
  storage.connect();
  // A page that was frozen or in the back-forward cache has heard nothing from the others.
  addEventListener("pageshow", ({ persisted }) => persisted && void storage.load());
  document.addEventListener("resume", () => void storage.load());
  addEventListener("beforeunload", (event) => storage.hasUnsaved && event.preventDefault());
}

async function openInClass(course: CourseOutline): Promise<Work> {
  const { signIn, follow } = await loadClassPage();
  const student = await signIn(course);
  const work = new Work(course, `class:${student.id}`);
  keepInStep(work);
  await patiently(follow(student, work).then(() => work.resumeLanguage()));
  return work;
}

async function open(course: CourseOutline): Promise<Work> {
  if (siteInfo().mode === "class") return openInClass(course);
  const student = launchedStudent();
  const work = new Work(course, student ? `student:${student.id}` : BASE_PATH);
  keepInStep(work);
  const loading = work.storage.load().then(() => {
    if (student?.isNew) work.storage.set(NEWCOMER, true);
    if (!work.storage.get(NEWCOMER) && !isOutsideLaunch()) work.storage.adopt(earlierWork(course));
    work.resumeLanguage();
  });
  await patiently(loading);
  return work;
}

export async function openWork(course: CourseOutline): Promise<Work> {
  if (!opened.has(course.id)) opened.set(course.id, open(course));
  return Object.assign(await opened.get(course.id)!, { course });
}
