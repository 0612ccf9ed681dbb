// RabbitMQ keeps shovels and operator policies as runtime parameters.

import type { Vhost } from "../broker";
import type { JsonTable } from "../events/values";
import { pick, withSortedKeys } from "./json";
import { policyView } from "./views";

export function shovelParameters(vhost: Vhost): JsonTable[] {
  return vhost.shovels.list().map(({ name, definition }) => ({
    value: withSortedKeys(definition.value),
    vhost: vhost.name,
    component: "shovel",
    name,
  }));
}

export function operatorPolicyViews(vhost: Vhost): JsonTable[] {
  return Array.from(vhost.operatorPolicies.values(), (policy) => policyView(vhost, policy));
}

/** As a definitions file has them. */
export function allParameters(vhost: Vhost): JsonTable[] {
  const policies = operatorPolicyViews(vhost).map((policy) => ({
    value: pick(policy, ["pattern", "apply-to", "definition", "priority"]),
    vhost: vhost.name,
    component: "operator_policy",
    name: policy["name"]!,
  }));
  return [...policies, ...shovelParameters(vhost)];
}

export function shovelStatuses(vhost: Vhost): JsonTable[] {
  return vhost.shovels.list().map(({ name, state, reason, forwarded, definition: { source, destination } }) => {
    const ends = Object.entries({ src: source, dest: destination }).flatMap(([side, { uris, queue, exchange, key }]) =>
      Object.entries({ uri: uris[0]!.shown, protocol: "amqp091", queue, exchange, exchange_key: key })
        .filter(([, value]) => value !== undefined)
        .map(([field, value]) => [`${side}_${field}`, value!] as const),
    );
    const details: JsonTable = state === "running" ? { ...Object.fromEntries(ends), forwarded } : { reason };
    return { name, vhost: vhost.name, type: "dynamic", state, ...(state !== "starting" && details) };
  });
}
