import type { ManagementResponse } from "../../admin/http";
import type { BrokerFeed, Unsubscribe } from "../shared/api";
import { FEED_PATH, type FeedCommand, type FeedUpdate } from "../shared/feed-protocol";

export type FeedStatus = "connecting" | "live" | "offline";

const RETRY_MS = 1000;

/** A failure comes back as a response, as it would from the management API. */
async function send(command: FeedCommand): Promise<ManagementResponse> {
  try {
    // An address that was opened with a password in it cannot be the base of a request.
    const response = await fetch(location.origin + FEED_PATH, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(command),
    });
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  } catch {
    const body = JSON.stringify({
      error: "unreachable",
      reason: "warren broker does not answer. Is it still running?",
    });
    return { status: 503, headers: { "content-type": "application/json" }, body };
  }
}

async function command(order: FeedCommand): Promise<void> {
  const { status, body } = await send(order);
  if (status < 300) return;
  const { reason } = (body.startsWith("{") ? JSON.parse(body) : {}) as { reason?: string };
  throw new Error(reason ?? `warren broker answered with status ${status}.`);
}

/** The broker of the `warren broker` that served this page. It is connected while somebody listens. */
export function connectRemoteFeed(onStatus: (status: FeedStatus) => void = () => {}): BrokerFeed {
  const listeners = new Set<(update: FeedUpdate) => void>();
  let source: EventSource | undefined;
  let nextAttempt: ReturnType<typeof setTimeout> | undefined;

  function reconnect(delayMs: number): void {
    source?.close();
    clearTimeout(nextAttempt);
    if (listeners.size > 0) nextAttempt = setTimeout(connect, delayMs);
  }

  function connect(): void {
    source = new EventSource(location.origin + FEED_PATH);
    source.addEventListener("open", () => onStatus("live"));
    source.addEventListener("message", ({ data }: MessageEvent<string>) => {
      const update = JSON.parse(data) as FeedUpdate;
      for (const listener of listeners) listener(update);
    });
    // EventSource gives up for good after some failures, so the retrying is ours.
    source.addEventListener("error", () => {
      onStatus("offline");
      reconnect(RETRY_MS);
    });
  }

  function listen(listener: (update: FeedUpdate) => void): Unsubscribe {
    if (listeners.size === 0) onStatus("connecting");
    listeners.add(listener);
    // Each new listener needs the present state, which is how a connection begins.
    reconnect(0);
    return () => {
      listeners.delete(listener);
      if (listeners.size === 0) reconnect(0);
    };
  }

  return {
    onEvents: (listener) => listen(({ events }) => events && listener(events)),
    onNotes: (listener) => listen(({ notes }) => notes && listener(notes)),
    manage: (request) => send({ type: "manage", request }),
    cutConnection: (connection) => command({ type: "cut", connection }),
    inflict: (fault, node) => command({ type: "fault", fault, node }),
    restartBroker: () => command({ type: "restart" }),
  };
}
