// What rabbitmqadmin can do, in the words of its version 1. Version 2 is translated into these.

export interface Operation {
  method: "PUT" | "POST" | "DELETE";
  /** Below `/api`. Each `{name}` is an argument. */
  path: string;
  /** Names with a space between. `a|b` needs one of the two. */
  required?: string;
  /** Undefined for one that may be left out. */
  defaults?: Record<string, string | undefined>;
}

/** Arguments whose text is JSON. */
export const JSON_ARGUMENTS = ["arguments", "definition", "priority", "value", "properties"];

const FLAGS = { durable: "true", auto_delete: "false", arguments: "{}" };
const POLICY = { required: "name pattern definition", defaults: { priority: "0", "apply-to": undefined } };
const BINDING = "/bindings/{vhost}/e/{source}/{destination_kind}/{destination}";

const OBJECTS: Record<string, Omit<Operation, "method">> = {
  exchange: { path: "/exchanges/{vhost}/{name}", required: "name type", defaults: { ...FLAGS, internal: "false" } },
  queue: {
    path: "/queues/{vhost}/{name}",
    required: "name",
    defaults: { ...FLAGS, node: undefined, queue_type: undefined },
  },
  vhost: {
    path: "/vhosts/{name}",
    required: "name",
    defaults: { tracing: undefined, default_queue_type: undefined, description: undefined },
  },
  user: {
    path: "/users/{name}",
    required: "name password|password_hash tags",
    defaults: { hashing_algorithm: undefined },
  },
  permission: { path: "/permissions/{vhost}/{user}", required: "vhost user configure write read" },
  parameter: { path: "/parameters/{component}/{vhost}/{name}", required: "component name value" },
  policy: { path: "/policies/{vhost}/{name}", ...POLICY },
  operator_policy: { path: "/operator-policies/{vhost}/{name}", ...POLICY },
};

function deletion({ path, required = "" }: Omit<Operation, "method">): Operation {
  return {
    method: "DELETE",
    path,
    required: required
      .split(" ")
      .filter((name) => path.includes(`{${name}}`))
      .join(" "),
  };
}

/** By verb and type, such as `declare queue`. */
export const OPERATIONS = new Map<string, Operation>([
  ...Object.entries(OBJECTS).flatMap(([type, object]): [string, Operation][] => [
    [`declare ${type}`, { method: "PUT", ...object }],
    [`delete ${type}`, deletion(object)],
  ]),
  [
    "declare binding",
    {
      method: "POST",
      path: BINDING,
      required: "source destination",
      defaults: { destination_type: "queue", routing_key: "", arguments: "{}" },
    },
  ],
  [
    "delete binding",
    {
      method: "DELETE",
      path: `${BINDING}/{properties_key}`,
      required: "source destination_type destination",
      defaults: { properties_key: "~" },
    },
  ],
  ["purge queue", { method: "DELETE", path: "/queues/{vhost}/{name}/contents", required: "name" }],
  ["close connection", { method: "DELETE", path: "/connections/{name}", required: "name" }],
  [
    "publish",
    {
      method: "POST",
      path: "/exchanges/{vhost}/{exchange}/publish",
      required: "routing_key",
      defaults: { exchange: "amq.default", payload: undefined, properties: "{}", payload_encoding: "string" },
    },
  ],
  [
    "get",
    {
      method: "POST",
      path: "/queues/{vhost}/{queue}/get",
      required: "queue",
      defaults: { count: "1", ackmode: "ack_requeue_true", encoding: "auto" },
    },
  ],
]);

/** What can be listed, with the columns that version 1 shows unless asked for others. */
export const LISTS = new Map(
  Object.entries({
    connections: "name user channels",
    channels: "name user",
    consumers: "",
    exchanges: "name type",
    queues: "name messages",
    bindings: "source destination routing_key",
    users: "",
    vhosts: "name messages",
    permissions: "",
    nodes: "name type mem_used",
    parameters: "",
    policies: "",
    operator_policies: "",
    shovels: "",
    overview: "rabbitmq_version cluster_name queue_totals.messages object_totals.queues",
  }),
);

/** The lists that `--vhost` narrows. */
export const IN_A_VHOST = ["consumers", "exchanges", "queues", "bindings"];
