const NAMED_KEYS = {
  enter: ["\r", "\n", "\r\n"],
  tab: ["\t"],
  backspace: ["\x7f", "\b"],
  delete: ["\x1b[3~"],
  left: ["\x1b[D", "\x1bOD", "\x02"],
  right: ["\x1b[C", "\x1bOC", "\x06"],
  up: ["\x1b[A", "\x1bOA", "\x10"],
  down: ["\x1b[B", "\x1bOB", "\x0e"],
  home: ["\x1b[H", "\x1bOH", "\x1b[1~", "\x01"],
  end: ["\x1b[F", "\x1bOF", "\x1b[4~", "\x05"],
  wordLeft: ["\x1b[1;5D", "\x1b[1;3D", "\x1bb"],
  wordRight: ["\x1b[1;5C", "\x1b[1;3C", "\x1bf"],
  cutWordBefore: ["\x17", "\x1b\x7f"],
  cutWordAfter: ["\x1bd"],
  cutToStart: ["\x15"],
  cutToEnd: ["\x0b"],
  yank: ["\x19"],
  interrupt: ["\x03"],
  endOfInput: ["\x04"],
  clearScreen: ["\x0c"],
  suspend: ["\x1a"],
  quit: ["\x1c"],
} as const;

export type KeyName = keyof typeof NAMED_KEYS;

/** Only pasted text holds line feeds and tabs. */
export type Key = { name: KeyName } | { name: "text"; text: string };

const NAME_OF_SEQUENCE = new Map(
  Object.entries(NAMED_KEYS).flatMap(([name, sequences]) =>
    sequences.map((sequence): [string, KeyName] => [sequence, name as KeyName]),
  ),
);

const ESCAPE = "\x1b";
const PASTE_START = `${ESCAPE}[200~`;
const PASTE_END = `${ESCAPE}[201~`;
const TOKEN = new RegExp(`${ESCAPE}(?:\\[[0-?]*[ -/]*[@-~]|O.|.)?|\\r\\n|\\p{Cc}|\\P{Cc}+`, "gsu");

/** Turns what a terminal emulator sends into keys. A bracketed paste may span several calls. */
export class KeyReader {
  private pasting = false;

  read(input: string): Key[] {
    const keys: Key[] = [];
    for (const [token] of input.matchAll(TOKEN)) {
      const name = NAME_OF_SEQUENCE.get(token);
      if (token === PASTE_START || token === PASTE_END) this.pasting = token === PASTE_START;
      else if (this.pasting && name === "enter") addText(keys, "\n");
      else if (this.pasting && name === "tab") addText(keys, "\t");
      // Web pages put no-break spaces into the commands that people copy.
      else if (!/^\p{Cc}/u.test(token)) addText(keys, this.pasting ? token.replaceAll("\u00a0", " ") : token);
      else if (name && !this.pasting) keys.push({ name });
    }
    return keys;
  }
}

function addText(keys: Key[], text: string): void {
  const last = keys.at(-1);
  if (last?.name === "text") last.text += text;
  else keys.push({ name: "text", text });
}
