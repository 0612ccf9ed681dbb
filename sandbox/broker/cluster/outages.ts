// What a client is told when its node cannot reach a queue or a majority, and after how long. Recorded from 4.2.5.

import { AmqpError, type ReplyName } from "../../amqp/amqp-error";
import type { Obstacle } from "../../events/broker-events";
import type { Client } from "../access";
import { describe, type Resource } from "../errors";
import type { Queue } from "../queues/queue";
import type { Node } from "./node";

/**
 * An operation cannot be done now, and has changed nothing. A channel waits, and tries again whenever the cluster
 * changes; this is the error once `patienceMs` has passed. An administrator gets the error at once.
 */
export class Outage extends AmqpError {
  constructor(
    reply: ReplyName,
    reason: string,
    readonly patienceMs: number,
    readonly obstacle: Obstacle,
    /** Absent for a change of the topology. */
    readonly queue?: Queue,
  ) {
    super(reply, reason);
  }
}

const STORE_MS = 30_000;
const CLASSIC_RETRIES_MS = 60_000;
export const QUORUM_CALL_MS = 65_000;
export const STREAM_CALL_MS = 30_000;

const declaring = (kind: string) => (queue: Resource, node: Node) =>
  `Could not declare ${kind}${describe(queue)} on node '${node.name}' because the metadata store operation timed out`;

const CHANGES = {
  "declare queue": declaring(""),
  "declare quorum queue": declaring("quorum "),
  "delete queue": () => "The operation to delete the queue from the metadata store timed out",
  "declare exchange": (exchange: Resource) => `failed to declare ${describe(exchange)} because the operation timed out`,
  "delete exchange": (exchange: Resource) => `failed to delete ${describe(exchange)} due to a timeout`,
  bind: () => "Could not add binding due to timeout",
  unbind: () => "Could not remove binding due to timeout",
};

/** A change of the topology needs a majority of the cluster's nodes. */
export function requireMajority({ node }: Client, change: keyof typeof CHANGES, resource: Resource): void {
  if (!node || node.broker.network.hasMajority(node)) return;
  const { network, nodes } = node.broker;
  const obstacle: Obstacle = { reason: "no-majority", reached: network.reachable(node).length, members: nodes.length };
  const patienceMs = change === "delete exchange" ? 2 * STORE_MS : STORE_MS;
  throw new Outage("INTERNAL_ERROR", CHANGES[change](resource, node), patienceMs, obstacle);
}

/** A new quorum queue or stream waits for each of its members, unless it is known to be down. */
export function requireAnswers({ node }: Client, members: Node[]): void {
  if (!node) return;
  const { network } = node.broker;
  if (!members.some((member) => network.contact(node, member) === "silent")) return;
  const reached = network.reachable(node, members).length;
  throw new Outage("INTERNAL_ERROR", "", Infinity, { reason: "unreachable", reached, members: members.length });
}

type Use = "declare" | "get" | "consume" | "purge" | "delete" | "commit";
type Refusal = [reply: ReplyName, reason: string, patienceMs: number];

/** Throws unless the client's node can do this to the queue now. */
export function requireQueue({ node }: Client, use: Use, queue: Queue): void {
  if (!node || queue.group.serves(node)) return;
  const refusal = queue.type === "classic" ? classicRefusal(queue, node, use) : replicatedRefusal(queue, node, use);
  if (refusal) throw new Outage(...refusal, queue.group.obstacle(node), queue);
}

function classicRefusal(queue: Queue, node: Node, use: Use): Refusal | undefined {
  const { group } = queue;
  const { leader: home } = group;
  if ((use === "delete" || use === "commit") && group.isLostTo(node)) return undefined;
  if (use === "delete") return ["NOT_FOUND", "", Infinity];
  if (home.state === "stopped" || home.state === "halted") {
    return ["NOT_FOUND", `${describe(queue)} process is stopped by supervisor`, 0];
  }
  // RabbitMQ tries 2,000 times. A dead node refuses each try at once, and a silent one lets each time out.
  const reason = `failed to perform operation on ${describe(queue)} due to timeout`;
  return ["NOT_FOUND", reason, home.up ? Infinity : CLASSIC_RETRIES_MS];
}

function replicatedRefusal(queue: Queue, node: Node, use: Use): Refusal | undefined {
  const { group, vhost, name } = queue;
  if (use === "declare") return undefined;
  if (use === "commit") return ["INTERNAL_ERROR", "", Infinity];
  if (use === "purge" || use === "delete") return ["INTERNAL_ERROR", "", STORE_MS];
  if (queue.type === "stream") return use === "get" ? undefined : ["INTERNAL_ERROR", "", STREAM_CALL_MS];

  const patienceMs = group.isLostTo(node) ? 0 : QUORUM_CALL_MS;
  if (use === "consume")
    return ["INTERNAL_ERROR", `failed consuming from quorum ${describe(queue)}: nodedown`, patienceMs];
  const cannotGet = `Cannot get a message from queue '${describe(queue)}': `;
  if (group.contactWith(node) === "lost") {
    return ["INTERNAL_ERROR", `${cannotGet}nodedown`, group.obstacle(node).reason === "election" ? patienceMs : 0];
  }
  const indent = `\n${" ".repeat(cannotGet.length + 1)}`;
  const server = `{'${encodeURIComponent(vhost.name)}_${name}',${indent} ${group.leader.name}}`;
  return ["INTERNAL_ERROR", `${cannotGet}{timeout,${indent}${server}}`, patienceMs];
}
