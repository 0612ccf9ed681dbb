// What localStorage holds that the database may not: the journals of tabs, and the work of the first release.

import { pack, unpack, type PackedWork } from "../../../sandbox/lesson/work/packed";
import type { SavedWork } from "../../../sandbox/lesson/work/saved";
import { fromVersion1Storage } from "../../../sandbox/lesson/work/version-1";

/** Writing it blocks the page, and all of an origin's sites share 5 MB. */
const JOURNAL_CHARACTERS = 1_000_000;

export interface Leftover {
  saved: SavedWork;
  /** To be called once the database holds it. */
  discard: () => void;
}

function textsUnder(prefix: string): [key: string, text: string][] {
  try {
    return (Object.entries(localStorage) as [string, string][]).filter(([key]) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** What cannot be read is left where it is. */
function leftover(texts: [string, string][], read: () => SavedWork): Leftover[] {
  function discard(): void {
    for (const [key, text] of texts) if (localStorage.getItem(key) === text) localStorage.removeItem(key);
  }
  try {
    return [{ saved: read(), discard }];
  } catch {
    return [];
  }
}

/** Holds what a tab has not yet committed. Unlike the database it is synchronous, so it is written before a tab can die. */
export function writeJournal(name: string, writer: string, saved: SavedWork): boolean {
  const key = `${name}:${writer}`;
  try {
    const text = JSON.stringify(pack(saved));
    if (text.length > JOURNAL_CHARACTERS) return false;
    if (saved.size > 0) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

export function readJournals(name: string): Leftover[] {
  return textsUnder(`${name}:`).flatMap(([key, text]) =>
    leftover([[key, text]], () => unpack(JSON.parse(text) as PackedWork)),
  );
}

/** With no `basePath`, the course's work under any. */
export function readVersion1(courseId: string, basePath: string | undefined): Leftover[] {
  const ending = `,${JSON.stringify(courseId)}]:`;
  const start = basePath === undefined ? "warren:1:[" : `warren:1:[${JSON.stringify(basePath)}${ending}`;
  return textsUnder(start)
    .filter(([key]) => key.includes(ending))
    .flatMap(([key, text]) => {
      const name = key.slice(key.indexOf(ending) + ending.length);
      return leftover([[key, text]], () => fromVersion1Storage([[name, JSON.parse(text)]]));
    });
}
