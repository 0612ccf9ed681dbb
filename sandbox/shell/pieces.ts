// The pieces of an expanded word, each of which remembers how it was quoted.

import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";
import { escapePattern } from "./patterns";

export interface Piece {
  text: string;
  /** `expanded` is unquoted, and may be split. `boundary` stands between the arguments of `"$@"`. */
  kind: "quoted" | "bare" | "expanded" | "boundary";
}

export function result(text: string, quoted: boolean): Piece[] {
  return [{ text, kind: quoted ? "quoted" : "expanded" }];
}

export function literal(source: string, value: string, quoted: boolean): Piece[] {
  if (quoted) return result(value, true);
  return [...source.matchAll(/\\(.)|[^\\]+|\\/gs)]
    .filter(([, escaped]) => escaped !== "\n")
    .map(([text, escaped]) => (escaped ? { text: escaped, kind: "quoted" } : { text, kind: "bare" }));
}

export function textOf(pieces: Piece[]): string {
  const length = pieces.reduce((sum, piece) => sum + piece.text.length, 0);
  if (length > SHELL_LIMITS.textLength) throw new ShellError("a word is too long");
  return pieces.map((piece) => piece.text).join("");
}

export function patternOf(pieces: Piece[]): string {
  return pieces.map((piece) => (piece.kind === "quoted" ? escapePattern(piece.text) : piece.text)).join("");
}

/** Matches one separator of fields: blanks, or another character of `IFS` with the blanks around it. */
export function fieldSeparator(ifs: string): RegExp {
  const members = (characters: string): string => `[${characters.replace(/[\\\]^-]/g, "\\$&")}]`;
  const blanks = members(ifs.replace(/\S/g, ""));
  return new RegExp(`(${blanks}+(?:${members(ifs.replace(/\s/g, ""))}${blanks}*)?|${members(ifs)}${blanks}*)`);
}

export function splitFields(pieces: Piece[], ifs: string): Piece[][] {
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
