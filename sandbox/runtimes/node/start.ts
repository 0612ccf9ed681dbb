// What `node` does with its command line, up to the end of the main script.

import { resolve } from "pathe";
import { COMMAND_FOLDER } from "../../packages/package";
import { connectToParent } from "./builtins/child-channel";
import { testRun } from "./builtins/test/runner";
import { HELP, NODE_VERSION, parseCommandLine, UsageError, type CommandLine } from "./command-line";
import { isTypeScript } from "./modules/compile";
import type { Program } from "./program";
import { loadSqliteIfNamed } from "./sqlite/load";
import { testFiles } from "./test-files";
import { tsc } from "./tsc";

const EXIT_BAD_OPTION = 9;
const NO_PROMPT =
  'Node\'s interactive prompt is not available here. Run a file (node send.js), or try: node -p "1 + 1"\n';

/** A worker cannot block, so a program that reads standard input this way gets all of it before it starts. */
const READS_STDIN_AT_ONCE = /readFileSync\(\s*(0|["'`]\/dev\/stdin|process\.stdin\.fd)/;

export async function start(program: Program): Promise<void> {
  let line: CommandLine;
  try {
    line = parseCommandLine(program.launch.args);
    loadEnvFiles(program, line);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return finish(program, "stderr", `node: ${error.message}\n`, EXIT_BAD_OPTION);
  }
  if (line.action === "version") return finish(program, "stdout", `${NODE_VERSION}\n`, 0);
  if (line.action === "help") return finish(program, "stdout", HELP, 0);

  const { modules, process } = program;
  process.execArgv.push(...line.execArgv);
  if (line.action === "test") return startTests(program, line);
  if (line.script === `${COMMAND_FOLDER}/tsc`) return startCompiler(program, line);
  const named = line.script === undefined ? undefined : resolve(program.cwd, line.script);
  const script = named && (modules.packages.scriptAt(named) ?? named);
  process.argv.push(...(named ? [named] : []), ...line.scriptArgs);

  let code = line.code;
  if (script === undefined && code === undefined) {
    if (program.launch.tty.stdin) return finish(program, "stderr", NO_PROMPT, 1);
    code = (await program.stdin.readAhead()).toString();
  } else if (READS_STDIN_AT_ONCE.test(code ?? modules.readSource(script!) ?? "")) {
    await program.stdin.readAhead();
  }

  await run(program, line, { scripts: script ? [script] : [], code }, () => {
    if (line.action === "check" && script) return modules.check(script);
    return script ? modules.runMain(script) : modules.runCode(code!, line.print);
  });
}

/** `main` gives a promise if it starts an ES module. */
async function run(
  program: Program,
  { preloads }: CommandLine,
  { scripts, code = "" }: { scripts: string[]; code?: string },
  main: () => Promise<void> | void,
): Promise<void> {
  const { modules, loop } = program;
  await modules.prepare(scripts, [...preloads.map((name) => `require(${JSON.stringify(name)})`), code].join("\n"));
  await loadSqliteIfNamed(program);
  await program.sharing.beforeStart();
  connectToParent(program);
  await loop.dispatch(() => {
    for (const name of preloads) modules.requireFrom(resolve(program.cwd, "[preload]"))(name);
    const evaluation = main();
    if (!evaluation) return undefined;
    program.awaitMain(evaluation);
    return "promises first";
  });
}

async function startTests(program: Program, line: CommandLine): Promise<void> {
  const patterns = [line.script ?? [], line.scriptArgs].flat();
  const scripts = testFiles(program, patterns);
  if (scripts.length === 0 && patterns.length > 0)
    return finish(program, "stderr", `Could not find '${patterns.join(", ")}'\n`, 1);
  await run(program, line, { scripts }, () => {
    testRun();
    return program.modules.runTests(scripts);
  });
}

function startCompiler(program: Program, line: CommandLine): Promise<void> {
  const scripts = program.files.filesBelow(program.cwd).filter(isTypeScript);
  return run(program, line, { scripts }, () => tsc(program, line.scriptArgs));
}

function loadEnvFiles(program: Program, line: CommandLine): void {
  // A later file overrides an earlier one, and the environment overrides both.
  for (const { path, optional } of line.envFiles.toReversed()) {
    if (program.files.isFile(resolve(program.cwd, path))) program.process.loadEnvFile(path);
    else if (optional) program.write("stderr", `${path} not found. Continuing without it.\n`);
    else throw new UsageError(`${path}: not found`);
  }
}

function finish(program: Program, stream: "stdout" | "stderr", text: string, code: number): void {
  program.write(stream, text);
  program.end(code);
}
