// The machine's own Python with the same client libraries as the sandbox's, to compare with.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { descriptorOf } from "../../sandbox/languages/languages";

export const BUILT_IN_PYTHON_PACKAGES = Object.entries(descriptorOf("python").packages).map((pin) => pin.join("=="));
const CACHE = path.resolve(import.meta.dirname, "../../.cache/native-python");

export interface NativePython {
  command: string;
  /** A whole environment, in which `command` finds the packages. */
  env: NodeJS.ProcessEnv;
}

export function nativePython(wanted = BUILT_IN_PYTHON_PACKAGES): NativePython {
  // `python3` may be a version manager's script, whose start-up would count in a benchmark.
  const command = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const packages = path.join(CACHE, wanted.join("+"));
  if (!existsSync(packages)) {
    mkdirSync(CACHE, { recursive: true });
    const staging = mkdtempSync(path.join(CACHE, "installing-"));
    try {
      execFileSync(command, ["-m", "pip", "install", "--quiet", "--target", staging, ...wanted], { stdio: "pipe" });
      // Another test file may have got there first.
      if (!existsSync(packages)) renameSync(staging, packages);
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }
  return { command, env: { ...process.env, PYTHONPATH: packages } };
}
