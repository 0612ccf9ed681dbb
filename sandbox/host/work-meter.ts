// The watchdog bounds one turn. This bounds their sum, for a program that computes a while, sleeps, and never ends.

import { LIMITS } from "../kernel/limits";
import type { Workers } from "../kernel/workers";
import { measureSlowness } from "./watchdog";

/** What a turn takes when the program does next to nothing. The kernel bounds the number of those. */
const FREE_MS_PER_TURN = 2;
/** Nearly every program ends before this, and costs no reference work. */
const MS_PER_SAMPLE = 1500;
const EXCEEDED = `it computed for ${LIMITS.virtualTotalSeconds} seconds in all. Is a loop endless?`;

export function metered(acquire: Workers["acquire"]): Workers["acquire"] {
  return async (runtime, listener, ...options) => {
    let turnBeganAt = 0;
    let unchargedMs = 0;
    let chargedMs = 0;

    const message: typeof listener.message = (received) => {
      if (received.type === "wait") unchargedMs += Math.max(0, performance.now() - turnBeganAt - FREE_MS_PER_TURN);
      if (unchargedMs > MS_PER_SAMPLE) [chargedMs, unchargedMs] = [chargedMs + unchargedMs / measureSlowness(), 0];
      listener.message(received);
      if (chargedMs > LIMITS.virtualTotalSeconds * 1000) listener.failed(EXCEEDED);
    };
    const worker = await acquire(runtime, { ...listener, message }, ...options);
    return {
      post(sent) {
        turnBeganAt = performance.now();
        worker.post(sent);
      },
      release: (state) => worker.release(state),
    };
  };
}
