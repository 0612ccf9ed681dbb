import type { Sink } from "../../kernel/streams";
import { positionAfter, widthOf, withoutControls } from "./layout";

/** Enough to know the cursor's column after any line that a person types. */
const REMEMBERED_CHARACTERS = 8192;

/** What a terminal shows. It turns line feeds into CRLF, and knows where on its row the cursor is. */
export class Display {
  columns = 80;
  private lastLine = "";

  constructor(private readonly output: (text: string) => void) {}

  write(text: string): void {
    if (!text) return;
    const lineStart = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    this.lastLine = ((lineStart > 0 ? "" : this.lastLine) + text.slice(lineStart)).slice(-REMEMBERED_CHARACTERS);
    this.output(text.replace(/\r?\n/g, "\r\n"));
  }

  /** Starts a row, unless the cursor is at the start of one. */
  freshLine(): void {
    if (withoutControls(this.lastLine)) this.write("\n");
  }

  /** Takes back text that was the last thing written, even across a wrapped row. */
  erase(text: string): void {
    if (!text || !this.lastLine.endsWith(text)) return;
    const kept = this.lastLine.slice(0, -text.length);
    const [from, to] = [positionAfter(this.lastLine, this.columns), positionAfter(kept, this.columns)];
    const isRowFull = to.column >= this.columns;
    const rowsUp = from.row - to.row;
    // Only writing a row's last character leaves the cursor waiting to wrap.
    const last = isRowFull ? Array.from(withoutControls(kept)).at(-1)! : "";
    this.output(`${rowsUp > 0 ? `\x1b[${rowsUp}A` : ""}\x1b[${to.column - widthOf(last) + 1}G\x1b[J${last}`);
    this.lastLine = kept;
  }
}

/** Decodes a program's output, which may cut a character in two. */
export function textSink(onText: (text: string) => void): Sink {
  const decoder = new TextDecoder();
  return { tty: true, write: (data) => onText(decoder.decode(data, { stream: true })) };
}

export const CLEAR_SCREEN = "\x1b[H\x1b[2J";
