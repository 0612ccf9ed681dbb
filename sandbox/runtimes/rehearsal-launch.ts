import { FileSystem } from "../kernel/file-system";
import { ProcessFiles } from "../kernel/files/process-files";
import { PROJECT_DIR, type Launch } from "../kernel/protocol";
import { BUILT_IN_PACKAGES } from "../packages/package";

/** A launch with no machine behind it, by which a runtime warms itself up. */
export function rehearsalLaunch(args: string[]): Launch {
  const tty = { stdin: false, stdout: false, stderr: false };
  const files = new FileSystem();
  files.apply({ op: "mkdir", path: PROJECT_DIR });
  return {
    type: "launch",
    pid: 1,
    parentPid: 0,
    firstChildPid: 2,
    pids: [],
    channels: [],
    args,
    env: {},
    cwd: PROJECT_DIR,
    files: new ProcessFiles(files, 1, () => {}).image(),
    packages: BUILT_IN_PACKAGES,
    tty,
    now: 0,
    virtualTime: true,
    seed: 0,
  };
}
