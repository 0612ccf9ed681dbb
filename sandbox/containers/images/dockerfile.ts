// Reads a Dockerfile into stages and instructions, and their arguments into words.

import { ToolError } from "../../shell/tool-error";
import { pastedTextHint } from "../../text/pasted-text";
import { splitOnce } from "../../text/split-once";
import { interpolate } from "../env-file";

export interface Instruction {
  /** Such as `Dockerfile:3`. */
  place: string;
  keyword: string;
  /** By name, such as `from` for `--from=builder`. */
  flags: Map<string, string>;
  /** The values of `--mount`, the one flag that may come several times. */
  mounts: string[];
  /** What follows the flags, with continued lines joined. */
  rest: string;
}

export interface Stage {
  from: Instruction;
  name: string | undefined;
  steps: Instruction[];
}

export interface Dockerfile {
  /** The `ARG` lines before the first `FROM`. */
  preamble: Instruction[];
  stages: Stage[];
}

const KEYWORDS = new Set(
  "ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD RUN SHELL STOPSIGNAL USER VOLUME WORKDIR".split(
    " ",
  ),
);

function instructionOf(text: string, place: string): Instruction {
  const [, keyword = "", flagText = "", rest = ""] = /^([^ \t]+)((?:[ \t]+--\S+)*)(.*)$/s.exec(text)!;
  const flags = (flagText.match(/(?<=\s--)\S+/g) ?? []).map((flag) => splitOnce(flag, "="));
  return {
    place,
    keyword: keyword.toUpperCase(),
    flags: new Map(flags.map(([name, value = ""]) => [name, value])),
    mounts: flags.flatMap(([name, value = ""]) => (name === "mount" ? value : [])),
    rest: rest.trim(),
  };
}

/** Comments and empty lines may stand even between continued lines, but not in a here-document. */
function* instructionsOf(text: string, file: string): Generator<Instruction> {
  const lines = text.split("\n");
  const escape = /^(?:#\s*\w+\s*=.*\n)*?#\s*escape\s*=\s*`/i.test(text) ? "`" : "\\";
  let [joined, first] = ["", 0];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!.trimEnd();
    if (/^\s*(#|$)/.test(line)) continue;
    if (!joined) first = index + 1;
    joined += line.endsWith(escape) ? line.slice(0, -1) : line;
    if (line.endsWith(escape)) continue;
    for (const [, word] of /^\s*(RUN|COPY|ADD)\s/i.test(joined) ? joined.matchAll(/\s<<-?["']?([A-Za-z_]\w*)/g) : []) {
      do joined += `\n${lines[++index] ?? word}`;
      while ((lines[index] ?? word)!.trim() !== word);
    }
    yield instructionOf(joined.trim(), `${file}:${first}`);
    joined = "";
  }
  if (joined.trim()) yield instructionOf(joined.trim(), `${file}:${first}`);
}

export function parseDockerfile(text: string, file: string): Dockerfile {
  const dockerfile: Dockerfile = { preamble: [], stages: [] };
  for (const instruction of instructionsOf(text, file)) {
    const { place, keyword, rest } = instruction;
    const refuse = (cause: string): never => {
      throw new ToolError(`${place}: dockerfile parse error: ${cause}${pastedTextHint(text)}`);
    };
    if (!KEYWORDS.has(keyword)) refuse(`unknown instruction: ${keyword}`);
    if (!rest) refuse(`${keyword} requires at least one argument`);
    if (keyword === "FROM") {
      const match = /^\S+(?:\s+as\s+(\S+))?$/i.exec(rest) ?? refuse("FROM requires either one or three arguments");
      dockerfile.stages.push({ from: instruction, name: match[1]?.toLowerCase(), steps: [] });
    } else if (dockerfile.stages.length > 0) dockerfile.stages.at(-1)!.steps.push(instruction);
    else if (keyword === "ARG") dockerfile.preamble.push(instruction);
    else refuse(`${keyword} comes before the first FROM`);
  }
  if (dockerfile.stages.length === 0) throw new ToolError(`${file}: there is no FROM line`);
  return dockerfile;
}

/** Undefined unless it is a JSON list of strings. Anything else is for the shell, even `['a', 'b']`. */
export function jsonWords(text: string): string[] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value) && value.every((word) => typeof word === "string") ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Removes quotes, and puts in the values of variables. */
export function expand(text: string, values: Record<string, string>, place: string): string {
  const variables = { get: (name: string) => (Object.hasOwn(values, name) ? values[name] : undefined), missing() {} };
  const substitute = (part: string): string => interpolate(part, variables, place);
  return text.replace(
    /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)|((?:\$\{[^}]*\}|[^"'\\])+)/g,
    (_, double?: string, single?: string, escaped?: string, bare?: string) =>
      single ??
      escaped ??
      substitute(bare ?? double!.replace(/\\(["\\$])/g, (_, char: string) => char.replace("$", "$$$$"))),
  );
}

/** Splits at spaces outside quotes, and expands each word. */
export function wordsOf({ rest, place }: Instruction, values: Record<string, string>): string[] {
  const words =
    jsonWords(rest)?.map((word) => JSON.stringify(word)) ?? rest.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g) ?? [];
  return words.map((word) => expand(word, values, place));
}

/** `<<EOF` at the very start, with what follows it on its line, and the text below. */
export function hereDocument(rest: string): { after: string; text: string; quoted: boolean } | undefined {
  const match = /^<<(-?)(["']?)\w+\2(.*)\n((?:.*\n)*).*$/.exec(rest);
  if (!match) return undefined;
  const [, dash, quote, after = "", text = ""] = match;
  return { after: after.trim(), text: dash ? text.replace(/^\t+/gm, "") : text, quoted: Boolean(quote) };
}
