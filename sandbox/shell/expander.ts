// Words become pieces, each of which remembers how it was quoted. Pieces are then joined into one text or pattern,
// or, for a command's arguments, split at blanks and matched against file names.

import type { Assignment, CommandArgument, ParameterExpansionPart, ParsedScript, Word, WordPart } from "unbash";
import type { Host } from "../kernel/host";
import type { Kernel } from "../kernel/kernel";
import { Arithmetic } from "./arithmetic";
import { expandBraces } from "./braces";
import { ShellError, unsupported } from "./errors";
import { SHELL_LIMITS } from "./limits";
import { escapePattern, escapeRegExp, glob, hasWildcard, removeAffix, replaceMatches } from "./patterns";
import type { Scope } from "./scope";

interface Piece {
  text: string;
  /** `expanded` is unquoted, and may be split. `boundary` stands between the arguments of `"$@"`. */
  kind: "quoted" | "bare" | "expanded" | "boundary";
}

export interface Surroundings {
  scope: Scope;
  kernel: Kernel;
  host: Host;
  /** Runs a script and gives what it printed. */
  capture(script: ParsedScript): Promise<string>;
}

export class Expander {
  readonly scope: Scope;
  readonly arithmetic: Arithmetic = new Arithmetic(this);

  constructor(private readonly surroundings: Surroundings) {
    this.scope = surroundings.scope;
  }

  async arguments(words: readonly CommandArgument[]): Promise<string[]> {
    const lists: string[][] = [];
    for (const word of words) {
      lists.push(word.type === "Word" ? await this.fields(word) : [`${word.name}=${await this.assigned(word)}`]);
    }
    return lists.flat();
  }

  /** The value that `NAME=word` or `NAME+=word` gives. */
  async assigned({ name, value, index, append, text }: Assignment): Promise<string> {
    if (index || value.type === "ArrayValue") throw unsupported(`arrays, as in ${text}`);
    return (append ? (this.scope.get(name) ?? "") : "") + (await this.text(value));
  }

  /** The arguments that a word stands for. */
  async fields(word: Word): Promise<string[]> {
    const results: string[] = [];
    for (const alternative of expandBraces(word)) {
      for (const field of splitFields(await this.piecesOf(alternative), this.scope.get("IFS") ?? " \t\n")) {
        const pattern = patternOf(field);
        const paths = hasWildcard(pattern) ? glob(this.surroundings.host.files, this.scope.cwd, pattern) : [];
        for (const text of paths.length > 0 ? paths : [textOf(field)]) results.push(text);
      }
      if (results.length > SHELL_LIMITS.words) throw new ShellError("Argument list too long");
    }
    return results;
  }

  async text(word: Word): Promise<string> {
    return textOf(await this.piecesOf(word));
  }

  async pattern(word: Word): Promise<string> {
    return patternOf(await this.piecesOf(word));
  }

  async regExpSource(word: Word): Promise<string> {
    const pieces = await this.piecesOf(word);
    return pieces.map(({ kind, text }) => (kind === "quoted" ? escapeRegExp(text) : text)).join("");
  }

  /** Expands as between double quotes. */
  async join(parts: readonly WordPart[]): Promise<string> {
    return textOf(await this.expandParts(parts, true));
  }

  async substitute(script: ParsedScript | undefined): Promise<string> {
    const output = script ? await this.surroundings.capture(script) : "";
    let end = output.length;
    while (output[end - 1] === "\n") end--;
    return output.slice(0, end);
  }

  parameter(name: string): string | undefined {
    const { scope } = this;
    if (/^\d+$/.test(name)) return [scope.name, ...scope.args][Number(name)];
    if (name === "?") return String(scope.status);
    if (name === "#") return String(scope.args.length);
    if (name === "!") return scope.lastBackgroundPid?.toString();
    if (name === "@" || name === "*") return scope.args.join(" ");
    if (name === "$") return "100";
    if (name === "RANDOM") return String(this.surroundings.kernel.random.integer(0, 32_767));
    return scope.get(name);
  }

  private async piecesOf(word: Word, quoted = false): Promise<Piece[]> {
    const pieces = word.parts ? await this.expandParts(word.parts, quoted) : literal(word.text, word.value, quoted);
    const [first, ...rest] = pieces;
    if (first?.kind !== "bare" || !/^~(\/|$)/.test(word.text)) return pieces;
    return [{ text: this.scope.get("HOME") ?? "~", kind: "quoted" }, { ...first, text: first.text.slice(1) }, ...rest];
  }

  private async expandParts(parts: readonly WordPart[], quoted: boolean): Promise<Piece[]> {
    const pieces: Piece[][] = [];
    for (const part of parts) pieces.push(await this.expandPart(part, quoted));
    return pieces.flat();
  }

  private async expandPart(part: WordPart, quoted: boolean): Promise<Piece[]> {
    switch (part.type) {
      case "Literal":
        return literal(part.text, part.value, quoted);
      case "Glob":
      case "BraceExpansion":
        if (!part.parts) return literal(part.text, part.text, quoted);
        return [
          { text: part.text[0]!, kind: "bare" },
          ...(await this.expandParts(part.parts, quoted)),
          { text: part.text.at(-1)!, kind: "bare" },
        ];
      case "SingleQuoted":
      case "AnsiCQuoted":
        return result(part.value, true);
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length > 0 ? this.expandParts(part.parts, true) : result("", true);
      case "SimpleExpansion":
        return this.expandName(part.text.slice(1), quoted);
      case "ParameterExpansion":
        return this.expandParameter(part, quoted);
      case "CommandExpansion":
        return result(await this.substitute(part.script), quoted);
      case "ArithmeticExpansion":
        return result(String(await this.arithmetic.evaluate(part.expression)), quoted);
      case "ProcessSubstitution":
        throw unsupported(`process substitution, as in ${part.text}`);
      case "ExtendedGlob":
        throw unsupported(`extended patterns, as in ${part.text}`);
    }
  }

  private expandName(name: string, quoted: boolean): Piece[] {
    if (name !== "@") return result(this.required(name), quoted);
    const boundary: Piece = { text: " ", kind: "boundary" };
    return this.scope.args.flatMap((arg) => [boundary, ...result(arg, quoted)]).slice(1);
  }

  private required(name: string): string {
    const value = this.parameter(name);
    if (value === undefined && this.scope.options.nounset) throw new ShellError(`${name}: unbound variable`);
    return value ?? "";
  }

  private async expandParameter(part: ParameterExpansionPart, quoted: boolean): Promise<Piece[]> {
    const { parameter: name, operation } = part;
    if (part.index) throw unsupported(`arrays, as in ${part.text}`);
    if (part.prefix === "!") throw unsupported(`indirect variables, as in ${part.text}`);
    if (part.prefix === "#") return result(String(Array.from(this.required(name)).length), quoted);
    if (!operation) return this.expandName(name, quoted);
    if (operation.type !== "Default") return result(await this.edit(this.required(name), part), quoted);

    const value = this.parameter(name);
    const isSet = operation.operator.startsWith(":") ? Boolean(value) : value !== undefined;
    const action = operation.operator.at(-1);
    if (action === "+" && !isSet) return result("", quoted);
    if (action !== "+" && isSet) return this.expandName(name, quoted);
    const operand = await this.piecesOf(operation.operand, quoted);
    if (action === "?") throw new ShellError(`${name}: ${textOf(operand) || "parameter null or not set"}`);
    if (action === "=") this.scope.set(name, textOf(operand));
    return [
      ...result("", quoted),
      ...operand.map((piece) => (piece.kind === "bare" ? result(piece.text, false)[0]! : piece)),
    ];
  }

  private async edit(value: string, { operation, text }: ParameterExpansionPart): Promise<string> {
    switch (operation?.type) {
      case "Remove":
        return removeAffix(value, operation.operator, await this.pattern(operation.operand));
      case "Replace": {
        const pattern = await this.pattern(operation.pattern);
        return replaceMatches(value, operation.operator, pattern, await this.text(operation.replacement));
      }
      case "Slice": {
        if (/^\$\{[@*]/.test(text)) break;
        const rest = Array.from(value).slice(await this.integer(operation.offset));
        return rest.slice(0, operation.length && (await this.integer(operation.length))).join("");
      }
      case "CaseModification":
        return value.replace(operation.operator.length === 1 ? /^./su : /.+/su, (letters) =>
          operation.operator.startsWith("^") ? letters.toUpperCase() : letters.toLowerCase(),
        );
    }
    throw unsupported(`the expansion ${text}`);
  }

  async integer(word: Word): Promise<number> {
    return Number(await this.arithmetic.evaluateText(await this.text(word)));
  }
}

function result(text: string, quoted: boolean): Piece[] {
  return [{ text, kind: quoted ? "quoted" : "expanded" }];
}

function literal(source: string, value: string, quoted: boolean): Piece[] {
  if (quoted) return result(value, true);
  return [...source.matchAll(/\\(.)|[^\\]+|\\/gs)]
    .filter(([, escaped]) => escaped !== "\n")
    .map(([text, escaped]) => (escaped ? { text: escaped, kind: "quoted" } : { text, kind: "bare" }));
}

function textOf(pieces: Piece[]): string {
  const length = pieces.reduce((sum, piece) => sum + piece.text.length, 0);
  if (length > SHELL_LIMITS.textLength) throw new ShellError("a word is too long");
  return pieces.map((piece) => piece.text).join("");
}

function patternOf(pieces: Piece[]): string {
  return pieces.map((piece) => (piece.kind === "quoted" ? escapePattern(piece.text) : piece.text)).join("");
}

/** Matches one separator of fields: blanks, or another character of `IFS` with the blanks around it. */
export function fieldSeparator(ifs: string): RegExp {
  const members = (characters: string): string => `[${characters.replace(/[\\\]^-]/g, "\\$&")}]`;
  const blanks = members(ifs.replace(/\S/g, ""));
  return new RegExp(`(${blanks}+(?:${members(ifs.replace(/\s/g, ""))}${blanks}*)?|${members(ifs)}${blanks}*)`);
}

function splitFields(pieces: Piece[], ifs: string): Piece[][] {
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.kind === "boundary") fields.push([]);
    else if (piece.kind !== "expanded") fields.at(-1)!.push(piece);
    else {
      for (const [index, text] of piece.text.split(fieldSeparator(ifs)).entries()) {
        if (index % 2 === 0 && text) fields.at(-1)!.push({ text, kind: "expanded" });
        if (index % 2 === 0) continue;
        // Blanks run together, but two commas have an empty field between them.
        if (text.trim()) fields.at(-1)!.push({ text: "", kind: "quoted" });
        fields.push([]);
      }
    }
  }
  return fields.filter((field) => field.length > 0);
}
