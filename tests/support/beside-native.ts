import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

/** What a line of bash prints on this computer, in a folder with these files. */
export async function runNatively(files: Record<string, string>, line: string): Promise<string> {
  const cwd = mkdtempSync(path.join(tmpdir(), "warren-native-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(cwd, name), text);
    const env = { PATH: process.env["PATH"], HOME: process.env["HOME"], TZ: "UTC" };
    return (await promisify(execFile)("bash", ["-c", line], { cwd, env, timeout: 60_000 })).stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
