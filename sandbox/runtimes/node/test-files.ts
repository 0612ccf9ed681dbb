import { matchesGlob, relative, resolve } from "pathe";
import type { Program } from "./program";

const USUAL_NAMES = /(^|\/)(test\/.+|test|test-[^/]+|[^/]+[._-]test)\.[cm]?[jt]s$/;

/** What `node --test` runs. Each pattern is a file, a folder or a glob. */
export function testFiles({ files, cwd }: Program, patterns: string[]): string[] {
  const isChosen = (file: string): boolean => {
    const isUsual = USUAL_NAMES.test(relative(cwd, file));
    if (patterns.length === 0) return isUsual;
    return patterns
      .map((each) => resolve(cwd, each))
      .some((each) => matchesGlob(file, each) || (isUsual && file.startsWith(`${each}/`)));
  };
  return files
    .filesBelow(cwd)
    .filter((file) => !file.includes("/node_modules/") && isChosen(file))
    .toSorted();
}
