import type { EventOf, LogEvent } from "../events/log-event";
import { emptyVhost, vhostIn, type Binding, type Policy, type Vhost, type World } from "./world";

const MAX_FORMER_QUEUES = 200;

function ensureVhost(world: World, name: string): Vhost {
  if (!world.vhosts.has(name)) world.vhosts.set(name, emptyVhost());
  return vhostIn(world, name);
}

function declareQueue(world: World, declared: EventOf<"queue.declared">): void {
  ensureVhost(world, declared.vhost).queues.set(declared.queue, {
    declared,
    addressed: false,
    recalling: false,
    ready: 0,
    unacked: 0,
    received: 0,
    consumers: new Set(),
    bindings: new Set(),
    placement: declared.placement,
    heldUp: new Map(),
    front: [],
    held: new Map(),
  });
  world.latestVhost = declared.vhost;
}

function deleteQueue({ queues, formerQueues }: Vhost, event: EventOf<"queue.deleted">): void {
  const declared = queues.get(event.queue)?.declared;
  queues.delete(event.queue);
  if (declared) formerQueues.set(event.queue, { ...event, declared });
  if (formerQueues.size > MAX_FORMER_QUEUES) formerQueues.delete(formerQueues.keys().next().value!);
}

function applyPolicy(world: World, event: EventOf<"policy.applied">): void {
  const { queues, exchanges } = vhostIn(world, event.vhost);
  const target = (event.to.kind === "queue" ? queues : exchanges).get(event.to.name);
  if (target) target.policy = event.policy === null ? undefined : (event as Policy);
}

function listsOf(world: World, { vhost, exchange, to }: Binding): (Set<Binding> | undefined)[] {
  const { exchanges, queues } = vhostIn(world, vhost);
  return [exchanges.get(exchange)?.bindings, to.kind === "queue" ? queues.get(to.name)?.bindings : undefined];
}

/** Applies an event about a vhost, an exchange, a queue or a binding. False for any other event. */
export function changeTopology(world: World, event: LogEvent): boolean {
  switch (event.type) {
    case "vhost.added":
      ensureVhost(world, event.vhost);
      return true;
    case "vhost.deleted":
      world.vhosts.delete(event.vhost);
      return true;
    case "exchange.declared":
      ensureVhost(world, event.vhost).exchanges.set(event.exchange, {
        declared: event,
        used: false,
        bindings: new Set(),
      });
      return true;
    case "exchange.deleted":
      vhostIn(world, event.vhost).exchanges.delete(event.exchange);
      for (const program of world.programs.values()) {
        if (program.vhost === event.vhost) program.writes.delete(event.exchange);
      }
      return true;
    case "queue.declared":
      declareQueue(world, event);
      return true;
    case "queue.deleted":
      deleteQueue(vhostIn(world, event.vhost), event);
      for (const program of world.programs.values()) {
        if (program.vhost === event.vhost) program.reads.delete(event.queue);
      }
      return true;
    case "policy.applied":
      applyPolicy(world, event);
      return true;
    case "binding.added":
      world.bindings.set(event.binding, event);
      for (const list of listsOf(world, event)) list?.add(event);
      return true;
    case "binding.removed": {
      const binding = world.bindings.get(event.binding);
      world.bindings.delete(event.binding);
      if (binding) for (const list of listsOf(world, binding)) list?.delete(binding);
      return true;
    }
    default:
      return false;
  }
}
