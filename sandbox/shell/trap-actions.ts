// When the actions of `trap` run.

import type { Interpreter } from "./interpreter";
import type { Condition } from "./traps";

/** The action sees `$?`, and leaves it as it was. */
export async function runTrap(shell: Interpreter, condition: Condition): Promise<void> {
  const { scope } = shell.context;
  const { traps, status } = scope;
  const action = traps.actions.get(condition);
  if (!action || traps.busy) return;
  traps.busy = true;
  try {
    await shell.with({ tested: false, lineage: undefined }).script(action);
  } finally {
    traps.busy = false;
  }
  scope.status = status;
}

export async function runPendingTraps(shell: Interpreter): Promise<void> {
  const { pending, busy } = shell.context.scope.traps;
  if (busy) return;
  for (const signal of pending) {
    pending.delete(signal);
    await runTrap(shell, signal);
  }
}

/** A terminal's shell outlives its lines, and so never comes to this. */
export async function runExitTrap(shell: Interpreter, status: number): Promise<number> {
  const { scope, task } = shell.context;
  if (scope.interactive || !task.resume()) return status;
  scope.status = status;
  await runTrap(shell, "EXIT").finally(() => scope.traps.actions.delete("EXIT"));
  return status;
}
