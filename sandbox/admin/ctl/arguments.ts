export interface CommandLine {
  words: string[];
  options: Map<string, string>;
}

const SHORT_NAMES = new Map(
  Object.entries({
    "-p": "vhost",
    "-n": "node",
    "-t": "timeout",
    "-q": "quiet",
    "-s": "silent",
    "-l": "longnames",
    "-e": "if-empty",
    "-u": "if-unused",
    "-?": "help",
    "-h": "help",
  }),
);

const TAKE_A_VALUE = new Set(
  "vhost node timeout formatter erlang-cookie priority apply-to description tags default-queue-type limit per-connection-delay format unit vhost-pattern queue-pattern membership".split(
    " ",
  ),
);

/** Options may come anywhere, even before the command's name, and `--` ends them. */
export function parseCommandLine(argv: string[]): CommandLine {
  const line: CommandLine = { words: [], options: new Map() };
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      line.words.push(...rest.splice(0));
    } else if (/^-(-|[^\d])/.test(word)) {
      const [flag = "", value] = word.split(/=(.*)/s);
      const name = SHORT_NAMES.get(flag) ?? flag.replace(/^--/, "");
      line.options.set(name, value ?? (TAKE_A_VALUE.has(name) ? (rest.shift() ?? "") : "true"));
    } else {
      line.words.push(word);
    }
  }
  return line;
}
