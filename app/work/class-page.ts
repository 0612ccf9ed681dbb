// All that the course's pages know of a class. Its code is in app/class/student, which no other site holds.

import type { Note } from "../../sandbox/events/note";
import type { Person } from "../../sandbox/lesson/class";
import type { CourseOutline } from "../../sandbox/lesson/compiled";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import type { Work } from "./work";

export interface ClassPage {
  /** Resolves once it is known who the student is. Until then it has the page to itself. */
  signIn: (course: CourseOutline) => Promise<Person>;
  /** Loads the work, and keeps it in step with the server from then on. */
  follow: (student: Person, work: Work) => Promise<void>;
  /** Fills the element until the returned function is called. */
  showMenu: (element: HTMLElement | null) => () => void;
  tellNotes: (lesson: string, notes: Note[]) => void;
}

declare global {
  var warrenClass: ClassPage | undefined;
}

const RETRY_MS = 2000;

export function classPage(): ClassPage | undefined {
  return globalThis.warrenClass;
}

export function loadClassPage(): Promise<ClassPage> {
  const add = (tag: string, properties: object): unknown =>
    document.head.appendChild(Object.assign(document.createElement(tag), properties));
  return new Promise((resolve) => {
    add("link", { rel: "stylesheet", href: `${SITE_PATHS.classAssets}/student.css` });
    add("script", {
      src: `${SITE_PATHS.classAssets}/student.js`,
      onload: () => resolve(classPage()!),
      onerror: () => setTimeout(() => resolve(loadClassPage()), RETRY_MS),
    });
  });
}
