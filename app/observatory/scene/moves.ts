import type { EventOf, LogEvent } from "../../../sandbox/events/log-event";
import { readerOf, type FindMessage } from "../../../sandbox/world/copies";
import { programKeyOf, programOn } from "../../../sandbox/world/programs";
import { findQueue, isRecalled, wasDropped, type Published, type World } from "../../../sandbox/world/world";
import { destinationId, nodeId } from "./graph";

export type Mood = "plain" | "good" | "warn" | "bad";

/** A message goes from one node to another; or, without `to`, a word appears at `from`. */
export interface Move {
  message?: number;
  from: string;
  to?: string;
  /** Stands on the message in place of its body. */
  word?: string;
  mood: Mood;
  /** Stands for this many messages, of which the log tells nothing more. */
  count?: number;
  /** The message and node whose meeting this move must wait for, if not its own. */
  after?: { message?: number; node: string };
}

const DISCARDS: Record<EventOf<"message.discarded">["reason"], string> = {
  rejected: "rejected",
  expired: "expired",
  maxlen: "pushed out",
  overflow: "refused: full",
  delivery_limit: "delivery limit",
  restart: "lost in restart",
  cycle: "dropped: cycle",
  retention: "aged out",
  unreachable: "out of reach",
};

const CLOSINGS: Partial<Record<EventOf<"connection.closed">["reason"], string>> = {
  error: "connection error",
  lost: "connection lost",
  heartbeat: "missed heartbeats",
  forced: "disconnected",
  shutdown: "disconnected",
  killed: "disconnected",
};

function publishMoves(event: Published, world: World): Move[] {
  const { message, deadLetterOf } = event;
  const exchange = nodeId("exchange", event.exchange);
  const moves: Move[] = [];
  if (deadLetterOf) {
    const from = nodeId("queue", deadLetterOf.queue);
    const after = { message: deadLetterOf.message, node: from };
    moves.push({ message, from, to: exchange, word: "dead letter", mood: "bad", after });
  } else {
    // What a program publishes may be its answer to what it has just received.
    const program = programKeyOf(world, event);
    const after = { node: nodeId("consumer", program) };
    moves.push({ message, from: nodeId("producer", program), to: exchange, mood: "plain", after });
  }
  for (const hop of event.hops) {
    moves.push({ message, from: nodeId("exchange", hop.exchange), to: destinationId(hop.to), mood: "plain" });
  }
  if (wasDropped(event)) {
    const last = moves.at(-1)!.to!;
    moves.push({ message, from: last, word: "dropped: no route", mood: "bad" });
  }
  return moves;
}

function settleMoves(event: EventOf<`message.${"acked" | "requeued" | "discarded"}`>, world: World): Move[] {
  const { message } = event;
  const queue = nodeId("queue", event.queue);
  const holder =
    findQueue(world, event)?.held.get(message)?.program ??
    (event.type === "message.discarded" ? undefined : programKeyOf(world, event));
  const back = holder === undefined ? undefined : { message, from: nodeId("consumer", holder), to: queue };
  if (event.type === "message.acked") return back ? [{ ...back, word: "ack", mood: "good" }] : [];
  if (event.type === "message.requeued") return back ? [{ ...back, word: "requeued", mood: "warn" }] : [];
  const verdict: Move = { message, from: queue, word: DISCARDS[event.reason], mood: "bad" };
  return back && event.reason !== "restart" ? [{ ...back, word: "nack", mood: "bad" }, verdict] : [verdict];
}

function confirmMoves(event: EventOf<"message.confirmed">, world: World, published: Published | undefined): Move[] {
  if (!published) return [];
  const { message, accepted } = event;
  const from = nodeId("exchange", published.exchange);
  const to = nodeId("producer", programKeyOf(world, published));
  const after = { message, node: published.queues[0] === undefined ? from : nodeId("queue", published.queues[0]) };
  return [{ message, from, to, after, word: accepted ? "confirm" : "nack", mood: accepted ? "good" : "bad" }];
}

/** Under load a log may hold only counts, which do not say where the messages came from or who took them. */
function skippedMoves({ queue, skipped }: EventOf<"queue.depth">): Move[] {
  const from = nodeId("queue", queue);
  const moves: Move[] = [
    { from, word: "in", mood: "plain", count: skipped?.enqueued },
    { from, word: "out", mood: "plain", count: skipped?.delivered },
  ];
  return moves.filter(({ count = 0 }) => count > 0);
}

function wordAtProgram(world: World, connection: number, word: string | undefined): Move[] {
  const program = programOn(world, connection);
  if (!program || word === undefined) return [];
  const from = nodeId(program.reads.size > 0 ? "consumer" : "producer", program.key);
  return [{ from, word, mood: "bad" }];
}

/** How an event looks, given the world just before it. */
export function movesOf(event: LogEvent, world: World, findMessage: FindMessage): Move[] {
  switch (event.type) {
    case "message.published":
      return isRecalled(event) ? [] : publishMoves(event, world);
    case "message.delivered": {
      const reader = programKeyOf(world, { vhost: event.vhost, connection: readerOf(world, event) });
      const { message } = event;
      const to = nodeId("consumer", reader);
      const delivery: Move = { message, from: nodeId("queue", event.queue), to, mood: "plain" };
      return event.autoAck ? [delivery, { message, from: to, word: "auto-ack", mood: "good" }] : [delivery];
    }
    case "message.acked":
    case "message.requeued":
    case "message.discarded":
      return settleMoves(event, world);
    case "message.returned":
    case "message.replied": {
      const { message } = event;
      const from = nodeId("exchange", findMessage(message)?.exchange ?? "");
      const program = programOn(world, event.connection)?.key ?? "";
      return event.type === "message.returned"
        ? [{ message, from, to: nodeId("producer", program), word: "returned", mood: "warn" }]
        : [{ message, from, to: nodeId("consumer", program), mood: "plain" }];
    }
    case "message.confirmed":
      return confirmMoves(event, world, findMessage(event.message));
    case "queue.depth":
      return skippedMoves(event);
    case "queue.purged":
      return [{ from: nodeId("queue", event.queue), word: `purged ${event.count}`, mood: "warn" }];
    case "queue.deleted":
      return event.lost > 0 ? [{ from: nodeId("queue", event.queue), word: `${event.lost} lost`, mood: "bad" }] : [];
    case "channel.closed":
      return wordAtProgram(world, event.connection, event.error && `channel error ${event.error.code}`);
    case "connection.closed":
      return wordAtProgram(world, event.connection, CLOSINGS[event.reason]);
    default:
      return [];
  }
}
