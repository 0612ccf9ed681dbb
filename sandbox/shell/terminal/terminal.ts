// A terminal is either at its prompt, where the line editor takes the keys, or running a line, whose standard input
// takes them.

import type { Kernel } from "../../kernel/kernel";
import type { Commands } from "../context";
import { SHELL_LIMITS } from "../limits";
import { HOME_DIR, Shell } from "../shell";
import { isUnfinished } from "../syntax";
import { SIGNAL_EXIT_CODES, type Job } from "../../kernel/streams";
import { CLEAR_SCREEN, Display, textSink } from "./display";
import { columns } from "../../text/columns";
import { complete } from "./completion";
import { KeyboardInput } from "./keyboard-input";
import { KeyReader, type Key } from "./keys";
import { LineEditor } from "./line-editor";

const BRACKETED_PASTE_ON = "\x1b[?2004h";
/** Undoes colours and a hidden cursor that a program left behind. */
const RESET_STYLE = "\x1b[0m\x1b[?25h";
const CONTINUATION_PROMPT = "> ";

export interface TerminalEvents {
  output(text: string): void;
  /** The command line that is running, or null at the prompt. */
  running(command: string | null): void;
}

type State =
  | { name: "prompt"; editor: LineEditor; earlierLines: string }
  | { name: "running"; job: Job; keyboard: KeyboardInput }
  | { name: "closed" };

function fromHome(folder: string): string {
  return `${folder}/`.startsWith(`${HOME_DIR}/`) ? `~${folder.slice(HOME_DIR.length)}` : folder;
}

export class Terminal {
  private readonly shell: Shell;
  private readonly display: Display;
  private readonly keyReader = new KeyReader();
  private readonly stdout = textSink((text) => this.show(text));
  private readonly stderr = textSink((text) => this.show(text));
  private state: State = { name: "closed" };
  /** Lines that `run` was given while another ran. */
  private readonly waitingCommands: [command: string, folder?: string][] = [];
  /** What the learner had typed when `run` took the prompt. */
  private draft = "";
  /** The unfinished last line of a background job, kept back so that it does not run into the prompt. */
  private heldOutput = "";

  constructor(
    kernel: Kernel,
    private readonly commands: Commands,
    private readonly events: TerminalEvents,
  ) {
    this.shell = new Shell(kernel, commands, { interactive: true, env: { TERM: "xterm-256color" } });
    this.display = new Display((text) => events.output(text));
    this.prompt();
  }

  input(keys: string): void {
    this.press(this.keyReader.read(keys));
  }

  resize(columns: number, rows: number): void {
    this.shell.scope.override("COLUMNS", String(columns));
    this.shell.scope.override("LINES", String(rows));
    if (columns === this.display.columns) return;
    this.aroundPrompt(() => (this.display.columns = Math.max(2, columns)));
  }

  /** Runs a line as if it were typed at the prompt: now, or else when the prompt is back. It goes to `folder` first. */
  run(command: string, folder?: string): void {
    const { state } = this;
    if (state.name !== "prompt") return void this.waitingCommands.push([command, folder]);
    const move = folder === undefined || folder === this.shell.scope.cwd ? "" : `cd ${fromHome(folder)}; `;
    const line = move + command.replaceAll("\r\n", "\n").trim();
    this.draft = state.earlierLines + state.editor.text;
    state.editor.replace(0, state.editor.text.length, line);
    state.editor.leave();
    this.start(line, []);
  }

  close(): void {
    const { state } = this;
    this.state = { name: "closed" };
    if (state.name === "running") state.job.signal("SIGKILL");
    this.shell.close();
  }

  private press(keys: Key[]): void {
    for (let key = keys.shift(); key; key = keys.shift()) {
      const { state } = this;
      if (state.name === "running") this.pressWhileRunning(state, key);
      else if (state.name === "prompt") this.pressAtPrompt(state, key, keys);
    }
  }

  private pressWhileRunning({ job, keyboard }: State & { name: "running" }, key: Key): void {
    if (key.name === "interrupt" || key.name === "quit") {
      keyboard.takeRest();
      this.display.write(key.name === "quit" ? "^\\" : "^C");
      job.signal(key.name === "quit" ? "SIGKILL" : "SIGINT");
    } else if (key.name === "suspend") {
      this.display.write(
        "^Z\nPrograms cannot be suspended here. Press Ctrl+C to stop one, or open another terminal.\n",
      );
    } else if (key.name === "clearScreen") this.display.write(`\r${CLEAR_SCREEN}`);
    else keyboard.type([key]);
  }

  private pressAtPrompt({ editor, earlierLines }: State & { name: "prompt" }, key: Key, following: Key[]): void {
    const source = earlierLines + editor.text;
    if (key.name === "enter" || (key.name === "endOfInput" && earlierLines && !editor.text)) {
      editor.leave();
      if (!source.trim()) this.prompt();
      else if (key.name === "enter" && isUnfinished(source)) this.prompt(`${source}\n`);
      else this.start(source, following.some(({ name }) => name === "interrupt") ? [] : following.splice(0));
    } else if (key.name === "interrupt") {
      editor.leave("^C");
      this.shell.scope.status = SIGNAL_EXIT_CODES.SIGINT;
      this.prompt();
    } else if (key.name === "clearScreen") this.aroundPrompt(() => this.display.write(CLEAR_SCREEN));
    else if (key.name === "tab") this.complete(editor);
    else editor.press(key);
  }

  private complete(editor: LineEditor): void {
    const { addition, candidates } = complete(
      editor.text.slice(0, editor.cursor),
      this.shell.scope,
      this.shell.host.files,
      this.commands,
    );
    if (addition) return editor.press({ name: "text", text: addition });
    if (candidates.length < 2) return;
    editor.leave();
    this.display.write(columns(candidates, this.display.columns));
    editor.draw();
  }

  private prompt(earlierLines = ""): void {
    const place = fromHome(this.shell.scope.cwd);
    const prompt = earlierLines ? CONTINUATION_PROMPT : `\x1b[1;34m${place}\x1b[0m \x1b[1;32m$\x1b[0m `;
    const editor = new LineEditor(this.display, prompt, this.shell.history);
    this.state = { name: "prompt", editor, earlierLines };
    this.display.write(RESET_STYLE + BRACKETED_PASTE_ON);
    editor.draw();
  }

  private start(line: string, ahead: Key[]): void {
    const { history } = this.shell;
    const command = line.trim();
    if (command && history.at(-1) !== command && history.push(command) > SHELL_LIMITS.historyLines) history.shift();
    this.display.write(`\r${this.heldOutput}`);
    this.heldOutput = "";

    const keyboard = new KeyboardInput(this.display, ahead);
    this.events.running(command);
    const running: State = { name: "running", keyboard, job: { done: Promise.resolve(0), signal: () => {} } };
    // A syntax error is printed at once, so the state changes first.
    this.state = running;
    running.job = this.shell.run(line, { stdin: keyboard, stdout: this.stdout, stderr: this.stderr });
    void running.job.done.then(() => this.finish(keyboard));
  }

  private finish(keyboard: KeyboardInput): void {
    if (this.state.name === "closed") return;
    this.display.freshLine();
    this.events.running(null);
    this.prompt();
    const draft: Key[] = this.draft ? [{ name: "text", text: this.draft }] : [];
    this.draft = "";
    this.press([...keyboard.takeRest(), ...draft]);
    for (const waiting of this.waitingCommands.splice(0)) this.run(...waiting);
  }

  private show(text: string): void {
    if (this.state.name === "running") return this.display.write(text);
    const end = text.lastIndexOf("\n") + 1;
    const lines = end > 0 ? this.heldOutput + text.slice(0, end) : "";
    this.heldOutput = (lines ? "" : this.heldOutput) + text.slice(end);
    if (lines && this.state.name === "prompt") this.aroundPrompt(() => this.display.write(lines));
  }

  /** Does something with the prompt off the screen. */
  private aroundPrompt(action: () => void): void {
    const editor = this.state.name === "prompt" ? this.state.editor : undefined;
    editor?.erase();
    action();
    editor?.draw();
  }
}
