import type { Key } from "./keys";
import { nextBoundary, positionAfter, previousBoundary, withTabsAsSpaces, type Position } from "./layout";

export interface Screen {
  readonly columns: number;
  write(text: string): void;
}

/** One line being typed, drawn after its prompt. It starts at the left edge, and may wrap or hold line feeds. */
export class LineEditor {
  text = "";
  cursor = 0;
  /** How many rows below the prompt's first the terminal's cursor is. */
  private cursorRow = 0;
  private lastCut = "";
  /** The history, as edited at this prompt, and then the new line. */
  private readonly entries: string[];
  private entry: number;

  constructor(
    private readonly screen: Screen,
    private readonly prompt: string,
    history: readonly string[],
  ) {
    this.entries = [...history, ""];
    this.entry = history.length;
  }

  press(key: Key): void {
    const { text, cursor } = this;
    switch (key.name) {
      case "text":
        return this.insert(key.text);
      case "yank":
        return this.insert(this.lastCut);
      case "backspace":
        return this.replace(previousBoundary(text, cursor), cursor, "");
      case "delete":
      case "endOfInput":
        return this.replace(cursor, nextBoundary(text, cursor), "");
      case "left":
        return this.show(text, previousBoundary(text, cursor));
      case "right":
        return this.show(text, nextBoundary(text, cursor));
      case "home":
        return this.show(text, 0);
      case "end":
        return this.show(text, text.length);
      case "wordLeft":
        return this.show(text, this.wordStart());
      case "wordRight":
        return this.show(text, this.wordEnd());
      case "cutWordBefore":
        return this.cut(this.wordStart(), cursor);
      case "cutWordAfter":
        return this.cut(cursor, this.wordEnd());
      case "cutToStart":
        return this.cut(0, cursor);
      case "cutToEnd":
        return this.cut(cursor, text.length);
      case "up":
        return this.recall(this.entry - 1);
      case "down":
        return this.recall(this.entry + 1);
    }
  }

  replace(start: number, end: number, replacement: string): void {
    this.show(this.text.slice(0, start) + replacement + this.text.slice(end), start + replacement.length);
  }

  /** Takes the prompt and the line off the screen, so that something else can be written there. */
  erase(): void {
    this.screen.write(`${moveUp(this.cursorRow)}\r\x1b[J`);
    this.cursorRow = 0;
  }

  /** Draws the prompt and the line from where the cursor is. */
  draw(): void {
    const end = this.positionOf(this.text.length);
    // A full row leaves the cursor on its last cell. Writing a space makes the terminal wrap.
    const wrap = end.column >= this.screen.columns ? " \r" : "";
    const target = this.cellOf(this.cursor);
    const back =
      this.cursor < this.text.length
        ? `${moveUp(this.cellOf(this.text.length).row - target.row)}\x1b[${target.column + 1}G`
        : "";
    this.screen.write(this.prompt + withTabsAsSpaces(this.text) + wrap + back);
    this.cursorRow = target.row;
  }

  /** Leaves the line on the screen, with `mark` after it, and moves to a new row. */
  leave(mark = ""): void {
    const { text, cursor } = this;
    if (cursor < text.length) this.show(text, text.length);
    this.cursor = cursor;
    const onFreshRow = !mark && this.cellOf(text.length).column === 0;
    this.screen.write(onFreshRow ? "\x1b[K" : `${mark}\n`);
    this.cursorRow = 0;
  }

  private insert(addition: string): void {
    const staysOnRow =
      this.cursor === this.text.length &&
      /^[ -~]*$/.test(addition) &&
      this.cellOf(this.cursor).column + addition.length < this.screen.columns;
    if (!staysOnRow) return this.replace(this.cursor, this.cursor, addition);
    // Plain typing needs no redraw, which a screen reader would read out again.
    this.text += addition;
    this.cursor = this.text.length;
    this.screen.write(addition);
  }

  private cut(start: number, end: number): void {
    if (start < end) this.lastCut = this.text.slice(start, end);
    this.replace(start, end, "");
  }

  private recall(entry: number): void {
    const text = this.entries[entry];
    if (text === undefined) return;
    this.entries[this.entry] = this.text;
    this.entry = entry;
    this.show(text, text.length);
  }

  private show(text: string, cursor: number): void {
    this.erase();
    this.text = text;
    this.cursor = cursor;
    this.draw();
  }

  private wordStart(): number {
    let start = this.text.slice(0, this.cursor).trimEnd().length;
    while (start > 0 && /\S/.test(this.text[start - 1]!)) start--;
    return start;
  }

  private wordEnd(): number {
    return this.cursor + /^\s*\S*/.exec(this.text.slice(this.cursor))![0].length;
  }

  private positionOf(index: number): Position {
    return positionAfter(this.prompt + withTabsAsSpaces(this.text.slice(0, index)), this.screen.columns);
  }

  private cellOf(index: number): Position {
    const position = this.positionOf(index);
    if (position.column < this.screen.columns) return position;
    // A line feed after a full row takes no row of its own.
    if (this.text[index] === "\n") return { row: position.row, column: position.column - 1 };
    return { row: position.row + 1, column: 0 };
  }
}

function moveUp(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}
