import xterm from "@xterm/headless";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Terminal } from "../../sandbox/shell/terminal/terminal";
import { SEED } from "../support/seeds";
import { testSimulation } from "../support/simulation";

const [UP, DOWN, RIGHT, LEFT, HOME, END] = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x01", "\x05"];
const [BACKSPACE, DELETE, CTRL_C, CTRL_D] = ["\x7f", "\x1b[3~", "\x03", "\x04"];
const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;

function open({ files = {}, cols = 60 } = {}) {
  const simulation = testSimulation(files);
  const screen = new xterm.Terminal({ cols, rows: 30, allowProposedApi: true });
  const running: (string | null)[] = [];
  const terminal = new Terminal(simulation.machine, simulation.machine.commands, {
    output: (text) => screen.write(text),
    running: (command) => running.push(command),
  });
  terminal.resize(cols, 30);

  async function wait(ms: number) {
    await simulation.runUntil(() => false, ms);
    await new Promise<void>((resolve) => screen.write("", resolve));
    const buffer = screen.buffer.active;
    const rows = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)!.translateToString().trimEnd());
    return rows.join("\n").trimEnd();
  }

  /** Gives what the screen then shows. */
  async function type(...inputs: string[]) {
    for (const keys of inputs) {
      terminal.input(keys);
      await simulation.runUntil(() => false, 1);
    }
    return wait(0);
  }

  const cursor = () => [screen.buffer.active.cursorY, screen.buffer.active.cursorX];
  return { terminal, screen, running, type, wait, cursor };
}

test("edits a line, runs it and recalls it", async () => {
  const { type, running } = open();
  await type("cho wrong", "\x17", "hllo", LEFT, LEFT, LEFT, "e", HOME, "e", "\r", "printf x\r");
  expect(await type("draft", UP, UP, END, "!\r", "kept", UP, DOWN)).toBe(
    "~/lab $ echo hello\nhello\n~/lab $ printf x\nx\n~/lab $ echo hello!\nhello!\n~/lab $ kept",
  );
  expect(running).toEqual(["echo hello", null, "printf x", null, "echo hello!", null]);
  expect(await type("\x0c")).toBe("~/lab $ kept");
});

test("after any edits, the screen looks as if the line had just been written", async () => {
  const key = fc.constantFrom("a", "bcd", "日", "本語", "e\u0301", LEFT, LEFT, RIGHT, HOME, END, BACKSPACE, DELETE);
  await fc.assert(
    fc.asyncProperty(
      fc.array(key, { maxLength: 40, size: "max" }),
      fc.integer({ min: 9, max: 14 }),
      async (keys, cols) => {
        const line: string[] = [];
        let at = 0;
        for (const pressed of keys) {
          const moves = {
            [LEFT]: Math.max(0, at - 1),
            [RIGHT]: Math.min(line.length, at + 1),
            [HOME]: 0,
            [END]: line.length,
          };
          if (pressed in moves) at = moves[pressed]!;
          else if (pressed === BACKSPACE) line.splice(Math.max(0, at - 1), at > 0 ? (at--, 1) : 0);
          else if (pressed === DELETE) line.splice(at, 1);
          else for (const character of pressed.match(/.\u0301?/g)!) line.splice(at++, 0, character);
        }
        const [edited, plain] = [open({ cols }), open({ cols })];
        await edited.type("#\r", ...keys, "|");
        plain.screen.write(`#\r\n~/lab $ ${line.toSpliced(at, 0, "|").join("")}`);
        expect(await edited.wait(0)).toBe(await plain.wait(0));
        await edited.type(LEFT);
        const [row, column] = edited.cursor();
        expect(edited.screen.buffer.active.getLine(row!)!.getCell(column!)!.getChars()).toBe("|");
      },
    ),
    { seed: SEED, numRuns: 40 },
  );
});

test("keeps the line through a resize", async () => {
  const { type, terminal, screen } = open({ cols: 12 });
  await type("echo a\r", "echo 0123456789");
  screen.resize(40, 30);
  terminal.resize(40, 30);
  expect(await type(BACKSPACE)).toBe("~/lab $ echo a\na\n~/lab $ echo 012345678");
});

test("completes commands, files and subcommands", async () => {
  const { type } = open({ files: { "my notes.txt": "hi\n", "src/send.py": "", "src/sender.py": "" } });
  expect(await type("ca\tmy\t\r", "ls s\t\t\t")).toBe(
    "~/lab $ cat my\\ notes.txt\nhi\n~/lab $ ls src/send\nsend.py  sender.py\n~/lab $ ls src/send",
  );
  expect(await type("\x15\x0c", "sudo rabbitmqc\tlist_q\tmessages_u\t")).toBe(
    "~/lab $ sudo rabbitmqctl list_queues messages_unacknowledged",
  );
});

test("asks for more of an unfinished line, until Ctrl+C", async () => {
  const { type } = open();
  expect(await type("for i in 1 2\r", "do echo $i \\\r", "x; done\r", "echo 'a\r", CTRL_C, "echo $?\r")).toBe(
    "~/lab $ for i in 1 2\n> do echo $i \\\n> x; done\n1 x\n2 x\n~/lab $ echo 'a\n> ^C\n~/lab $ echo $?\n130\n~/lab $",
  );
});

test("a bracketed paste waits for Enter, and a plain one runs line by line", async () => {
  const { type } = open();
  expect(await type(paste("echo\u00a0a\r\necho b"))).toBe("~/lab $ echo a\necho b");
  expect(await type("\r")).toBe("~/lab $ echo a\necho b\na\nb\n~/lab $");
  expect(await type("\x0c", "read x\rtyped\recho $x\rech")).toBe(
    "~/lab $ read x\ntyped\n~/lab $ echo $x\ntyped\n~/lab $ ech",
  );
});

test("a command reads edited lines until Ctrl+D", async () => {
  const { type } = open({ cols: 20 });
  const long = "x".repeat(18);
  expect(await type("cat\r", `${long}ab日本`, BACKSPACE, BACKSPACE, BACKSPACE, "c\r", "gone\x15", CTRL_D)).toBe(
    `~/lab $ cat\n${long}ac\n${long}ac\n~/lab $`,
  );
});

test("what is typed during a command reaches the next prompt, unless Ctrl+C comes", async () => {
  const { type, wait } = open();
  await type("sleep 1\r", "echo a\r", "ec");
  expect(await wait(1000)).toBe("~/lab $ sleep 1\necho a\nec\n~/lab $ echo a\na\n~/lab $ ec");
  expect(await type("\x15\x0c", "sleep 9; echo no\r", "echo no\r", CTRL_C)).toBe(
    "~/lab $ sleep 9; echo no\necho no\n^C\n~/lab $",
  );
});

test("`run` and background output leave a half-typed line intact", async () => {
  const { type, wait, terminal, running } = open();
  await type("(sleep 1; echo late) &\r", "half");
  terminal.run("echo one");
  terminal.run("echo two");
  expect(await wait(1000)).toMatch(/\n~\/lab \$ echo one\none\n~\/lab \$ echo two\ntwo\nlate\n~\/lab \$ half$/);

  terminal.run("sleep 1; echo never");
  terminal.close();
  expect(await wait(2000)).not.toContain("\nnever");
  expect(running.at(-1)).toBe("sleep 1; echo never");
});
