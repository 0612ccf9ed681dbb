// What the functions of `fs` share: their arguments, and how a call on a path is made.

import type { ProgramFiles } from "../../files/program-files";
import { invalidArgument } from "../errors";
import { running } from "../running";
import { Buffer } from "./buffer";
import { attempt, systemError } from "./fs-errors";
import { fileURLToPath } from "./url";

export interface FileOptions {
  encoding?: BufferEncoding | null;
  flag?: string | number;
  mode?: number | string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  bigint?: boolean;
}

export function optionsOf<Options extends FileOptions>(options: Options | BufferEncoding | null | undefined): Options {
  return (typeof options === "string" ? { encoding: options } : (options ?? {})) as Options;
}

/** As the program wrote it, which is what messages show. */
export function nameOf(target: unknown): string {
  if (typeof target !== "string" && !(target instanceof URL) && !Buffer.isBuffer(target)) {
    throw invalidArgument('"path"', "of type string or an instance of Buffer or URL", target);
  }
  return target instanceof URL ? fileURLToPath(target) : target.toString();
}

export function absolute(name: string): string {
  return name.startsWith("/") ? name : `${running().cwd}/${name}`;
}

export function modeOf(mode: number | string | null | undefined): number | undefined {
  return typeof mode === "string" ? parseInt(mode, 8) : (mode ?? undefined);
}

export function onPaths<Result>(
  syscall: string,
  targets: unknown[],
  call: (files: ProgramFiles, ...paths: [string, string]) => Result,
): Result {
  const names = targets.map(nameOf);
  if (names.includes("")) throw systemError("ENOENT", syscall, ...names);
  const paths = names.map(absolute) as [string, string];
  try {
    return attempt(syscall, () => call(running().files, ...paths), ...names);
  } catch (error) {
    running().sharing.noteFailure(paths[0]);
    throw error;
  }
}

/** Node takes a time as a date, or in seconds. */
export function timesOf(...times: (Date | number | string)[]): { accessedAt?: number; modifiedAt?: number } {
  const [accessedAt, modifiedAt] = times.map((time) => {
    const ms = time instanceof Date ? time.getTime() : Number(time) * 1000;
    if (!Number.isFinite(ms)) throw invalidArgument('"time"', "an instance of Date or an Time in seconds", time);
    return ms;
  });
  return { accessedAt, modifiedAt };
}
