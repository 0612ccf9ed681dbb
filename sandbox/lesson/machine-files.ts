import type { PublicLesson } from "./compiled";
import { COMPOSE_FILE_NAMES, type Files } from "./files";
import { LANGUAGES, programFileNames, type Language } from "../languages/languages";

/**
 * The project that loose files or a version 1 hand-in stand for: they lie over the starter's helpers and data. A
 * starter's program never stands in for a missing one.
 */
export function machineFiles(
  { language, files }: { language: Language; files: Files },
  { code, programs }: Pick<PublicLesson, "code" | "programs">,
): Files {
  const leftOut = programs.flatMap(({ name }) => LANGUAGES.flatMap((each) => programFileNames(name, each)));
  // The starter's compose file would win over the student's own under another of its names.
  if (COMPOSE_FILE_NAMES.some((name) => name in files)) leftOut.push(...COMPOSE_FILE_NAMES);
  const helpers = Object.entries(code[language]?.starter ?? {}).filter(([path]) => !leftOut.includes(path));
  return { ...Object.fromEntries(helpers), ...files };
}
