import type { Command } from "commander";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import path from "node:path";
import { fillIn } from "../../sandbox/languages/native";
import { folded } from "../grade/entries/names";
import { fileOf } from "../native/build";
import { openDesk, requestAt, writeMissing } from "../native/desk";
import { findToolchain } from "../native/toolchains/find";
import { UserError } from "../user-error";

const BROKER_URL = "amqp://guest:guest@localhost:5672";

/** It runs in a copy of the folder, as a check would run it. */
async function exec(name: string, args: string[]): Promise<void> {
  const desk = openDesk(".", {});
  const { language, files, lesson } = await requestAt(desk);
  const program = lesson.programs.find((each) => folded(each.name) === folded(path.parse(name).name))?.name ?? name;
  const file = fileOf(program, { language, files });
  if (!(file in files)) throw new UserError(`there is no file ${file}.`);
  const toolchain = findToolchain(language, desk.dir);

  const root = mkdtempSync(path.join(tmpdir(), "warren-"));
  const cwd = path.join(root, "lab");
  const fill = (text: string): string => fillIn(text, { out: root });
  const given = Object.entries(toolchain.env).map(([key, value]) => [key, fill(value)] as const);
  const env = { AMQP_URL: BROKER_URL, ...process.env, ...Object.fromEntries(given) };
  const run = ([command, ...words]: string[], more: string[]): number => {
    const { status, signal } = spawnSync(fill(command!), [...words.map(fill), ...more], { cwd, env, stdio: "inherit" });
    return status ?? (signal ? 128 + constants.signals[signal] : 127);
  };
  // Ctrl+C is for the program. We stay to tidy up.
  process.on("SIGINT", () => {});
  try {
    writeMissing(cwd, { ...files, ...toolchain.files });
    const building = toolchain.build?.([{ program, file }], files);
    process.exitCode = (building && run(building, [])) || run(toolchain.run({ program, file }, files), args);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

export function register(program: Command): void {
  program
    .command("exec")
    .description("build and run one program of the lesson in this folder")
    .argument("<program>", "its name in the lesson, such as new_task")
    .argument("[args...]", "its arguments")
    .allowUnknownOption()
    .action(exec);
}
