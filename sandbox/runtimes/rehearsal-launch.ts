import { PROJECT_DIR, type Launch } from "../kernel/protocol";
import { BUILT_IN_PACKAGES } from "../packages/package";

/** A launch with no machine behind it, by which a runtime warms itself up. */
export function rehearsalLaunch(args: string[]): Launch {
  const tty = { stdin: false, stdout: false, stderr: false };
  return {
    type: "launch",
    pid: 1,
    args,
    env: {},
    cwd: PROJECT_DIR,
    files: [],
    packages: BUILT_IN_PACKAGES,
    tty,
    now: 0,
    virtualTime: true,
    seed: 0,
  };
}
