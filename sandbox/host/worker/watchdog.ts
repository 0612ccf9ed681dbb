// A browser cannot tell how much processor time a worker has had, and elapsed time would fail a right program on a
// busy computer. So once a turn runs long, this thread does a fixed amount of work beside it. The operating system
// shares the processor evenly between the two, so when that work is done the program has had as much.

import type { Timer } from "../../time/clock";
import { nextTask } from "./next-task";

/** Nearly every turn ends before this, and costs no reference work. */
const HEAD_START_MS = 500;
const SLICES_PER_SECOND = 200;
/** About 5 ms on a laptop. A slower computer rightly allows its programs longer. */
const STEPS_PER_SLICE = 3_000_000;
/** Long enough to wait for the processor several times, where it is shared. */
const SAMPLE_SLICES = 20;

let state = 1;

function workOneSlice(): void {
  let value = state;
  for (let step = 0; step < STEPS_PER_SLICE; step++) value = (Math.imul(value, 1_664_525) + step) | 0;
  state = value;
}

/** How many milliseconds pass, at present, for each that the reference computer would need. */
export function measureSlowness(): number {
  const startedAt = performance.now();
  for (let slice = 0; slice < SAMPLE_SLICES; slice++) workOneSlice();
  return (performance.now() - startedAt) / ((SAMPLE_SLICES * 1000) / SLICES_PER_SECOND);
}

export function fairWatchdog(seconds: number, onExpired: () => void): Timer {
  let cancelled = false;
  const work = async (): Promise<void> => {
    for (let slice = 0; slice < seconds * SLICES_PER_SECOND; slice++) {
      workOneSlice();
      await nextTask();
      if (cancelled) return;
    }
    onExpired();
  };
  const headStart = setTimeout(() => void work(), HEAD_START_MS);
  return {
    cancel() {
      cancelled = true;
      clearTimeout(headStart);
    },
  };
}
