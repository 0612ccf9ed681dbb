import type { Clock } from "../../time/clock";

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export const wallClock: Clock = {
  now: () => Date.now(),
  setTimer(delayMs, callback) {
    let handle: ReturnType<typeof setTimeout>;
    const wait = (leftMs: number): void => {
      const stepMs = Math.min(leftMs, LONGEST_TIMEOUT_MS);
      handle = setTimeout(leftMs > stepMs ? () => wait(leftMs - stepMs) : callback, Math.ceil(stepMs));
    };
    wait(delayMs);
    return { cancel: () => clearTimeout(handle) };
  },
};
