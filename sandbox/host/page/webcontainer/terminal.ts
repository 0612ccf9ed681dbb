import type { WebContainer, WebContainerProcess } from "@webcontainer/api";
import type { TerminalHandle, TerminalListener } from "../../shared/api";

/** With `--osc`, the container's shell marks when it first takes input, when a command has ended, and each prompt. */
// oxlint-disable-next-line no-control-regex -- A mark is an escape sequence.
const MARK = /\x1b\]654;(interactive|exit|prompt)/g;
const LONGEST_MARK = "\x1b]654;interactive".length;

export function openContainerTerminal(container: WebContainer, listener: TerminalListener): TerminalHandle {
  let isBusy = false;
  /** Typed any sooner than the next prompt, it would go to the program that is ending. */
  let nextCommand: string | undefined;
  /** This shell does not say where it is, and anything that was typed may have moved it. */
  let mayHaveMoved = false;

  const spawned = container.spawn("/bin/jsh", ["--osc"], { terminal: { cols: 80, rows: 24 } });
  const keyboard = spawned.then(watch);
  keyboard.catch((error: unknown) => listener.output(`The shell could not start: ${String(error)}\r\n`));
  const stopListening = container.on("error", ({ message }) =>
    listener.output(`\r\nThe WebContainer failed: ${message}\r\n`),
  );

  // Keys for a shell that has gone are dropped, as in any terminal.
  const type = (keys: string): void => void keyboard.then((writer) => writer.write(keys)).catch(() => {});
  const withShell = (use: (shell: WebContainerProcess) => void): void => void spawned.then(use).catch(() => {});

  function run(command: string): void {
    nextCommand = isBusy ? command : undefined;
    if (isBusy) return;
    isBusy = true;
    listener.running(command);
    type(`${command}\r`);
  }

  function ended(): void {
    isBusy = false;
    listener.running(null);
  }

  function watch(shell: WebContainerProcess): Promise<WritableStreamDefaultWriter<string>> {
    return new Promise((resolve) => {
      const findMarks = markFinder();
      const writer = shell.input.getWriter();
      const write = (text: string): void => {
        listener.output(text);
        for (const mark of findMarks(text)) {
          if (mark === "interactive") resolve(writer);
          else if (mark === "exit") ended();
          else if (nextCommand !== undefined) run(nextCommand);
        }
      };
      Promise.race([shell.exit, shell.output.pipeTo(new WritableStream({ write }))]).then(ended, ended);
    });
  }

  return {
    input(keys) {
      mayHaveMoved ||= keys.includes("\r");
      type(keys);
    },
    run(command, inProject) {
      const goesBack = inProject && mayHaveMoved;
      mayHaveMoved = (mayHaveMoved && !goesBack) || /\bcd\b/.test(command);
      run(goesBack ? `cd ${container.workdir} && ${command}` : command);
    },
    resize: (cols, rows) => withShell((shell) => shell.resize({ cols, rows })),
    close() {
      stopListening();
      withShell((shell) => shell.kill());
    },
  };
}

/** Gives a function that takes text in pieces, which may cut a mark in two. */
function markFinder(): (text: string) => string[] {
  let tail = "";
  return (text) => {
    const joined = tail + text;
    const fresh = [...joined.matchAll(MARK)].filter((mark) => mark.index + mark[0].length > tail.length);
    tail = joined.slice(-LONGEST_MARK);
    return fresh.map((mark) => mark[1]!);
  };
}
