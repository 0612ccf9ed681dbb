// Reads a Dockerfile into stages and instructions, and their arguments into words.

import { DockerfileParser, Keyword, type Instruction as Parsed, type ModifiableInstruction } from "dockerfile-ast";
import { ToolError } from "../../shell/tool-error";
import { pastedTextHint } from "../../text/pasted-text";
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

function instructionOf(parsed: Parsed, file: string): Instruction {
  const flags = "getFlags" in parsed ? (parsed as ModifiableInstruction).getFlags() : [];
  return {
    place: `${file}:${parsed.getRange().start.line + 1}`,
    keyword: parsed.getKeyword(),
    flags: new Map(flags.map((flag) => [flag.getName(), flag.getValue() ?? ""])),
    mounts: flags.filter((flag) => flag.getName() === "mount").map((flag) => flag.getValue() ?? ""),
    rest: parsed.getArgumentsContent()?.trim() ?? "",
  };
}

export function parseDockerfile(text: string, file: string): Dockerfile {
  const dockerfile: Dockerfile = { preamble: [], stages: [] };
  for (const parsed of DockerfileParser.parse(text).getInstructions()) {
    const instruction = instructionOf(parsed, file);
    const { place, keyword, rest } = instruction;
    const refuse = (cause: string): never => {
      throw new ToolError(`${place}: dockerfile parse error: ${cause}${pastedTextHint(text)}`);
    };
    if (!Object.hasOwn(Keyword, keyword)) refuse(`unknown instruction: ${parsed.getInstruction()}`);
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
