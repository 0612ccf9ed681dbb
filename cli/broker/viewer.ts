import type { Writable } from "node:stream";
import type { FeedUpdate } from "../../sandbox/host/shared/feed-protocol";
import type { Watcher } from "./watcher";

/** More than the watcher's largest burst, so only a viewer that has really fallen behind reaches it. */
export const MAX_UNREAD_BYTES = 8 * 2 ** 20;

/** Streams server-sent events. A viewer that falls behind gets nothing until it catches up, and then a new snapshot. */
export function streamTo(viewer: Writable, watcher: Watcher): void {
  let stopListening: () => void;

  function write(update: FeedUpdate): void {
    viewer.write(`data: ${JSON.stringify(update)}\n\n`);
  }

  function start(): void {
    write(watcher.snapshot());
    stopListening = watcher.listen((update) => {
      if (viewer.writableLength < MAX_UNREAD_BYTES) return write(update);
      stopListening();
      viewer.once("drain", start);
    });
  }

  start();
  viewer.once("close", () => stopListening());
}
