import type { Source } from "../../kernel/streams";
import { encodeText } from "../../bytes/text";
import type { Key } from "./keys";
import { previousBoundary, withTabsAsSpaces } from "./layout";

export interface Echo {
  write(text: string): void;
  /** Takes back text that was the last thing written. */
  erase(text: string): void;
}

/** Standard input while a command runs, in a terminal's cooked mode: keys are echoed, and handed over by the line. */
export class KeyboardInput implements Source {
  readonly tty = true;
  private line = "";
  /** Finished lines that nobody has read. Null is Ctrl+D. */
  private readonly unread: (string | null)[] = [];
  private reader: ((data: Uint8Array | null) => void) | undefined;

  /** `ahead` came with the command itself. It is shown only once it is clear whether a program or the prompt takes it. */
  constructor(
    private readonly echo: Echo,
    private readonly ahead: Key[],
  ) {}

  read(onData: (data: Uint8Array | null) => void): () => void {
    this.reader = onData;
    // The reader must have the returned function before its first line comes, or it could not stop after one.
    void Promise.resolve().then(() => this.type([]));
    return () => {
      if (this.reader === onData) this.reader = undefined;
    };
  }

  type(keys: Key[]): void {
    this.deliver();
    while (this.ahead.length > 0 && (this.reader || keys.length > 0)) this.press(this.ahead.shift()!);
    for (const key of keys) this.press(key);
  }

  /** Empties this, and gives what was typed but never read, as keys for the next prompt. */
  takeRest(): Key[] {
    const lines = this.unread.splice(0).filter((line) => line?.endsWith("\n"));
    const keys = lines.flatMap((line): Key[] => [{ name: "text", text: line!.slice(0, -1) }, { name: "enter" }]);
    if (this.line) keys.push({ name: "text", text: this.line });
    this.line = "";
    return [...keys, ...this.ahead.splice(0)];
  }

  private press(key: Key): void {
    switch (key.name) {
      case "text":
        for (const piece of key.text.split(/(?<=\n)/)) this.add(piece);
        return;
      case "enter":
        return this.add("\n");
      case "tab":
        return this.add("\t");
      case "backspace":
        return this.eraseFrom(previousBoundary(this.line, this.line.length));
      case "cutWordBefore":
        return this.eraseFrom(this.line.trimEnd().lastIndexOf(" ") + 1);
      case "cutToStart":
        return this.eraseFrom(0);
      case "endOfInput":
        return this.finishLine();
    }
  }

  private add(text: string): void {
    this.line += text;
    this.echo.write(withTabsAsSpaces(text));
    if (text.endsWith("\n")) this.finishLine();
  }

  private eraseFrom(index: number): void {
    this.echo.erase(withTabsAsSpaces(this.line.slice(index)));
    this.line = this.line.slice(0, index);
  }

  private finishLine(): void {
    this.unread.push(this.line || null);
    this.line = "";
    this.deliver();
  }

  private deliver(): void {
    while (this.reader && this.unread.length > 0) {
      const line = this.unread.shift();
      this.reader(line ? encodeText(line) : null);
    }
  }
}
