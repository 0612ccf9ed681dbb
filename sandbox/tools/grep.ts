import { relative } from "pathe";
import { BacktrackingLimit, compileExpression, type Expression } from "../text/regular-expression";
import { escapeRegExp, withCharacterClasses } from "../shell/patterns";
import type { Call } from "./call";
import { lines } from "../text/columns";
import type { Options } from "./options";
import { ToolError } from "../shell/tool-error";

const SPEC = `i,ignore-case v,invert-match n,line-number c,count l,files-with-matches o,only-matching q,quiet,silent
  w,word-regexp x,line-regexp r,R,recursive h,no-filename H,with-filename E,extended-regexp F,fixed-strings P,perl-regexp
  e,regexp= m,max-count= A,after-context= B,before-context= C,context= line-buffered color,colour`;

function sourceOf(pattern: string, options: Options): string {
  if (options.has("F")) return escapeRegExp(pattern);
  return options.has("P") ? pattern : posixSource(pattern, options.has("E"));
}

/** In a basic expression, `+?|(){}` are plain characters until a backslash precedes them. */
export function posixSource(pattern: string, extended: boolean): string {
  return pattern.replace(/\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|^\*|[+?|(){}]/g, (token) => {
    if (token.startsWith("["))
      return withCharacterClasses(token.replaceAll("\\", "\\\\")).replace(/^(\[\^?)\]/, "$1\\]");
    if (token === "\\<" || token === "\\>") return "\\b";
    if (token === "*") return "\\*";
    if (extended || !/[+?|(){}]/.test(token)) return token;
    return token.length === 1 ? `\\${token}` : token.slice(1);
  });
}

function expressionOf(patterns: string[], options: Options): Expression {
  let source = `(?:${patterns.map((pattern) => sourceOf(pattern, options)).join("|")})`;
  if (options.has("x")) source = `^${source}$`;
  else if (options.has("w")) source = `(?<!\\w)${source}(?<after>\\W|$)`;
  const expression = compileExpression(source, options.has("i") ? "is" : "s");
  if (!expression) throw new ToolError(`grep: invalid regular expression: ${patterns.join(" ")}`, 2);
  return expression;
}

function selects(expression: Expression, line: string): boolean {
  try {
    return expression.test(line);
  } catch (error) {
    throw error instanceof BacktrackingLimit ? new ToolError(`grep: ${error.message}`, 2) : error;
  }
}

/** What `-o` shows, which leaves out the character that `-w` needs after a word. */
function matchedParts(expression: Expression, line: string): string[] {
  return Array.from(expression.matchAll(line), ({ 0: text, groups }) =>
    text.slice(0, text.length - (groups?.["after"]?.length ?? 0)),
  ).filter(Boolean);
}

/** Gives the number of lines that were selected. */
async function search(
  call: Call,
  name: string,
  label: string,
  expression: Expression,
  options: Options,
): Promise<number> {
  const silent = options.has("q") || options.has("l") || options.has("c");
  const most = options.has("q") || options.has("l") ? 1 : (options.number("m") ?? Infinity);
  const [before = 0, after = 0] = ["B", "A"].map((side) => options.number(side) ?? options.number("C"));
  const recent: string[] = [];
  let [number, count, lastShown, showUntil] = [0, 0, 0, 0];
  const show = (text: string, at: number, mark: string): void => {
    if (before + after > 0 && lastShown > 0 && at > lastShown + 1) call.print("--\n");
    call.print(`${label && label + mark}${options.has("n") ? at + mark : ""}${text}\n`);
    lastShown = at;
  };

  for await (const text of call.lines(name)) {
    const line = text.replace(/\n$/, "");
    number++;
    if (count < most && selects(expression, line) !== options.has("v")) {
      count++;
      if (!silent) {
        recent.splice(0).forEach((earlier, index, all) => show(earlier, number - all.length + index, "-"));
        const pieces = options.has("o") ? matchedParts(expression, line) : [line];
        for (const piece of pieces) show(piece, number, ":");
        showUntil = number + after;
      }
    } else if (number <= showUntil) show(line, number, "-");
    else if (recent.push(line) > before) recent.shift();
    if (count >= most && number >= showUntil) break;
  }
  return count;
}

export async function grep(call: Call): Promise<number> {
  const options = call.options(SPEC);
  const patterns = options.has("e") ? options.values("e") : options.operands.splice(0, 1);
  if (patterns.length === 0) throw new ToolError("Usage: grep [OPTION]... PATTERNS [FILE]...", 2);
  const expression = expressionOf(patterns, options);
  const operands = options.operands.length > 0 ? options.operands : [options.has("r") ? "" : "-"];
  const names = operands.flatMap((name) => {
    const path = call.path(name);
    if (!options.has("r") || !call.files.isFolder(path)) return name;
    const prefix = name && name.replace(/\/?$/, "/");
    return call.files
      .filesBelow(path)
      .map((file) => prefix + relative(path, file))
      .toSorted();
  });
  const labelled = options.has("H") || (!options.has("h") && (names.length > 1 || names[0] !== operands[0]));

  let found = false;
  const failed = await call.forEachInput(names, async (name) => {
    const count = await search(call, name, labelled ? name : "", expression, options);
    found ||= count > 0;
    if (options.has("q")) return;
    if (options.has("l")) call.print(lines(count > 0 ? [name] : []));
    else if (options.has("c")) call.print(`${labelled ? `${name}:` : ""}${count}\n`);
  });
  return failed ? 2 : Number(!found);
}
