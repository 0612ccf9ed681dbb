/** The first long-term release that runs TypeScript and detects ES modules by itself. */
export const NODE_VERSION = "v22.18.0";

export interface CommandLine {
  action: "run" | "check" | "test" | "version" | "help";
  /** From `-e` or `-p`. */
  code?: string;
  print: boolean;
  script?: string;
  scriptArgs: string[];
  execArgv: string[];
  envFiles: { path: string; optional: boolean }[];
  preloads: string[];
}

export class UsageError extends Error {}

export const HELP = `Usage: node [options] [ script.js ] [arguments]

Options:
  -c, --check                 syntax check script without executing
  -e, --eval=...              evaluate script
  -p, --print [...]           evaluate script and print result
  -r, --require=...           module to preload (option can be repeated)
  --env-file=...              set environment variables from supplied file
  --env-file-if-exists=...    the same, if the file exists
  --test                      run the test files that are named, or all
  -h, --help                  print node command line options
  -v, --version               print Node.js version
`;

/** Real options that change nothing here. */
const IGNORED =
  /^--(no-|experimental-|trace-|disable-warning|enable-source-maps|max[-_]old[-_]space|input-type|dns-result-order|unhandled-rejections=(strict|throw))/;

/** Loaders for TypeScript, which needs none. */
const TYPESCRIPT_LOADERS = /^(tsx|ts-node)(\/|$)/;

export function parseCommandLine(args: string[]): CommandLine {
  const line: CommandLine = { action: "run", print: false, scriptArgs: [], execArgv: [], envFiles: [], preloads: [] };
  const rest = [...args];
  while (rest[0]?.startsWith("-") && rest[0] !== "-") {
    const word = rest.shift()!;
    if (word === "--") break;
    const [, option = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    applyOption(
      line,
      option,
      () => {
        const value = attached ?? rest.shift();
        if (value === undefined) throw new UsageError(`${option} requires an argument`);
        return value;
      },
      word,
    );
  }
  line.execArgv = args.slice(0, args.length - rest.length);
  if (line.code === undefined && line.print) line.code = rest.shift();
  if (line.code === undefined) line.script = rest.shift();
  if (line.script === "-") line.script = undefined;
  line.scriptArgs = rest;
  line.preloads = line.preloads.filter((name) => !TYPESCRIPT_LOADERS.test(name));
  return line;
}

function applyOption(line: CommandLine, option: string, takeValue: () => string, word: string): void {
  const is = (...names: string[]): boolean => names.includes(option);
  if (is("-v", "--version")) line.action = "version";
  else if (is("-h", "--help")) line.action = "help";
  else if (is("-c", "--check")) line.action = "check";
  else if (is("-e", "--eval")) line.code = takeValue();
  else if (is("-p", "-pe", "--print")) line.print = true;
  else if (is("-r", "--require", "--import", "--loader")) line.preloads.push(takeValue());
  else if (is("--env-file", "--env-file-if-exists"))
    line.envFiles.push({ path: takeValue(), optional: !is("--env-file") });
  else if (is("--test")) line.action = "test";
  else if (is("--test-reporter", "--test-name-pattern", "--test-timeout", "--test-concurrency")) takeValue();
  else if (/^--(watch|inspect|test)/.test(word)) throw new UsageError(`${option} is not available in this sandbox`);
  else if (!IGNORED.test(word)) throw new UsageError(`bad option: ${word}`);
}
