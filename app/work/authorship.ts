// Decides whose a changed file is. Typed work is always saved, and is kept as a version before a command replaces it.
// What programs make is saved within a budget, and makes no versions.

import type { FileUpdates } from "../../sandbox/host/shared/api";
import { languageOfFile } from "../../sandbox/languages/languages";
import { sameContent, textOf } from "../../sandbox/lesson/contents";
import type { FileContent } from "../../sandbox/lesson/files";
import type { SavedFile } from "../../sandbox/lesson/work/saved";

/** What programs write past this is not saved, so that a runaway log cannot crowd out the code. */
export const SAVED_OUTPUT = { characters: 200_000, files: 50 };

/** `page` is Reset, a rename, an import or another tab. `broker` is the playground's record of its topology. */
export type Origin = "editor" | "machine" | "page" | "broker";

/** `unsaved` is output past the budget. */
export type Author = "student" | NonNullable<SavedFile["machine"]> | "unsaved";

export interface AuthoredFile {
  content: FileContent;
  author: Author;
}

const sizeOf = (content: FileContent): number => textOf(content).length;

function extendsFile(content: FileContent | null, file: AuthoredFile): boolean {
  return content !== null && textOf(content).startsWith(textOf(file.content));
}

/** `rm worker.py` and `> worker.py` have no undo of their own. */
export function losesTyping(files: ReadonlyMap<string, AuthoredFile>, updates: FileUpdates): boolean {
  return Object.entries(updates).some(([path, content]) => {
    const file = files.get(path);
    return file?.author === "student" && !extendsFile(content, file);
  });
}

/**
 * Gives a function that names the author of each file that `updates` write, and counts it against the budget.
 * `stored` differs from `files` where output has outgrown what is saved of it.
 */
export function authorship(
  files: ReadonlyMap<string, AuthoredFile>,
  stored: ReadonlyMap<string, AuthoredFile>,
  updates: FileUpdates,
  origin: Origin,
): (path: string, content: FileContent) => Author {
  const removed = [...files].filter(([path]) => Object.hasOwn(updates, path) && updates[path] === null);
  const staying = [...stored].filter(([path]) => !Object.hasOwn(updates, path));
  const output = staying.filter(([, { author }]) => author === "made");
  let characters = output.reduce((sum, [, { content }]) => sum + sizeOf(content), 0);
  let count = output.length;
  let copies = staying.filter(([, { author }]) => author === "changed").length;

  function asOutput(content: FileContent): Author {
    if (count >= SAVED_OUTPUT.files || characters + sizeOf(content) > SAVED_OUTPUT.characters) return "unsaved";
    characters += sizeOf(content);
    count++;
    return "made";
  }

  return (path, content) => {
    const isSource = ([, file]: [string, AuthoredFile]): boolean => sameContent(file.content, content);
    const moved = removed.find(isSource)?.[1].author;
    if (moved) return moved === "made" || moved === "unsaved" ? asOutput(content) : moved;
    if (origin === "broker") return "changed";
    if (origin !== "machine") return "student";

    const file = files.get(path);
    // A log in a file that the student made is a log all the same.
    const isOwn = file?.author === "student" || file?.author === "changed";
    if (isOwn && sizeOf(content) <= Math.max(sizeOf(file.content), SAVED_OUTPUT.characters)) {
      return file.author === "student" && file.content !== "" && extendsFile(content, file) ? "student" : "changed";
    }
    if (languageOfFile(path)) return "changed";
    const isCopy = content !== "" && staying.some((each) => each[1].author === "student" && isSource(each));
    return isCopy && copies++ < SAVED_OUTPUT.files ? "changed" : asOutput(content);
  };
}
