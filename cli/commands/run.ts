import { InvalidArgumentError, type Command } from "commander";
import { styleText } from "node:util";
import type { RunReport } from "../../sandbox/host/shared/api";
import { HeadlessBrowser } from "../headless";
import { parseSeed } from "../options";
import { projectPackages } from "../packages/project-packages";
import { readFolder } from "../read-folder";

interface RunOptions {
  dir: string;
  until: number;
  seed: number;
  json?: boolean;
}

const LONGEST_RUN_SECONDS = 7 * 24 * 3600;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_RUN_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0, and up to ${LONGEST_RUN_SECONDS}.`);
}

function describe({ terminals, queues, notes }: RunReport): string {
  const sessions = terminals.map(({ command, stdout, stderr, exitCode }) => {
    const ending = exitCode === null ? "still running" : `exit ${exitCode}`;
    return `${styleText("bold", `$ ${command}`)}\n${(stdout + stderr).replace(/[^\n]$/, "$&\n")}${styleText("dim", `[${ending}]`)}`;
  });
  const depths = queues.map(({ name, ready, unacked }) => `  ${name}: ${ready} ready, ${unacked} unacked`);
  const advice = notes.map(({ title, message, source, otherSource }) => {
    const lines = [source, otherSource].flatMap((each) => (each ? `${each.file}:${each.line}` : []));
    const place = source ? ` (${lines.join(", ")})` : "";
    return `${styleText("yellow", title)}${place}\n  ${message}`;
  });
  return [
    ...sessions,
    [styleText("bold", depths.length > 0 ? "Queues" : "No queues"), ...depths].join("\n"),
    ...advice,
  ].join("\n\n");
}

async function run(commands: string[], { dir, until, seed, json }: RunOptions): Promise<void> {
  const files = readFolder(dir);
  const packages = await projectPackages(dir, files, commands);
  const browser = await HeadlessBrowser.launch();
  try {
    const sandbox = await browser.openSandbox();
    const report = await sandbox.run({ files, packages, commands, untilSeconds: until, seed });
    console.log(json ? JSON.stringify(report, null, 2) : describe(report));
    if (!json) process.exitCode = report.terminals.find(({ exitCode }) => exitCode)?.exitCode ?? 0;
  } finally {
    await browser.close();
  }
}

export function register(program: Command): void {
  program
    .command("run")
    .description("run programs in the sandbox, on a virtual clock and without a window")
    .argument("<command...>", "shell lines; each has its own terminal, and starts once those before it wait or end")
    .option("--dir <dir>", "the folder to copy into the machine, with the packages that its files name", ".")
    .option("--until <seconds>", "stop after this many virtual seconds", parseSeconds, 120)
    .option("--seed <n>", "the seed of all chance in the run", parseSeed, 1)
    .option("--json", "print terminals, queues and notes as JSON, and exit 0")
    .addHelpText("after", "\nExample:\n  warren run --dir solution 'python worker.py' 'python new_task.py hello...'")
    .action(run);
}
