// Words become pieces. Those are then joined into one text or pattern, or, for a command's arguments, split at blanks
// and matched against file names.

import type { ParsedScript, Word, WordPart } from "unbash";
import type { Host } from "../kernel/host";
import type { Kernel } from "../kernel/kernel";
import { Arithmetic } from "./arithmetic";
import { expandBraces } from "./braces";
import { ShellError, unsupported } from "./errors";
import { SHELL_LIMITS } from "./limits";
import { expandParameter } from "./parameters";
import { escapeRegExp, glob, hasWildcard } from "./patterns";
import { literal, patternOf, result, splitFields, textOf, type Piece } from "./pieces";
import { OWN_PID, splitSubscript, type Scope } from "./scope";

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
  private openSubscripts = 0;

  constructor(private readonly surroundings: Surroundings) {
    this.scope = surroundings.scope;
  }

  async arguments(words: readonly Word[]): Promise<string[]> {
    const lists: string[][] = [];
    for (const word of words) lists.push(await this.fields(word));
    return lists.flat();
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
    if (name === "$") return OWN_PID;
    if (name === "RANDOM") return String(this.surroundings.kernel.random.integer(0, 32_767));
    return scope.get(name);
  }

  /** Which element `name[subscript]` is. */
  async key(name: string, subscript: string): Promise<string> {
    const { associative, end } = this.scope.elements(name);
    if (associative) return subscript;
    if (++this.openSubscripts > SHELL_LIMITS.depth)
      throw new ShellError(`${name}: expression recursion level exceeded`);
    const index = Number(await this.arithmetic.evaluateText(subscript).finally(() => this.openSubscripts--));
    if (index < -end) throw new ShellError(`${name}[${subscript}]: bad array subscript`);
    return String(index < 0 ? end + index : index);
  }

  /** `target` is a variable's name, or an element such as `a[i]`. */
  async load(target: string): Promise<string | undefined> {
    const [name, subscript] = splitSubscript(target);
    return subscript === undefined
      ? this.parameter(name)
      : this.scope.elements(name).get(await this.key(name, subscript));
  }

  /** `undefined` unsets. */
  async store(target: string, value: string | undefined): Promise<void> {
    const [name, subscript] = splitSubscript(target);
    if (subscript === undefined) return this.scope.set(name, value);
    this.scope.writable(name);
    const key = await this.key(name, subscript);
    if (value === undefined) this.scope.array(name).delete(key);
    else this.scope.array(name).set(key, value);
  }

  async piecesOf(word: Word, quoted = false): Promise<Piece[]> {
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
        return expandParameter(this, { parameter: part.text.slice(1), text: part.text }, quoted);
      case "ParameterExpansion":
        return expandParameter(this, part, quoted);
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

  async integer(word: Word): Promise<number> {
    return Number(await this.arithmetic.evaluateText(await this.text(word)));
  }
}
