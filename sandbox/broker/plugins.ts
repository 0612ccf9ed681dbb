export const CONSISTENT_HASH_PLUGIN = "rabbitmq_consistent_hash_exchange";
export const CERTIFICATE_LOGIN_PLUGIN = "rabbitmq_auth_mechanism_ssl";
export const SHOVEL_PLUGIN = "rabbitmq_shovel";
export const SHOVEL_MANAGEMENT_PLUGIN = "rabbitmq_shovel_management";
export const PROMETHEUS_PLUGIN = "rabbitmq_prometheus";

export function hasPlugin({ nodes }: { nodes: { plugins: ReadonlySet<string> }[] }, name: string): boolean {
  return nodes.some(({ plugins }) => plugins.has(name));
}
