// Shell patterns. A character that was quoted stands behind a backslash, and matches only itself.

import { resolve } from "pathe";
import { compileExpression, type Expression } from "../text/regular-expression";
import type { FileSystem } from "../kernel/file-system";
import { ShellError } from "./errors";

const NOTHING = "[^\\s\\S]";

const CHARACTER_CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]]/g, "\\$&");
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Replaces POSIX classes such as `[:digit:]` with the ranges that JavaScript understands. */
export function withCharacterClasses(source: string): string {
  return source.replace(/\[:(\w+):\]/g, (whole, name: string) => CHARACTER_CLASSES[name] ?? whole);
}

/** The source of a regular expression, in which `star` stands for each `*`. */
function patternSource(pattern: string, star = ".*"): string {
  return pattern.replace(/\\(.)|\*+|\?|\[([!^]?)((?:\[:\w+:\]|\\.|[^\]\\])+)\]|./gs, (token, ...groups) => {
    const [escaped, negation, members] = groups as (string | undefined)[];
    if (members !== undefined) {
      const source = `[${negation ? "^" : ""}${withCharacterClasses(members)}]`;
      return compileExpression(source) ? source : NOTHING;
    }
    if (token.startsWith("*")) return star;
    return token === "?" ? "." : escapeRegExp(escaped ?? token);
  });
}

function compile(source: string): Expression {
  const expression = compileExpression(source, "s");
  if (!expression) throw new ShellError("a pattern is too long");
  return expression;
}

export function matcherOf(pattern: string): Expression {
  return compile(`^${patternSource(pattern)}$`);
}

/** `${value#pattern}` and its kin. */
export function removeAffix(value: string, operator: "#" | "##" | "%" | "%%", pattern: string): string {
  const affix = patternSource(pattern, operator === "#" ? ".*?" : ".*");
  const source = { "#": `^${affix}(.*)`, "##": `^${affix}(.*)`, "%": `^(.*)${affix}$`, "%%": `^(.*?)${affix}$` };
  const [match] = compile(source[operator]).matchAll(value);
  return match?.[1] ?? value;
}

/** `${value/pattern/replacement}` and its kin. */
export function replaceMatches(value: string, operator: string, pattern: string, replacement: string): string {
  const source = `${operator === "/#" ? "^" : ""}${patternSource(pattern)}${operator === "/%" ? "$" : ""}`;
  if (!source) return value;
  let [replaced, end] = ["", 0];
  for (const { 0: text, index = 0 } of compile(source).matchAll(value)) {
    replaced += value.slice(end, index) + replacement;
    end = index + text.length;
    if (operator !== "//" || end === value.length) break;
  }
  return replaced + value.slice(end);
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.*\]/s.test(pattern.replace(/\\./gs, "_"));
}

/** The paths that match, spelt as the pattern spells them. */
export function glob(files: FileSystem, cwd: string, pattern: string): string[] {
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const prefixes = paths.map((path) => (index === 0 ? path : `${path}/`));
    const matcher = hasWildcard(segment) && matcherOf(segment);
    paths = prefixes.flatMap((prefix) => {
      if (!matcher) return prefix + segment.replace(/\\(.)/gs, "$1");
      return files
        .list(resolve(cwd, prefix))
        .filter((name) => matcher.test(name) && (segment.startsWith(".") || !name.startsWith(".")))
        .map((name) => prefix + name);
    });
  }
  return paths.filter(
    (path) => files.isFolder(resolve(cwd, path)) || (!path.endsWith("/") && files.isFile(resolve(cwd, path))),
  );
}
