// A message that reaches no queue is often meant to: that is how subscribers choose. So these rules speak only when
// something shows that it was meant to arrive.

import { explainBinding } from "../../broker";
import type { EventOf } from "../../events/log-event";
import type { Library } from "../../languages/clients/library";
import { findQueue, libraryOf, vhostIn, type Exchange } from "../../world/world";
import { Recent } from "../recent";
import type { Advice, Rule } from "../rule";
import { code, didYouMean, example, isSlipFor, quirk } from "../wording";

type Published = EventOf<"message.published">;
type Binding = EventOf<"binding.added">;
type Explanation = Pick<Advice, "id" | "title" | "message" | "source">;

const DROPPED = "Exchanges store nothing, and a message that matches no binding is dropped without an error.";
const REMEMBERED_DROPS = 20;
const LATE_MS = 60_000;
const IDLE_MS = 5000;

function matches(
  type: Exchange["declared"]["exchangeType"],
  binding: Pick<Binding, "key" | "arguments">,
  message: Published,
): boolean {
  return explainBinding(type, binding, { routingKey: message.routingKey, headers: message.properties.headers }).matches;
}

function nearMiss(
  { declared: { exchangeType: type } }: Exchange,
  binding: Binding,
  message: Published,
  library: Library | undefined,
): Explanation | undefined {
  const { key, source } = binding;
  const missed = `Routing key ${code(message.routingKey)} did not match the binding ${code(key)}, so the message was dropped.`;
  const wouldMatch = (pattern: string): boolean => matches("topic", { ...binding, key: pattern }, message);

  if (type === "direct" && /[*#]/.test(key) && wouldMatch(key.replaceAll("*", "#"))) {
    const text = `${missed} A direct exchange compares keys exactly, and has no wildcards. Use a topic exchange.`;
    return { id: "wildcard-on-direct", title: "A direct exchange has no wildcards", message: text, source };
  }
  if (
    type === "topic" &&
    /[^.][*#]|[*#][^.]/.test(key) &&
    message.routingKey.includes(key.split(/[*#]/).find(Boolean) ?? "")
  ) {
    const text = `${missed} A wildcard must be a whole word between dots, as in \`logs.*\` or \`logs.#\`; within a word it is an ordinary character.`;
    return { id: "wildcard-in-word", title: "A wildcard must be a whole word", message: text, source };
  }
  const widened = key.replaceAll("*", "#");
  if (type === "topic" && key.includes("*") && wouldMatch(widened)) {
    const text = `${missed} Keys are words separated by dots: \`*\` matches exactly one word, and \`#\` matches zero or more. To get this message too, bind with ${code(widened)}.`;
    return { id: "star-is-one-word", title: "A star matches exactly one word", message: text, source };
  }
  if (type !== "headers" && key === "" && message.routingKey !== "") {
    const text = `${missed} An empty binding key matches only an empty routing key. Bind with the key that you publish with, or use a fanout exchange to get everything.`;
    return { id: "key-mismatch", title: "The binding has no key", message: text, source };
  }
  if (type !== "headers" && key === binding.to.name && key.startsWith("amq.gen-")) {
    const text = `${missed}${quirk(library, "bindsByQueueName")}`;
    return { id: "key-mismatch", title: "The binding has no key", message: text, source };
  }
  if (type !== "headers" && isSlipFor(message.routingKey, key)) {
    return {
      id: "key-mismatch",
      title: "The keys nearly match",
      message: `${missed} Keys must match exactly, in letter case too.`,
      source: message.source,
    };
  }
  const asText = (table: object | undefined): Binding["arguments"] =>
    Object.fromEntries(Object.entries(table ?? {}).map(([name, value]) => [name, String(value)]));
  const loosely = { ...message, properties: { headers: asText(message.properties.headers) } };
  if (type === "headers" && matches(type, { key, arguments: asText(binding.arguments) }, loosely)) {
    const text =
      'The message was dropped, because a header and its binding differ in type: the number `1` is not the text `"1"`. Use the same type in both.';
    return { id: "header-type-mismatch", title: "A header has another type", message: text, source: message.source };
  }
  const anyOf = { key, arguments: { ...binding.arguments, "x-match": "any" } };
  if (type === "headers" && !("x-match" in binding.arguments) && matches(type, anyOf, message)) {
    const text =
      "The message was dropped, because it has only some of this binding's headers. Without `x-match`, all must match: set it to `any` if one is enough.";
    return { id: "headers-match-all", title: "Every header must match", message: text, source };
  }
  return undefined;
}

export const routing: Rule = ({ world, tell, retract }) => {
  /** The latest messages that reached no queue, and have not been explained. */
  let drops: Published[] = [];
  const deletedQueues = new Recent<string, boolean>();
  const lateBindings = new Map<string, { binding: Binding; dropped: Published }>();

  function droppedByDefaultExchange(event: Published): void {
    const { routingKey: name, source } = event;
    // A reply whose caller has gone is nobody's mistake.
    if (name.startsWith("amq.") || deletedQueues.get(name)) return;
    const { queues, exchanges } = vhostIn(world, event.vhost);
    const mixUp =
      name !== "" && exchanges.has(name)
        ? " There is an exchange of that name: the exchange comes first, and then the routing key."
        : "";
    const empty = name === "" ? " The routing key is empty: a reply has that if its request set no reply-to." : "";
    tell({
      id: "no-such-queue",
      subject: name,
      title: "The message reached no queue",
      message:
        `There is no queue ${code(name)}, so the message was dropped without an error.${didYouMean(name, queues.keys())}${mixUp}${empty} ` +
        "The default exchange routes to the queue that the routing key names, and publishing never creates one. Declare " +
        "the queue before you publish." +
        example(libraryOf(world, event), "declareQueue"),
      source,
    });
  }

  function tellOfUnboundQueue(dropped: Published): void {
    const { queues, exchanges } = vhostIn(world, dropped.vhost);
    const exchange = exchanges.get(dropped.exchange);
    const queue = [...queues.values()].find(({ declared, bindings, received }) => {
      if (bindings.size > 0 || received > 0) return false;
      const related =
        [dropped.connection, exchange?.declared.connection].includes(declared.connection) || declared.serverNamed;
      return declared.queue === dropped.routingKey || (exchange?.bindings.size === 0 && related);
    });
    if (!queue) return;
    tell({
      id: "queue-not-bound",
      subject: dropped.exchange,
      title: "The queue is not bound to the exchange",
      message:
        `A message to ${code(dropped.exchange)} reached no queue, and ${code(queue.declared.queue)} has no binding. ${DROPPED} Bind the queue.` +
        example(libraryOf(world, queue.declared), "bind"),
      source: queue.declared.source,
    });
  }

  function fanoutIgnoredKey(event: Published, exchange: Exchange): void {
    const keys = [...exchange.bindings].map(({ key }) => key);
    if (event.routingKey === "" || !keys.includes(event.routingKey)) return;
    const other = [...exchange.bindings].find(({ key, to }) => ![event.routingKey, "", to.name].includes(key));
    if (!other) return;
    tell({
      id: "fanout-ignores-keys",
      subject: event.exchange,
      title: "A fanout exchange ignores keys",
      message:
        `${code(other.to.name)} is bound with ${code(other.key)}, yet got a message with the routing key ${code(event.routingKey)}. ` +
        "A fanout exchange copies to every bound queue. To choose by key, use a direct or topic exchange.",
      source: exchange.declared.source,
    });
  }

  return {
    "queue.deleted": ({ queue, reason }) =>
      deletedQueues.set(queue, reason === "owner-closed" || reason === "auto-delete"),

    "message.published"(event) {
      const exchange = vhostIn(world, event.vhost).exchanges.get(event.exchange);
      if (event.deadLetterOf) return;
      if (exchange?.declared.exchangeType === "fanout" && event.routingKey !== "") fanoutIgnoredKey(event, exchange);
      if (event.queues.length > 0 || event.mandatory) return;
      if (event.exchange === "") return droppedByDefaultExchange(event);
      if (
        !exchange ||
        drops.some(
          (drop) =>
            drop.exchange === event.exchange &&
            drop.routingKey === event.routingKey &&
            drop.connection === event.connection,
        )
      )
        return;
      drops = [...drops.slice(1 - REMEMBERED_DROPS), event];
      for (const binding of exchange.bindings) {
        const explanation = nearMiss(exchange, binding, event, libraryOf(world, binding));
        if (explanation) return tell({ ...explanation, subject: `${event.exchange} ${binding.key}` });
      }
    },

    "binding.added"(binding) {
      const type = vhostIn(world, binding.vhost).exchanges.get(binding.exchange)?.declared.exchangeType;
      const dropped = drops.find(
        (drop) =>
          type && drop.exchange === binding.exchange && binding.at - drop.at < LATE_MS && matches(type, binding, drop),
      );
      retract("queue-not-bound", binding.exchange);
      if (!dropped) return;
      drops = drops.filter((drop) => drop !== dropped);
      if (dropped.connection !== binding.connection)
        return void lateBindings.set(binding.exchange, { binding, dropped });
      const cause =
        libraryOf(world, binding)?.quirks.overtakesCalls ?? "Declare and bind the queue before you publish.";
      tell({
        id: "publish-before-bind",
        subject: binding.exchange,
        title: "A message was published before its binding existed",
        message: `This message reached ${code(binding.exchange)} before ${code(binding.to.name)} was bound to it. ${DROPPED} ${cause}`,
        source: dropped.source,
      });
    },

    // The program may be about to take its exclusive queue with it.
    "channel.closed": ({ connection }) =>
      drops.filter((drop) => drop.connection === connection).forEach(tellOfUnboundQueue),

    settle(now) {
      for (const drop of drops) if (now - drop.at > 1000 && now - drop.at < LATE_MS * 10) tellOfUnboundQueue(drop);
      for (const [exchange, { binding, dropped }] of lateBindings) {
        if (now - binding.at < IDLE_MS) continue;
        lateBindings.delete(exchange);
        if (findQueue(world, { vhost: binding.vhost, queue: binding.to.name })?.received !== 0) continue;
        tell({
          id: "late-subscriber",
          severity: "tip",
          subject: exchange,
          title: "The subscriber missed earlier messages",
          message:
            `A message was published to ${code(exchange)} before this queue was bound. ${DROPPED} Start the subscriber ` +
            "first, or give it a durable, named queue that collects messages while it is away.",
          source: dropped.source,
        });
      }
    },
  };
};
