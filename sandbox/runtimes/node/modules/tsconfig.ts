import { dirname, resolve } from "pathe";
import { evaluateAs } from "../stack";

export interface CompilerOptions {
  baseUrl?: string;
  paths?: Record<string, string[]>;
  outDir?: string;
  rootDir?: string;
  module?: string;
  noEmit?: boolean;
}

/** The file is JSON with comments and trailing commas, which is JavaScript. Node itself would run despite a broken one. */
export function compilerOptionsIn(file: string, text: string): CompilerOptions {
  try {
    return (evaluateAs(file, "(", text, ")") as { compilerOptions?: CompilerOptions }).compilerOptions ?? {};
  } catch {
    return {};
  }
}

/** The paths that `paths` and `baseUrl` make of a bare specifier, such as `src/app.module`. */
export function aliasesOf(specifier: string, file: string, { baseUrl, paths = {} }: CompilerOptions): string[] {
  const mapped = Object.entries(paths).flatMap(([pattern, targets]) => {
    const [start = "", end] = pattern.split("*");
    const matches = end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end);
    const middle = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
    return matches ? targets.map((target) => target.replace("*", () => middle)) : [];
  });
  return [...mapped, ...(baseUrl === undefined ? [] : [specifier])].map((path) =>
    resolve(dirname(file), baseUrl ?? ".", path),
  );
}
