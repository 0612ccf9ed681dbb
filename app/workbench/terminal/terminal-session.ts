import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal, type IMarker, type ITheme } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import type { LiveMachine, TerminalHandle } from "../../../sandbox/host/shared/api";
import type { Palette } from "../palette";
import { findError, type PrintedError } from "./find-error";
import { screenWriter } from "./screen-writer";

const FONT = '"JetBrains Mono Variable", ui-monospace, monospace';
const FONT_PIXELS = 12;
const CTRL_C = "\x03";
const CTRL_BACKSLASH = "\x1c";

function themeOf(palette: Palette): ITheme {
  return {
    red: palette.bad,
    green: palette.good,
    yellow: palette.warn,
    blue: palette.info,
    magenta: palette.violet,
    background: palette.surface,
    foreground: palette.text,
    brightBlack: palette["text-muted"],
    cursor: palette.accent,
    cursorAccent: palette.surface,
    selectionBackground: `${palette.info}40`,
  };
}

/** One terminal of the machine and its screen, which outlives being hidden or moved. */
export class TerminalSession {
  /** The command line that is running, or null at the prompt. */
  running: string | null = null;
  /** Stop has been pressed, and the program is still there. */
  interrupted = false;
  /** The program's file has been edited since it started. */
  outdated = false;
  /** The error that the last command ended with, while its stack trace has pushed it out of view. */
  hiddenError: PrintedError | undefined;

  readonly #screen = new Terminal({
    fontFamily: FONT,
    fontSize: FONT_PIXELS,
    scrollback: 5000,
    allowProposedApi: true,
    drawBoldTextInBrightColors: false,
    minimumContrastRatio: 4.5,
  });
  readonly #element = Object.assign(document.createElement("div"), { style: "height: 100%" });
  readonly #fit = new FitAddon();
  readonly #handle: TerminalHandle;
  #commandStart: IMarker | undefined;
  #afterEscape = false;
  #wantsFocus = false;

  constructor(
    readonly number: number,
    public group: number,
    machine: LiveMachine,
    private readonly onChange: () => void,
  ) {
    this.#handle = machine.openTerminal({
      output: screenWriter(this.#screen),
      running: (command) => this.#setRunning(command),
    });
    this.#handle.resize(this.#screen.cols, this.#screen.rows);
    // The machine's line editor counts an emoji as two cells, as Unicode 11 does.
    this.#screen.loadAddon(new Unicode11Addon());
    this.#screen.unicode.activeVersion = "11";
    this.#screen.loadAddon(this.#fit);
    this.#screen.onData((keys) => this.#handle.input(keys));
    this.#screen.onResize(({ cols, rows }) => this.#handle.resize(cols, rows));
    this.#screen.onWriteParsed(() => this.#lookForError());
    this.#screen.onScroll(() => this.#lookForError());
    this.#screen.attachCustomKeyEventHandler((event) => !this.#isForBrowser(event));
  }

  /** Shows the screen in `parent` until the returned function is called. */
  attach(parent: HTMLElement): () => void {
    parent.append(this.#element);
    const observer = new ResizeObserver(() => {
      // A pane that a narrow screen hides has no size to fit.
      if (parent.clientWidth < 100 || parent.clientHeight < 20) return;
      if (!this.#screen.element) this.#open();
      this.#fit.fit();
      this.#lookForError();
      if (this.#wantsFocus) this.focus();
    });
    // xterm measures its font only once.
    const observe = (): void => {
      if (this.#element.parentElement === parent) observer.observe(parent);
    };
    document.fonts.load(`${FONT_PIXELS}px ${FONT}`).then(observe, observe);
    return () => {
      observer.disconnect();
      if (this.#element.parentElement === parent) this.#element.remove();
    };
  }

  configure(palette: Palette, screenReaderMode: boolean): void {
    Object.assign(this.#screen.options, { theme: themeOf(palette), screenReaderMode });
  }

  run(command: string): void {
    // Busy from now, so that a second Run before the machine has answered takes another terminal.
    this.#setRunning(command);
    this.#screen.scrollToBottom();
    this.#handle.run(command, true);
  }

  /** Ctrl+C first. Pressed again, it kills a program that outlived that. */
  stop(): void {
    this.#handle.input(this.interrupted ? CTRL_BACKSLASH : CTRL_C);
    this.interrupted = true;
    this.onChange();
  }

  /** The machine keeps the command until the prompt is back. */
  restart(): void {
    if (this.running === null) return;
    this.outdated = false;
    this.stop();
    this.#handle.run(this.running);
  }

  noteEdit(path: string): void {
    if (this.outdated || this.interrupted || !this.running?.split(/[\s;&|'"]|\.\//).includes(path)) return;
    this.outdated = true;
    this.onChange();
  }

  clear(): void {
    this.#screen.clear();
    this.#lookForError();
  }

  scrollToError(): void {
    if (this.hiddenError) this.#screen.scrollToLine(this.hiddenError.row);
    this.focus();
  }

  focus(): void {
    this.#screen.focus();
    this.#wantsFocus = document.activeElement !== this.#screen.textarea;
  }

  dispose(): void {
    this.#handle.close();
    this.#element.remove();
    this.#screen.dispose();
  }

  #open(): void {
    this.#screen.open(this.#element);
    this.#screen.textarea!.ariaLabel = `Terminal ${this.number} input. To leave, press Escape and then Tab.`;
  }

  #setRunning(command: string | null): void {
    this.running = command;
    this.interrupted = false;
    this.outdated = false;
    if (command !== null) {
      this.#commandStart?.dispose();
      this.#commandStart = this.#screen.registerMarker();
    }
    this.#lookForError();
    this.onChange();
  }

  #lookForError(): void {
    const buffer = this.#screen.buffer.active;
    // A marker that has left the scrollback is at line -1.
    const firstRow = Math.max(0, this.#commandStart?.line ?? 0);
    const error = this.running === null ? findError(buffer, firstRow) : undefined;
    const hidden = error && error.row < buffer.viewportY ? error : undefined;
    if (hidden?.row === this.hiddenError?.row) return;
    this.hiddenError = hidden;
    this.onChange();
  }

  /** Keys that leave the terminal, copy or paste. */
  #isForBrowser(event: KeyboardEvent): boolean {
    if (event.type !== "keydown") return false;
    const key = event.key.toLowerCase();
    const leaves = key === "tab" && (event.shiftKey || this.#afterEscape);
    this.#afterEscape = key === "escape";
    const usesClipboard = event.ctrlKey && (key === "v" || (key === "c" && this.#screen.hasSelection()));
    // Once the text is copied, the next Ctrl+C is for the program.
    if (usesClipboard) setTimeout(() => this.#screen.clearSelection(), 100);
    return leaves || usesClipboard || this.#afterEscape;
  }
}
