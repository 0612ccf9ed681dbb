// RabbitMQ stops half-way through a bad file. Here the file is first tried on a copy of the broker's definitions, so
// it loads whole or changes nothing.

import { AmqpError } from "../../amqp/amqp-error";
import { Broker, tableFromJson, type Vhost } from "../../broker";
import { Random } from "../../time/random";
import { VirtualClock } from "../../time/virtual-clock";
import { exportDefinitions } from "./export";
import { checkDefinitions, DefinitionsError, parseDefinitions, type Definitions } from "./schema";

function isReserved(name: string): boolean {
  return name === "" || name.startsWith("amq.");
}

function forEach<Entry>(section: string, entries: Entry[], apply: (entry: Entry) => void): void {
  for (const [index, entry] of entries.entries()) {
    try {
      apply(entry);
    } catch (error) {
      if (!(error instanceof AmqpError || error instanceof DefinitionsError)) throw error;
      throw new DefinitionsError(`${section}[${index}]: ${error instanceof AmqpError ? error.reason : error.message}`);
    }
  }
}

function refuseLimits(limits: unknown): void {
  if (Object.keys(limits ?? {}).length === 0) return;
  throw new DefinitionsError(`the simulator does not enforce limits (${JSON.stringify(limits)})`);
}

function vhostNamed(broker: Broker, name: string | undefined): Vhost {
  if (name === undefined) {
    throw new DefinitionsError('"vhost" is missing. Send one vhost\'s definitions to /api/definitions/<vhost>.');
  }
  const vhost = broker.vhosts.get(name);
  if (!vhost) throw new DefinitionsError(`Please create virtual host "${name}" prior to importing definitions.`);
  return vhost;
}

function applyAccess(broker: Broker, definitions: Definitions): void {
  forEach("users", definitions.users, (user) => {
    refuseLimits(user.limits);
    const secret =
      user.password === undefined
        ? { passwordHash: user.password_hash ?? "", hashingAlgorithm: user.hashing_algorithm }
        : { password: user.password };
    broker.users.put(user.name, { ...secret, tags: user.tags ?? [] });
  });
  forEach("vhosts", definitions.vhosts, ({ name, metadata, limits, ...vhost }) => {
    refuseLimits(limits);
    const queueType = metadata.default_queue_type ?? vhost.default_queue_type;
    broker.addVhost(name, {
      description: metadata.description ?? vhost.description,
      tags: metadata.tags ?? vhost.tags,
      // Some versions export the Erlang atom for "not set".
      defaultQueueType: queueType === "undefined" ? undefined : queueType,
    });
  });
  forEach("permissions", definitions.permissions, ({ user, vhost, ...patterns }) => {
    broker.users.setPermissions(user, vhostNamed(broker, vhost).name, patterns);
  });
  forEach("topic_permissions", definitions.topic_permissions, ({ user, vhost, exchange, ...patterns }) => {
    broker.users.setTopicPermissions(user, vhostNamed(broker, vhost).name, exchange, patterns);
  });
}

/** As in RabbitMQ, a queue or exchange that exists is left as it is. */
function applyTopology(broker: Broker, definitions: Definitions, onlyVhost: string | undefined): void {
  const vhostOf = (entry: { vhost?: string }): Vhost => vhostNamed(broker, onlyVhost ?? entry.vhost);

  forEach("parameters", definitions.parameters, ({ component, name, value, ...where }) => {
    if (component === "shovel") return vhostOf(where).shovels.set(component, name, value);
    if (component !== "operator_policy")
      throw new DefinitionsError(`the simulator has no ${component}, so it cannot honour '${name}'`);
    const [policy] = checkDefinitions({ policies: [{ ...value, name }] }).policies;
    vhostOf(where).setPolicy({ ...policy!, applyTo: policy!["apply-to"] }, "operator");
  });
  forEach("policies", definitions.policies, (policy) => {
    const { name, pattern, priority, definition } = policy;
    vhostOf(policy).setPolicy({ name, pattern, priority, definition, applyTo: policy["apply-to"] });
  });
  forEach("exchanges", definitions.exchanges, (exchange) => {
    const { name, type, durable, auto_delete: autoDelete, internal } = exchange;
    if (isReserved(name) || vhostOf(exchange).exchanges.has(name)) return;
    const args = tableFromJson(exchange.arguments);
    vhostOf(exchange).declareExchange({ name, type, durable, autoDelete, internal, arguments: args });
  });
  forEach("queues", definitions.queues, (queue) => {
    const { name, type, durable, auto_delete: autoDelete } = queue;
    if (isReserved(name) || vhostOf(queue).queues.has(name)) return;
    const args = tableFromJson({ ...(type && { "x-queue-type": type }), ...queue.arguments });
    vhostOf(queue).declareQueue({ name, durable, autoDelete, arguments: args });
  });
  forEach("bindings", definitions.bindings, (binding) => {
    const to = { kind: binding.destination_type, name: binding.destination };
    // A server-named queue is never imported, and the default exchange binds by itself.
    if (binding.source === "" || (to.kind === "queue" && isReserved(to.name))) return;
    const key = binding.routing_key ?? "";
    vhostOf(binding).bind({ exchange: binding.source, to, key, arguments: tableFromJson(binding.arguments) });
  });
}

function apply(broker: Broker, definitions: Definitions, onlyVhost?: string): void {
  if (onlyVhost === undefined) applyAccess(broker, definitions);
  applyTopology(broker, definitions, onlyVhost);
}

function rehearse(broker: Broker, definitions: Definitions, onlyVhost: string | undefined): void {
  const copy = new Broker({ clock: new VirtualClock(), random: new Random(0), limits: broker.limits });
  copy.release = broker.release;
  copy.nodes[0]!.plugins = new Set(broker.nodes.flatMap(({ plugins }) => [...plugins]));
  for (const { name } of copy.users.list()) copy.deleteUser(name);
  for (const name of copy.vhosts.keys()) copy.deleteVhost(name);
  apply(copy, checkDefinitions(exportDefinitions(broker)));

  // The copy has no connections, and so no exclusive queues.
  forEach("bindings", definitions.bindings, ({ vhost, destination, destination_type: kind }) => {
    const owned = kind === "queue" && broker.vhosts.get(onlyVhost ?? vhost ?? "")?.queues.get(destination)?.owner;
    if (owned && !isReserved(destination))
      throw new DefinitionsError(`queue '${destination}' is exclusive to a connection`);
  });
  apply(copy, definitions, onlyVhost);
}

/** With `onlyVhost`, the topology goes into that vhost, and users and vhosts are passed over, as in RabbitMQ. */
export function importDefinitions(broker: Broker, bytes: Uint8Array, onlyVhost?: string): void {
  const definitions = parseDefinitions(bytes);
  rehearse(broker, definitions, onlyVhost);
  apply(broker, definitions, onlyVhost);
}
