import { type Field, type FieldTable, longField, textField } from "../amqp/field-table";
import type { DeathReason } from "../events/broker-events";
import { Deadline } from "./deadline";
import { messagePublished } from "./descriptions";
import { type Death, Message, NO_KEYS, Properties } from "./message";
import type { Entry, Queue } from "./queues/queue";
import type { Exchange } from "./routing/exchange";
import { type Route, route } from "./routing/route";

type Dead = Pick<Entry, "message" | "failures">;

/** A message has left `queue` unprocessed. It goes on to the dead-letter exchange if there is one. */
export function deadLetter(queue: Queue, dead: Dead, reason: DeathReason): void {
  const { message } = dead;
  const exchange = deadLetterExchange(queue);
  announceDeath(queue, message, reason, exchange !== undefined);
  if (!exchange) return;
  if (message.history) message.history.lineage.letters++;
  queue.vhost.context.defer(() => {
    const letter = rewrite(queue, dead, reason, exchange);
    forward(queue, message, letter, route(exchange, letter), undefined);
  });
}

const RETRY_MS = 180_000;

interface Held extends Dead {
  reason: DeathReason;
  takenBy: Set<Queue>;
}

/** At-least-once dead-lettering: a quorum queue keeps a dead letter until every queue on its route has taken it. */
export class HeldDeadLetters {
  bytes = 0;
  private readonly held = new Set<Held>();
  private readonly nextRetry: Deadline;
  private retryIsSet = false;

  constructor(
    private readonly queue: Queue,
    private readonly onRelease: () => void,
  ) {
    this.nextRetry = new Deadline(queue.vhost.context, () => this.retry());
  }

  get count(): number {
    return this.held.size;
  }

  /** Takes over the queue's hold on the message's memory. */
  add({ message, failures }: Dead, reason: DeathReason): void {
    const item = { message, failures, reason, takenBy: new Set<Queue>() };
    this.held.add(item);
    this.bytes += message.body.length;
    announceDeath(this.queue, message, reason, true);
    this.queue.vhost.context.defer(() => this.attempt(item));
  }

  retry(): void {
    this.retryIsSet = false;
    for (const item of this.held) this.attempt(item);
  }

  suspend(): void {
    this.nextRetry.cancel();
  }

  clear(): void {
    for (const item of this.held) this.release(item);
  }

  private attempt(item: Held): void {
    if (!this.held.has(item)) return;
    const { queue } = this;
    const exchange = deadLetterExchange(queue);
    if (exchange) {
      const letter = rewrite(queue, item, item.reason, exchange);
      const { queues, hops } = route(exchange, letter);
      const pending = queues.filter((target) => !item.takenBy.has(target));
      const reached = pending.filter(({ group }) => group.serves(queue.group.leader));
      const refusers = reached.length > 0 ? forward(queue, item.message, letter, { queues: reached, hops }, this) : [];
      for (const target of reached) if (!refusers.includes(target)) item.takenBy.add(target);
      if (queues.length > 0 && queues.every((target) => item.takenBy.has(target))) return this.release(item);
    }
    if (!this.retryIsSet) this.nextRetry.set(queue.vhost.context.nowMs + RETRY_MS);
    this.retryIsSet = true;
  }

  private release(item: Held): void {
    this.held.delete(item);
    this.bytes -= item.message.body.length;
    this.queue.vhost.context.memory.release(item.message);
    this.onRelease();
  }
}

function deadLetterExchange({ settings, vhost }: Queue): Exchange | undefined {
  return settings.deadLetterExchange === undefined ? undefined : vhost.exchanges.get(settings.deadLetterExchange);
}

function announceDeath(queue: Queue, message: Message, reason: DeathReason, deadLettered: boolean): void {
  const { context } = queue.vhost;
  context.emitMessage?.({
    type: "message.discarded",
    ...queue.copyOf(message),
    ...context.actor,
    reason,
    deadLettered,
  });
}

/** Returns the queues that refused the letter. */
function forward(
  from: Queue,
  original: Message,
  letter: Message,
  found: Route,
  publisher: object | undefined,
): Queue[] {
  const { context } = from.vhost;
  const { deaths, lineage } = letter.history!;
  const runaway = lineage.letters > context.limits.deadLettersPerMessage;
  context.emitMessage?.({
    ...messagePublished(from.vhost, letter, found),
    deadLetterOf: { message: original.id, queue: from.name, reason: deaths[0]!.reason },
  });
  from.vhost.directReplies.deliver(letter);
  return found.queues.filter((target) => {
    if (!runaway && !closesCycle(deaths, target)) {
      const { leader } = from.group;
      if (target.group.serves(leader) || !from.vhost.broker.running) return !target.enqueue(letter, publisher);
      target.transit.post(letter, leader);
      return false;
    }
    context.emitMessage?.({
      type: "message.discarded",
      ...target.copyOf(letter),
      reason: "cycle",
      deadLettered: false,
    });
    return false;
  });
}

/** A return to an earlier queue would go on for ever, unless a client's rejection is part of the round. */
function closesCycle(deaths: Death[], target: Queue): boolean {
  for (const { queue, reason } of deaths) {
    if (reason === "rejected") return false;
    if (queue === target.name) return true;
  }
  return false;
}

function rewrite(queue: Queue, { message, failures }: Dead, reason: DeathReason, exchange: Exchange): Message {
  const { context } = queue.vhost;
  const { history, properties } = message;
  const bcc = history?.bcc ?? properties.bcc;
  const earlier = history?.deaths.find((death) => death.queue === queue.name && death.reason === reason);
  const latest: Death = earlier
    ? { ...earlier, count: earlier.count + 1 }
    : {
        queue: queue.name,
        reason,
        count: 1,
        firstAtMs: context.nowMs,
        exchange: message.exchange,
        routingKeys: without([message.routingKey, ...message.extraKeys], bcc),
        ttlMs: properties.ttlMs,
      };
  const deaths = [latest, ...(history?.deaths.filter((death) => death !== earlier) ?? [])];
  const first = history?.first ?? latest;
  const lineage = history && reason !== "rejected" ? history.lineage : { letters: 0 };

  const fields = properties.decode();
  const headers: FieldTable = new Map([
    ...(fields.headers ?? []),
    ["x-death", { type: "A", value: deaths.map(deathTable) }],
    ["x-first-death-exchange", textField(first.exchange)],
    ["x-first-death-queue", textField(first.queue)],
    ["x-first-death-reason", textField(first.reason)],
    ["x-last-death-exchange", textField(message.exchange)],
    ["x-last-death-queue", textField(queue.name)],
    ["x-last-death-reason", textField(reason)],
  ]);
  const { deadLetterKey } = queue.settings;
  return new Message(
    context.nextId("message"),
    exchange.name,
    deadLetterKey ?? message.routingKey,
    deadLetterKey === undefined ? message.extraKeys : NO_KEYS,
    new Properties({ ...fields, headers, expiration: undefined }),
    message.body,
    { deaths, first, bcc, lineage, failures: failures || (history?.failures ?? 0) },
  );
}

function deathTable({ queue, reason, count, firstAtMs, exchange, routingKeys, ttlMs }: Death): Field {
  const table: FieldTable = new Map();
  if (ttlMs !== undefined) table.set("original-expiration", textField(String(ttlMs)));
  table
    .set("count", longField(count))
    .set("reason", textField(reason))
    .set("queue", textField(queue))
    .set("time", { type: "T", value: BigInt(Math.floor(firstAtMs / 1000)) })
    .set("exchange", textField(exchange))
    .set("routing-keys", { type: "A", value: routingKeys.map(textField) });
  return { type: "F", value: table };
}

/** Removes one occurrence of each of `hidden`. */
function without(keys: string[], hidden: readonly string[]): string[] {
  for (const key of hidden) if (keys.includes(key)) keys.splice(keys.indexOf(key), 1);
  return keys;
}
