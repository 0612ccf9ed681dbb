import { alternateExchangeOf } from "../settings";
import { libraryOf, vhostIn, type Exchange, type Published, type World } from "../world";
import type { Cause } from "./cause";
import { queueRemoval } from "./lost";
import { nearMiss } from "./near-misses";
import { code, didYouMean, example, isSlipFor } from "./wording";

export const NOTHING_IS_STORED =
  "Exchanges store nothing, and a message that matches no binding is dropped without an error.";
const LISTED_KEYS = 5;

export function inOtherVhost(what: string, here: string, there: string, sources: Cause["sources"]): Cause {
  return {
    id: "vhost-mismatch",
    title: "The programs are in different virtual hosts",
    message: `One program uses ${what} in the virtual host ${code(here)}, and another in ${code(there)}. Virtual hosts share nothing, so these are two things with one name. Connect both to the same one.`,
    sources,
  };
}

function whyNoQueue(world: World, message: Published): Cause {
  const { routingKey: name, source } = message;
  const { queues, exchanges, formerQueues } = vhostIn(world, message.vhost);
  const former = formerQueues.get(name);
  const fate = message.mandatory ? "returned" : "dropped without an error";
  const isReply =
    name.startsWith("amq.") || (former?.declared.exclusive ?? false) || (former && message.properties.correlationId);
  if (isReply) {
    return {
      id: "caller-gone",
      title: "Its receiver has gone",
      message: `${code(name)} went with the client that waited there, so the message was ${fate}.`,
    };
  }
  const elsewhere = [...world.vhosts.values()].flatMap((vhost) => vhost.queues.get(name)?.declared ?? [])[0];
  if (elsewhere)
    return inOtherVhost(`the queue ${code(name)}`, message.vhost, elsewhere.vhost, [source, elsewhere.source]);

  const twin = [...queues.values()].find(({ declared }) => isSlipFor(name, declared.queue));
  const went = former ? ` There was one. ${queueRemoval(former)}` : "";
  const mixUp =
    name !== "" && exchanges.has(name)
      ? " There is an exchange of that name: the exchange comes first, and then the routing key."
      : "";
  const empty = name === "" ? " The routing key is empty: a reply has that if its request set no reply-to." : "";
  return {
    id: "no-such-queue",
    title: "The message reached no queue",
    message:
      `There is no queue ${code(name)}, so the message was ${fate}.${went}${didYouMean(name, queues.keys())}${mixUp}${empty} ` +
      "The default exchange routes to the queue that the routing key names, and publishing never creates one. Declare " +
      `the queue before you publish.${example(libraryOf(world, message), "declareQueue")}`,
    sources: [source, (twin ?? former)?.declared.source],
  };
}

function whyUnbound(world: World, { declared }: Exchange, message: Published): Cause {
  const name = declared.exchange;
  const twin = [...world.bindings.values()].find(({ vhost, exchange }) =>
    vhost === message.vhost ? isSlipFor(name, exchange) : exchange === name && !name.startsWith("amq."),
  );
  const sources = [message.source, twin?.source];
  if (twin?.exchange === name) return inOtherVhost(`the exchange ${code(name)}`, message.vhost, twin.vhost, sources);
  if (twin) {
    return {
      id: "exchange-name-mismatch",
      title: "Two exchanges have nearly the same name",
      message: `The message went to ${code(name)}, which has no binding, while ${code(twin.to.name)} is bound to ${code(twin.exchange)}. Names must match exactly, and declaring a misspelt one makes a second exchange.`,
      sources,
    };
  }
  const inward = [...world.bindings.values()].find(
    ({ vhost, to }) => vhost === message.vhost && to.kind === "exchange" && to.name === name,
  );
  if (inward && message.exchange === name) {
    return {
      id: "binding-reversed",
      title: "The binding leads the other way",
      message: `The message went to ${code(name)}, which has no binding of its own. The one between the exchanges leads from ${code(inward.exchange)} to ${code(name)}. Clients take the destination first, and then the source: swap them.`,
      sources: [inward.source, message.source],
    };
  }
  return {
    id: "no-bindings",
    title: "Nothing is bound",
    message: `No queue was bound to ${code(name)}. ${NOTHING_IS_STORED}`,
  };
}

/** For a message that reached no queue. `world` is as it was at that moment. */
export function whyUnrouted(world: World, message: Published): Cause {
  const { exchanges } = vhostIn(world, message.vhost);
  const first = exchanges.get(message.exchange);
  if (message.exchange === "" || !first) return whyNoQueue(world, message);
  const passed = [first, ...message.hops.flatMap(({ to }) => exchanges.get(to.name) ?? [])];
  for (const exchange of passed) {
    for (const binding of exchange.bindings) {
      const miss =
        !message.hops.some(({ via }) => via === binding.binding) && nearMiss(world, exchange, binding, message);
      if (miss) return miss;
    }
  }

  const last = passed.at(-1)!;
  const name = code(last.declared.exchange);
  const alternate = alternateExchangeOf(last);
  if (alternate !== undefined && !exchanges.has(alternate)) {
    return {
      id: "alternate-dropped",
      title: "The alternate exchange does not exist",
      message: `${name} could not route the message, and its alternate exchange ${code(alternate)} does not exist, so the message was dropped.${didYouMean(alternate, exchanges.keys())} Naming one does not create it: declare it, and bind a queue to it.`,
      sources: [last.declared.source],
    };
  }
  const keys = [...new Set(Array.from(last.bindings, ({ key }) => code(key)))].slice(0, LISTED_KEYS).join(", ");
  if (message.hops.at(-1)?.via === "alternate") {
    return {
      id: "alternate-dropped",
      title: "The alternate exchange dropped the message too",
      message: `The message fell back to ${name} with its own routing key, ${code(message.routingKey)}, and ${keys ? `matched no binding there (${keys})` : "nothing is bound there"}. To catch everything, make the alternate exchange a fanout, and bind a queue to it.`,
      sources: [last.declared.source],
    };
  }
  if (last.bindings.size === 0) return whyUnbound(world, last, message);
  const compared =
    last.declared.exchangeType === "headers" ? "Its headers" : `Its routing key, ${code(message.routingKey)},`;
  const listed = last.declared.exchangeType === "headers" ? "" : ` (${keys})`;
  return {
    id: "no-match",
    title: "No binding matched",
    message: `${compared} matched no binding of ${name}${listed}. ${NOTHING_IS_STORED}`,
    sources: [message.source, last.bindings.values().next().value?.source],
  };
}
