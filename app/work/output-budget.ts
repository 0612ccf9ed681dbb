import type { FileContent } from "../../sandbox/lesson/files";
import { languageOfFile } from "../../sandbox/languages/languages";
import { textOf } from "./contents";
import type { SavedFile } from "./work";

/** What programs write past this is not saved, so that a runaway log cannot crowd out the code. */
export const SAVED_OUTPUT = { characters: 200_000, files: 50 };

/** Says whether a file that a program wrote may be saved, and if so counts it. Code always may. */
export type Budget = (path: string, content: FileContent) => boolean;

export function outputBudget(saved: Record<string, SavedFile>): Budget {
  const others = Object.entries(saved).filter(([path]) => !languageOfFile(path));
  const sizes = new Map(others.map(([path, { content }]) => [path, textOf(content ?? "").length]));
  return (path, content) => {
    if (languageOfFile(path)) return true;
    const next = new Map(sizes).set(path, textOf(content).length);
    const total = [...next.values()].reduce((sum, size) => sum + size);
    if (next.size > SAVED_OUTPUT.files || total > SAVED_OUTPUT.characters) return false;
    sizes.set(path, textOf(content).length);
    return true;
  };
}
