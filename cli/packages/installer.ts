import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

const TIME_LIMIT_MS = 10 * 60_000;

export interface Outcome {
  ok: boolean;
  stderr: string;
}

export function runInstaller([program, ...args]: string[], cwd: string): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(program!, args, { cwd, timeout: TIME_LIMIT_MS, maxBuffer: 2 ** 26 }, (error, _stdout, stderr) =>
      resolve({ ok: !error, stderr: stderr.trim() || (error?.message ?? "") }),
    );
  });
}

/** An installer works in an empty folder, where no project's settings can steer it. */
export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), "warren-packages-"));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
