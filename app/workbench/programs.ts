import type { Program } from "../../sandbox/lesson/compiled";
import { interpreterOf, languageOfFile, programFileNames, type Language } from "../../sandbox/languages/languages";

/** The playground's queues, exchanges and bindings. As a file they are saved, versioned and exported with the code. */
export const TOPOLOGY_FILE = ".topology.json";

export function programIndex(path: string, programs: Program[], language: Language): number {
  return programs.findIndex(({ name }) => programFileNames(name, language).includes(path));
}

/** The lesson's programs in its own order, then other code, then the rest. */
export function inTabOrder(paths: string[], programs: Program[], language: Language): string[] {
  function rank(path: string): number {
    const index = programIndex(path, programs, language);
    return index >= 0 ? index : programs.length + (languageOfFile(path) ? 0 : 1);
  }
  return paths.filter((path) => path !== TOPOLOGY_FILE).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

/** The shell line that runs a file. Undefined for one that is not code. */
export function commandFor(path: string, programs: Program[]): string | undefined {
  const language = languageOfFile(path);
  if (!language) return undefined;
  const file = path.startsWith("-") ? `./${path}` : path;
  const quoted = /^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", String.raw`'\''`)}'`;
  const args = programs[programIndex(path, programs, language)]?.args ?? "";
  return `${interpreterOf(language)} ${quoted} ${args}`.trim();
}
