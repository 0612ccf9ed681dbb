// Node's synchronous calls cannot wait, so a program that may change files claims them as each turn starts.
// kernel/files/claims.ts has the rules.

import { decodeText } from "../../bytes/text";
import type { Program } from "./program";

const SCRIPT = /\.[cm]?[jt]s$/;
const IMPORTS_FILES = /["'`](node:)?(fs|fs\/promises|sqlite)["'`]/;
/** So many failures in a row, or the same one for so long, are a loop that waits for another program. */
const POLLING = { failures: 100_000, slowFailures: 5, slowMs: 1000 };

export class FileSharing {
  /** The program has loaded `fs` or `node:sqlite`. */
  isLoaded = false;
  private mayChangeFiles = false;
  private polled = { path: "", turn: 0, changes: 0, failures: 0, since: 0 };

  constructor(private readonly program: Program) {}

  /** Whether the command line, or any script among the learner's files, has text that matches. */
  mentions(pattern: RegExp): boolean {
    const { files, launch } = this.program;
    const scripts = files.filesBelow("/").filter((path) => SCRIPT.test(path));
    return (
      launch.args.some((arg) => pattern.test(arg)) ||
      scripts.some((path) => pattern.test(decodeText(files.read(path)!)))
    );
  }

  async beforeStart(): Promise<void> {
    const { link } = this.program;
    this.mayChangeFiles = !link.launch.virtualTime && this.mentions(IMPORTS_FILES);
    if (this.mayChangeFiles) await link.claimAhead();
  }

  /** Undefined if there is nothing to wait for. */
  beforeTurn(): Promise<void> | undefined {
    const { link } = this.program;
    const isNeeded = (this.mayChangeFiles && this.isLoaded) || link.hasNeededClaims;
    return isNeeded && !link.launch.virtualTime ? link.claimAhead() : undefined;
  }

  /** Within one turn, no other program's change can reach this one. Waiting for one would never end. */
  noteFailure(path: string): void {
    const { link, files } = this.program;
    const { polled } = this;
    if (polled.path !== path || polled.turn !== link.turn || polled.changes !== files.changes) {
      this.polled = { path, turn: link.turn, changes: files.changes, failures: 1, since: link.peek() };
      return;
    }
    const isSlow = ++polled.failures >= POLLING.slowFailures && link.peek() - polled.since >= POLLING.slowMs;
    if (!link.pids.hasOthers || !(isSlow || polled.failures >= POLLING.failures)) return;
    const error = this.program.unsupported(
      "Waiting for another program in a synchronous loop",
      "Await a timer between the tries.",
    );
    // Such a loop catches every error.
    this.program.fail(error);
  }
}
