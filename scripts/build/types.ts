import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { DIST, ROOT, type BuildStep } from "./step";

const output = path.join(DIST, "types");

/** What an author's editor reads for `warren-lab/checks`. */
export const step: BuildStep = {
  reads: ["sandbox"],
  output,
  async run() {
    rmSync(output, { recursive: true, force: true });
    execSync("npx tsc -p sandbox/tsconfig.checks.json", { cwd: ROOT, stdio: "inherit" });
  },
};
