// V8 collects garbage as it allocates, so a broker that falls idle after a backlog would keep that memory for minutes.

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const REVIEW_MS = 2000;
const WORTH_RETURNING_BYTES = 32 * 2 ** 20;
/** A collection takes time for each message that is still stored, so it waits until few are. */
const SHARE_OF_PEAK = 0.25;

function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  // The second waits for the buffers that the first frees in the background.
  collect();
  collect();
}

/** Gives memory back to the system once most of a backlog has gone. */
export function returnMemoryAfterBacklogs(storedBytes: () => number): void {
  let peakBytes = 0;
  setInterval(() => {
    const bytes = storedBytes();
    peakBytes = Math.max(peakBytes, bytes);
    if (peakBytes - bytes < WORTH_RETURNING_BYTES || bytes > peakBytes * SHARE_OF_PEAK) return;
    peakBytes = bytes;
    collectGarbage();
  }, REVIEW_MS).unref();
}
