// `.env` files and `${NAME}` interpolation, by the rules of Docker Compose.

import { interpretEscapes } from "../text/escapes";
import { splitOnce } from "../text/split-once";
import { ToolError } from "../shell/tool-error";

export interface Variables {
  get(name: string): string | undefined;
  /** Called for a variable that has neither a value nor a default. */
  missing(name: string): void;
}

// An entry ends at its closing quote, and what follows on that line is read as another.
const ENTRY =
  /(?:export[^\S\n]+)?([\p{L}\p{N}_.[\]-]+)[^\S\n]*(?:[=:][^\S\n]*(?:"((?:\\[^]|[^"\\])*)"|'((?:\\[^]|[^'\\])*)'|(.*))|$)/muy;
const GAP = /(?:\s|#.*)*/y;

/** `text` has Unix line ends. A value may use `outer` variables and earlier entries. */
export function parseEnvFile(text: string, file: string, outer: Variables): Map<string, string> {
  const entries = new Map<string, string>();
  const variables = { ...outer, get: (name: string) => outer.get(name) ?? entries.get(name) };
  let at = 0;
  let line = 1;
  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    line += match?.[0].match(/\n/g)?.length ?? 0;
    return match;
  }

  for (take(GAP); at < text.length; take(GAP)) {
    const place = `failed to read ${file}: line ${line}`;
    const [, name, doubleQuoted, singleQuoted, bare] = take(ENTRY) ?? [];
    if (!name) throw new ToolError(`${place}: expected NAME=value, with no spaces in the name`);

    let value = outer.get(name);
    if (doubleQuoted !== undefined) value = interpolate(unescape(doubleQuoted), variables, place);
    else if (singleQuoted !== undefined) value = singleQuoted.replaceAll("\\'", "'");
    else if (bare !== undefined) {
      if (/^["']/.test(bare)) throw new ToolError(`${place}: unterminated quoted value ${bare}`);
      value = interpolate(bare.replace(/ #.*/, "").trim(), variables, place);
    }
    if (value !== undefined) entries.set(name, value);
  }
  return entries;
}

/** Unlike Compose, `docker run` takes each line as it stands, quotes included. */
export function parseRawEnvFile(text: string, file: string, outer: Pick<Variables, "get">): Map<string, string> {
  const entries = new Map<string, string>();
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [name, value = outer.get(name)] = splitOnce(line.trimStart(), "=");
    if (/\s/.test(name))
      throw new ToolError(`invalid env file (${file}): line ${index + 1}: the name contains whitespaces`);
    if (value !== undefined) entries.set(name, value);
  }
  return entries;
}

function unescape(text: string): string {
  return text.replace(
    /\\[abfnrtv\\"$]/g,
    (escape) => ({ '\\"': '"', "\\$": "$$" })[escape] ?? interpretEscapes(escape),
  );
}

/** `place` starts the message of an error. */
export function interpolate(text: string, variables: Variables, place: string): string {
  const reference = /\$(?:(\$)|([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(?:(:?[-+?])((?:\$\{[^}]*\}|[^}])*))?\}|(\{))/g;
  return text.replace(reference, (_, ...groups) => {
    const [dollar, bare, braced, operator, operand = "", unclosed] = groups as (string | undefined)[];
    if (dollar) return "$";
    if (unclosed)
      throw new ToolError(`${place}: invalid interpolation format in "${text}". Write $$ for a dollar sign.`);
    const name = bare ?? braced!;
    const value = variables.get(name);
    if (!operator) {
      if (value === undefined) variables.missing(name);
      return value ?? "";
    }
    const isSet = operator.startsWith(":") ? Boolean(value) : value !== undefined;
    if (operator.endsWith("+")) return isSet ? interpolate(operand, variables, place) : "";
    if (isSet) return value!;
    if (operator.endsWith("-")) return interpolate(operand, variables, place);
    throw new ToolError(`${place}: required variable ${name} is missing a value: ${operand}`);
  });
}
