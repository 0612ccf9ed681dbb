import type { Broker, Vhost } from "../../broker";
import type { JsonTable } from "../../events/values";
import { pick } from "../json";
import { allParameters } from "../parameters";
import * as views from "../views";

const versions = ({ release: { version } }: Broker): JsonTable => ({
  rabbit_version: version,
  rabbitmq_version: version,
  product_name: "RabbitMQ",
  product_version: version,
});

/** Built-in exchanges exist everywhere, and an exclusive queue belongs to its connection. */
function topology(vhosts: Vhost[], vhostField: ["vhost"] | []): JsonTable {
  const rows = (fields: string[], of: (vhost: Vhost) => JsonTable[]): JsonTable[] =>
    vhosts.flatMap(of).map((row) => pick(row, [fields[0]!, ...vhostField, ...fields.slice(1)]));
  return {
    parameters: rows(["value", "component", "name"], allParameters),
    policies: rows(["name", "pattern", "apply-to", "definition", "priority"], views.policyViews),
    queues: rows(["name", "durable", "auto_delete", "arguments"], (vhost) =>
      [...vhost.queues.values()].filter((queue) => !queue.owner).map((queue) => views.queueView(vhost, queue)),
    ),
    exchanges: rows(["name", "type", "durable", "auto_delete", "internal", "arguments"], (vhost) =>
      [...vhost.exchanges.values()]
        .filter(({ name }) => name !== "" && !name.startsWith("amq."))
        .map((exchange) => views.exchangeView(vhost, exchange)),
    ),
    bindings: rows(["source", "destination", "destination_type", "routing_key", "arguments"], (vhost) =>
      views
        .bindingViews(vhost)
        .filter((b) => b.source !== "" && !(b.destination_type === "queue" && vhost.queue(b.destination).owner)),
    ),
  };
}

/** RabbitMQ's definitions file, for the whole broker or for one vhost. */
export function exportDefinitions(broker: Broker, vhost?: Vhost): JsonTable {
  if (vhost) {
    return {
      ...versions(broker),
      rabbitmq_definition_format: "single_virtual_host",
      original_vhost_name: vhost.name,
      explanation: `Definitions of virtual host '${vhost.name}'`,
      ...pick(views.vhostView(vhost), ["metadata", "description"]),
      limits: [],
      ...topology([vhost], []),
    };
  }
  const vhosts = [...broker.vhosts.values()];
  return {
    ...versions(broker),
    rabbitmq_definition_format: "cluster",
    original_cluster_name: broker.clusterName,
    explanation: `Definitions of cluster '${broker.clusterName}'`,
    users: broker.users.list().map(views.userView),
    vhosts: vhosts.map((each) => pick(views.vhostView(each), ["name", "description", "metadata", "tags"])),
    permissions: views.permissionViews(broker),
    topic_permissions: views.topicPermissionViews(broker),
    global_parameters: [],
    ...topology(vhosts, ["vhost"]),
  };
}
