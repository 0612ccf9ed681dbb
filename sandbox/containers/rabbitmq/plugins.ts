import {
  CERTIFICATE_LOGIN_PLUGIN,
  CONSISTENT_HASH_PLUGIN,
  PROMETHEUS_PLUGIN,
  SHOVEL_MANAGEMENT_PLUGIN,
  SHOVEL_PLUGIN,
} from "../../broker";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { NotSimulated } from "../errors";
import { readText } from "../read-text";
import { parseTerm } from "./erlang-config";

export const PLUGINS_FILE = "/etc/rabbitmq/enabled_plugins";
export const MANAGEMENT_PLUGIN = "rabbitmq_management";

/** Those that may be enabled, each with those that it needs. */
export const PLUGINS: Record<string, string[]> = {
  [MANAGEMENT_PLUGIN]: ["rabbitmq_management_agent", "rabbitmq_web_dispatch"],
  rabbitmq_management_agent: [],
  [CERTIFICATE_LOGIN_PLUGIN]: [],
  [CONSISTENT_HASH_PLUGIN]: [],
  [SHOVEL_PLUGIN]: [],
  [SHOVEL_MANAGEMENT_PLUGIN]: [MANAGEMENT_PLUGIN, SHOVEL_PLUGIN],
  [PROMETHEUS_PLUGIN]: ["rabbitmq_management_agent", "rabbitmq_web_dispatch"],
  rabbitmq_web_dispatch: [],
  // These change nothing that a client sees.
  rabbitmq_amqp1_0: [],
  rabbitmq_peer_discovery_common: [],
  rabbitmq_top: [MANAGEMENT_PLUGIN],
};

export function formatPlugins(names: string[]): string {
  return `[${names.join(",")}].\n`;
}

export function pluginsFileOf(env: Record<string, string>): string {
  return env.RABBITMQ_ENABLED_PLUGINS_FILE || PLUGINS_FILE;
}

export function checkPlugins(names: string[], place: string): void {
  const other = names.find((name) => !Object.hasOwn(PLUGINS, name));
  if (other === undefined) return;
  const message = `${place}: the simulated RabbitMQ does not have the plugin ${other}. It has ${Object.keys(PLUGINS).join(", ")}.`;
  throw other.startsWith("rabbitmq_") ? new NotSimulated(`the plugin ${other}`, message) : new ToolError(message);
}

/** Those that are enabled by name. */
export function readPlugins(files: FileSystem, env: Record<string, string>): string[] {
  const path = pluginsFileOf(env);
  const text = readText(files, path) ?? "";
  const term = env.RABBITMQ_ENABLED_PLUGINS?.split(",") ?? (text.trim() ? parseTerm(text, path) : []);
  if (typeof term === "string") throw new ToolError(`${path}: it must be a list, such as [${MANAGEMENT_PLUGIN}].`);
  const names = term.map(String).filter(Boolean);
  checkPlugins(names, path);
  return names;
}

export function withDependencies(names: string[]): string[] {
  return [...new Set(names.flatMap((name) => [name, ...withDependencies(PLUGINS[name]!)]))].toSorted();
}
