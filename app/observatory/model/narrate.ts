import type { AmqpFailure } from "../../../sandbox/events/broker-events";
import type { EventOf, LogEvent } from "../../../sandbox/events/log-event";
import { plural } from "../../../sandbox/text/quantities";
import { isAnswering, shortName } from "../../../sandbox/world/cluster";
import { isBuiltIn, isRecalled, wasDropped, type Binding, type Published } from "../../../sandbox/world/world";

/** The name of the program behind a connection, a consumer or a process. */
export interface Names {
  connection(id: number | undefined): string;
  consumer(id: number): string;
  process(pid: number): string;
  /** The binding that this event removed. */
  unbound?: Binding;
}

export const code = (name: string): string => (name === "" ? "`''`" : `\`${name.replaceAll("`", "'")}\``);
const exchange = (name: string): string => (name === "" ? "the default exchange" : code(name));
const failure = (error: AmqpFailure | undefined): string => (error ? `: ${error.code} ${code(error.text)}` : "");

const DISCARDS: Record<EventOf<"message.discarded">["reason"], string> = {
  rejected: "was rejected from",
  expired: "expired in",
  maxlen: "was pushed out of the full queue",
  overflow: "was refused by the full queue",
  delivery_limit: "passed the delivery limit of",
  restart: "did not survive the restart in",
  cycle: "would have gone round a dead-letter cycle through",
  retention: "passed the retention limit of",
  unreachable: "could not reach",
};

const CLOSINGS: Record<EventOf<"connection.closed">["reason"], string> = {
  client: "closed its connection",
  error: "lost its connection to an error",
  lost: "lost its connection",
  heartbeat: "missed its heartbeats and was disconnected",
  forced: "was disconnected by an administrator",
  shutdown: "was disconnected as the broker stopped",
  killed: "lost its connection as its node was killed",
};

const REMOVALS: Record<EventOf<"queue.deleted">["reason"], string> = {
  client: "was deleted",
  admin: "was deleted",
  "auto-delete": "deleted itself, being unused",
  "owner-closed": "went with its connection",
  expired: "expired, being unused",
  restart: "did not survive the restart",
};

function narratePublish(event: Published, names: Names): string {
  if (isRecalled(event)) return `#${event.message} had been published before the picture began.`;
  const sent = event.deadLetterOf
    ? `#${event.deadLetterOf.message} was dead-lettered as #${event.message}`
    : `${names.connection(event.connection)} published #${event.message}`;
  const fate = wasDropped(event) ? " No queue took it, so it was dropped." : "";
  return `${sent} to ${exchange(event.exchange)} with the key ${code(event.routingKey)}.${fate}`;
}

function narrateContainer({
  container,
  state,
  health,
  booting,
  exitCode,
  builtIn,
}: EventOf<"container.changed">): string | undefined {
  if (builtIn || state === "created") return undefined;
  const phrases = {
    running: booting ? "is booting" : health && health !== "starting" ? `is ${health}` : "is running",
    paused: "was paused",
    restarting: `exited with code ${exitCode}, and will be restarted`,
    exited: `exited with code ${exitCode}`,
  };
  return `The container ${code(container)} ${phrases[state]}.`;
}

function narrateMessage(event: LogEvent, names: Names, who: () => string): string | undefined {
  switch (event.type) {
    case "message.published":
      return narratePublish(event, names);
    case "message.returned":
      return `No queue took #${event.message}, so it was returned to ${who()}.`;
    case "message.confirmed":
      return `The broker ${event.accepted ? "confirmed" : "nacked"} #${event.message} to ${who()}.`;
    case "message.enqueued":
      return `#${event.message} joined ${code(event.queue)}.`;
    case "message.delivered": {
      const reader = event.consumer === undefined ? who() : names.consumer(event.consumer);
      const verb = event.consumer === undefined ? "fetched" : "received";
      const again = event.redelivered ? " again" : "";
      const then = event.autoAck ? "With auto-ack, the queue forgot it at once." : "It is unacked.";
      return `${reader} ${verb} #${event.message}${again} from ${code(event.queue)}. ${then}`;
    }
    case "message.replied":
      return `#${event.message} went straight to ${who()} as a direct reply.`;
    case "message.acked":
      return `${who()} acknowledged #${event.message}, so ${code(event.queue)} forgot it.`;
    case "message.delayed":
      return `${code(event.queue)} holds #${event.message} back before it is tried again.`;
    case "message.requeued":
      if (event.reason === "timeout")
        return `#${event.message} went back to ${code(event.queue)}: its ack was overdue.`;
      return event.reason === "channel-closed"
        ? `#${event.message} went back to ${code(event.queue)}: its channel closed before an ack.`
        : `${who()} sent #${event.message} back to ${code(event.queue)} (${event.reason}).`;
    case "message.discarded":
      return `#${event.message} ${DISCARDS[event.reason]} ${code(event.queue)}${event.deadLettered ? "" : ", and is gone"}.`;
    case "message.waiting":
      return `#${event.message} is not confirmed: ${event.reached} of ${plural(event.members, "member")} of ${code(event.queue)} can be reached.`;
    default:
      return undefined;
  }
}

/** One sentence on what happened, with `backticks` around names. */
export function narrate(event: LogEvent, names: Names): string | undefined {
  const who = (): string => names.connection("connection" in event ? event.connection : undefined);
  switch (event.type) {
    case "broker.started":
      return "The broker started.";
    case "broker.stopped":
      return "The broker stopped.";
    case "broker.alarm":
      return event.blocked ? "A resource alarm blocks all publishers." : "The resource alarm cleared.";
    case "cluster.changed": {
      const silent = event.nodes.filter((node) => !isAnswering(node)).map(({ name }) => code(shortName(name)));
      const cut = event.cuts.length > 0 ? " The network between some is cut." : "";
      return `${event.nodes.length - silent.length} of ${plural(event.nodes.length, "node")} run${silent.length > 0 ? `; not ${silent.join(", ")}` : ""}.${cut}`;
    }
    case "queue.placed": {
      const { leader, members, reached, working } = event.placement;
      const state = working ? `is led by ${code(shortName(leader))}` : "cannot work";
      return `${code(event.queue)} ${state}, with ${reached.length} of ${plural(members.length, "member")}.`;
    }
    case "channel.waiting":
      return `The ${code(event.method)} of ${who()} waits: ${event.reached} of ${plural(event.members, "node")} can be reached.`;
    case "connection.opened":
      return `${who()} connected.`;
    case "connection.refused":
      return `${code(event.label)} was refused a connection${failure(event.error)}.`;
    case "connection.closed":
      return `${who()} ${CLOSINGS[event.reason]}${failure(event.error)}.`;
    case "channel.closed":
      return event.error && `The broker closed a channel of ${who()}${failure(event.error)}.`;
    case "exchange.declared":
      return isBuiltIn(event.exchange)
        ? undefined
        : `The ${event.exchangeType} exchange ${code(event.exchange)} was declared.`;
    case "exchange.deleted":
      return isBuiltIn(event.exchange) ? undefined : `The exchange ${code(event.exchange)} ${REMOVALS[event.reason]}.`;
    case "queue.declared":
      return `The queue ${code(event.queue)} was declared.`;
    case "queue.deleted":
      return `The queue ${code(event.queue)} ${REMOVALS[event.reason]}${event.lost > 0 ? `, losing ${plural(event.lost, "message")}` : ""}.`;
    case "queue.purged":
      return `${code(event.queue)} was purged of ${plural(event.count, "message")}.`;
    case "binding.added":
      return `${code(event.to.name)} was bound to ${code(event.exchange)} with the key ${code(event.key)}.`;
    case "binding.removed":
      return names.unbound
        ? `${code(names.unbound.to.name)} was unbound from ${code(names.unbound.exchange)} for the key ${code(names.unbound.key)}.`
        : "A binding was removed.";
    case "consumer.added":
      return `${who()} began to consume from ${code(event.queue)}.`;
    case "process.ended":
      if (event.signal) return `${names.process(event.pid)} was ${event.signal === "SIGKILL" ? "killed" : "stopped"}.`;
      return event.error && `${names.process(event.pid)} crashed with an uncaught ${code(event.error.name)}.`;
    case "container.changed":
      return narrateContainer(event);
    case "socket.refused":
      return `Nothing answered ${names.process(event.pid)} at ${code(`${event.host}:${event.port}`)}.`;
    default:
      return narrateMessage(event, names, who);
  }
}

const ANONYMOUS: Names = { connection: () => "", consumer: () => "", process: () => "" };

/** An event that stepping stops at. Joining a queue is seen as part of being published. */
export function isBeat(event: LogEvent): boolean {
  if (event.type === "message.enqueued" || event.type === "message.confirmed") return false;
  return event.type.startsWith("message.") || narrate(event, ANONYMOUS) !== undefined;
}
