import { parse, type Word } from "unbash";
import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";

const TOO_MANY = `brace expansion makes more than ${SHELL_LIMITS.words} words`;

/** `a{1..3}` and `{x,y}.py`. As in bash, this rewrites the text before anything else is expanded. */
export function expandBraces(word: Word): Word[] {
  if (!word.parts?.some((part) => part.type === "BraceExpansion")) return [word];
  let texts = [""];
  for (const part of word.parts) {
    const choices = part.type === "BraceExpansion" ? choicesOf(part.text) : [part.text];
    if (texts.length * choices.length > SHELL_LIMITS.words) throw new ShellError(TOO_MANY);
    texts = texts.flatMap((text) => choices.map((choice) => text + choice));
  }
  return texts.flatMap((text) => wordOf(text) ?? []);
}

function wordOf(text: string): Word | undefined {
  if (/^[\w.-]+$/.test(text)) return { type: "Word", text, value: text, pos: 0, end: text.length };
  const command = parse(`: ${text.replace(/^#/, "\\#")}`).commands[0]?.command;
  const word = command?.type === "Command" ? command.args[0] : undefined;
  return word?.type === "Word" ? word : undefined;
}

function choicesOf(braces: string): string[] {
  const inside = braces.slice(1, -1);
  const alternatives = splitAtCommas(inside);
  if (alternatives.length === 1) return range(inside) ?? [braces];
  return alternatives.flatMap((text) => {
    const word = wordOf(text);
    return word ? expandBraces(word).map((expanded) => expanded.text) : [text];
  });
}

function splitAtCommas(text: string): string[] {
  const pieces = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === "{" || token === "(") depth++;
    if (token === "}" || token === ")") depth--;
    if (token === "," && depth === 0) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return pieces;
}

function range(text: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d+))?$/.exec(text);
  if (!match) return undefined;
  const [, first = "", last = "", firstLetter, lastLetter, stride] = match;
  const from = firstLetter?.charCodeAt(0) ?? Number(first);
  const to = lastLetter?.charCodeAt(0) ?? Number(last);
  const step = (Number(stride) || 1) * (from <= to ? 1 : -1);
  const length = Math.floor((to - from) / step) + 1;
  if (!(length <= SHELL_LIMITS.words)) throw new ShellError(TOO_MANY);
  const width = [first, last].some((end) => /^-?0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    return firstLetter ? String.fromCharCode(value) : padNumber(String(value), width);
  });
}

/** Zeros go after the sign. */
export function padNumber(digits: string, width: number): string {
  return /^[-+]/.test(digits) ? digits[0] + digits.slice(1).padStart(width - 1, "0") : digits.padStart(width, "0");
}
