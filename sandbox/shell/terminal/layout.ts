import { eastAsianWidth } from "get-east-asian-width";

const TAB_COLUMNS = 4;
const ESCAPE = "\x1b";
const CONTROL_SEQUENCE = new RegExp(`${ESCAPE}\\[[0-?]*[@-~]`, "g");
const GRAPHEMES = new Intl.Segmenter();

export interface Position {
  row: number;
  /** Equal to the terminal's width when the row is full: the next character goes on the next row. */
  column: number;
}

export function withoutControls(text: string): string {
  return text.replace(CONTROL_SEQUENCE, "");
}

function cellsOf(character: string): number {
  return /[\p{Mn}\p{Me}\p{Cf}\p{Cc}]/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0)!);
}

export function widthOf(text: string): number {
  return positionAfter(text, Infinity).column;
}

/** Where the cursor stands once `text` is written from the start of a row. */
export function positionAfter(text: string, columns: number): Position {
  let row = 0;
  let column = 0;
  for (const character of withoutControls(text)) {
    const cells = cellsOf(character);
    if (character === "\n" || column + cells > columns) {
      row++;
      column = 0;
    }
    column += cells;
  }
  return { row, column };
}

/** A real tab stops at the margin and never wraps, so its width cannot be known from the text. */
export function withTabsAsSpaces(text: string): string {
  return text.replaceAll("\t", " ".repeat(TAB_COLUMNS));
}

/** Where the character that a reader sees before `index` starts. */
export function previousBoundary(text: string, index: number): number {
  return GRAPHEMES.segment(text).containing(index - 1)?.index ?? 0;
}

export function nextBoundary(text: string, index: number): number {
  const grapheme = GRAPHEMES.segment(text).containing(index);
  return grapheme ? grapheme.index + grapheme.segment.length : text.length;
}
