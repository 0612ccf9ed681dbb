import type { Signal } from "../kernel/streams";

export type Condition = Signal | "EXIT" | "ERR";

/** What `trap` has set in one shell. An empty action ignores its signal. */
export class Traps {
  readonly actions = new Map<Condition, string>();
  /** Signals whose actions run once the present command has ended. */
  readonly pending = new Set<Signal>();
  /** Set while `wait` runs, which is the one command that a trapped signal ends. */
  onPending: ((signal: Signal) => void) | undefined;
  /** An action is running, and no other may interrupt it. */
  busy = false;

  /** Whether the signal is dealt with here, and so does not end the shell. */
  catch(signal: Signal): boolean {
    const action = signal === "SIGKILL" ? undefined : this.actions.get(signal);
    if (action) {
      this.pending.add(signal);
      this.onPending?.(signal);
    }
    return action !== undefined;
  }

  /** A subshell keeps only what is ignored, and `ERR` under `set -E`. */
  inherited(withErrors: boolean): Traps {
    const traps = new Traps();
    for (const [condition, action] of this.actions) {
      if (action === "" || (condition === "ERR" && withErrors)) traps.actions.set(condition, action);
    }
    return traps;
  }
}
