import type { SourceLocation } from "../../events/values";
import { usualLibraryOf } from "../../languages/clients";
import { knownErrorsOf } from "../../languages/clients/errors";
import type { KnownError } from "../../languages/clients/errors/known-error";
import type { Rule } from "../rule";

export const programErrors: Rule = ({ world, tell }) => {
  /** These wait, because a crash prints its error too, and then comes with its line. */
  const printed = new Map<number, KnownError>();
  /** By time, since behind a proxy the broker cannot tell whose handshake it was. */
  let tlsFailedAt = -Infinity;

  function knownTo(pid: number): KnownError[] {
    const program = world.processes.get(pid);
    if (!program || program.signalled) return [];
    const { runtime } = program.started;
    if (runtime === "native") return [];
    const known = knownErrorsOf(program.library ?? usualLibraryOf(runtime));
    // A refusal can end the handshake as abruptly as a foreign server does, and has a note of its own.
    return program.refused || tlsFailedAt >= program.started.at ? known.filter(({ id }) => id !== "not-amqp") : known;
  }

  function explain(pid: number, { id, title, message }: KnownError, source?: SourceLocation): void {
    tell({ id, title, message, severity: "error", subject: message, pid, source });
  }

  return {
    "tls.failed": ({ at }) => void (tlsFailedAt = at),

    output({ pid, text }) {
      if (printed.has(pid)) return;
      const known = knownTo(pid).find(({ pattern, onlyUncaught }) => !onlyUncaught && pattern.test(text));
      if (known) printed.set(pid, known);
    },

    "process.ended"({ pid, error }) {
      const uncaught = error && knownTo(pid).find(({ pattern }) => pattern.test(`${error.name}: ${error.message}`));
      const caught = printed.get(pid);
      printed.delete(pid);
      if (uncaught) explain(pid, uncaught, error.source);
      else if (caught) explain(pid, caught);
    },

    settle() {
      for (const [pid, known] of printed) explain(pid, known);
      printed.clear();
    },
  };
};
