import { spawnSync } from "node:child_process";
import { accessSync, constants, readdirSync, statSync } from "node:fs";
import path from "node:path";
import type { NativeLanguage } from "../../../sandbox/languages/native";
import type { Files } from "../../../sandbox/lesson/files";
import { UserError } from "../../user-error";

export interface ProgramFile {
  program: string;
  file: string;
}

/** How one language's programs are built and started on this computer. `{out}` is a folder for what is built. */
export interface Toolchain {
  /** What it needs to see under isolation, besides the system's folders. */
  reads: string[];
  env: Record<string, string>;
  /** Laid over the project, to lead it to its library. */
  files?: Files;
  /** Those of `files` that a program needs in the student's own folder too. */
  library?: Files;
  /** Takes several programs at once if it `buildsTogether`. */
  build?(programs: ProgramFile[], files: Files): string[];
  buildsTogether?: boolean;
  run(program: ProgramFile, files: Files): string[];
  /** Finds the `name` and the `message` of the error that ended a program. */
  crash?: RegExp;
  /** Finds the name of a library that is not installed. */
  missingLibrary?: RegExp;
}

/** `home` is the student's own folder, whose installed libraries are preferred. A submission never has one. */
export type FindToolchain = (language: NativeLanguage, home: string | undefined) => Toolchain;

export class MissingToolchain extends UserError {
  constructor(what: string, { name, install }: NativeLanguage) {
    super(`${name} needs ${what}, which was not found. ${install}`);
  }
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first of the commands that is on the PATH. */
export function locate(commands: string[], language: NativeLanguage): string {
  const folders = (process.env["PATH"] ?? "").split(path.delimiter).filter((dir) => path.isAbsolute(dir));
  const suffix = process.platform === "win32" ? ".exe" : "";
  const found = commands.flatMap((name) => folders.map((dir) => path.resolve(dir, name + suffix))).find(isExecutable);
  if (!found) throw new MissingToolchain(`the command ${commands[0]}`, language);
  return found;
}

/** The lines that a toolchain prints about itself. It fails only if it lacks `what`. */
export function ask(command: string[], what: string, language: NativeLanguage): string[] {
  const { status, stdout } = spawnSync(command[0]!, command.slice(1), { encoding: "utf8" });
  if (status !== 0) throw new MissingToolchain(what, language);
  return stdout.split(/\r?\n/).filter(Boolean);
}

export function pathsIn(dir: string, pattern: RegExp): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir).flatMap((name) => (pattern.test(name) ? path.join(dir, name) : []));
}
