import { DEFAULT_RELEASE } from "../broker";
import { encodeText } from "../bytes/text";
import { NotSimulated } from "../containers/errors";
import { checkPlugins, formatPlugins, PLUGINS, pluginsFileOf } from "../containers/rabbitmq/plugins";
import { readPlugins, withDependencies } from "../containers/rabbitmq/plugins";
import { ToolError } from "../shell/tool-error";
import { lines } from "../text/columns";
import type { Call } from "./call";
import type { Options } from "./options";
import { findService, unavailable } from "./rabbitmq";

const USAGE = 64;
const CHANGES: Record<string, (enabled: string[], named: string[]) => string[]> = {
  enable: (enabled, named) => [...new Set([...enabled, ...named])],
  disable: (enabled, named) => enabled.filter((name) => !withDependencies([name]).some((one) => named.includes(one))),
  set: (_, named) => named,
};

function list(options: Options, enabled: string[], node: string | undefined, version: string): string {
  const all = withDependencies(enabled);
  const shown = options.has("E") ? enabled : options.has("e") ? all : Object.keys(PLUGINS).toSorted();
  if (options.has("m")) return lines(shown);
  const rows = shown.map((name) => {
    const marks = all.includes(name) ? `${enabled.includes(name) ? "E" : "e"}${node ? "*" : " "}` : "  ";
    return `[${marks}] ${name.padEnd(33)} ${version}`;
  });
  const status = node ? `* = running on ${node}` : "[failed to contact the node - status not shown]";
  const legend = [" Configured: E = explicitly enabled; e = implicitly enabled", ` | Status: ${status}`, " |/"];
  return lines([...(options.has("q") ? [] : ['Listing plugins with pattern ".*" ...']), ...legend, ...rows]);
}

function vet(call: Call, names: string[]): void {
  try {
    checkPlugins(names, "Error");
  } catch (error) {
    const { docker } = call.machine;
    const guest = docker.guests.get(call.shell.context.host);
    if (error instanceof NotSimulated && guest) guest.lack(error.feature);
    else if (error instanceof NotSimulated) docker.reportUnsupported(error.feature);
    throw new ToolError((error as Error).message, USAGE);
  }
}

/** It edits `enabled_plugins`, so it also works while an image is being built. */
export function rabbitmqPlugins(call: Call): void {
  const options = call.options("offline online e,implicitly-enabled E,enabled m,minimal q,quiet s,silent");
  const service = findService(call);
  if (!service && call.shell.context.host === call.machine.host) throw unavailable(call, service);
  const [files, env] = service ? [service.container.guest.host.files, service.env] : [call.files, call.env];
  const node = service?.node && !options.has("offline") ? service.nodeName : undefined;
  const before = readPlugins(files, env);
  const [command = "", ...names] = options.operands;
  const { version } = service?.node?.release ?? DEFAULT_RELEASE;
  if (command === "list") return call.print(list(options, before, node, version));
  if (!Object.hasOwn(CHANGES, command) || (names.length === 0 && command !== "set")) {
    throw new ToolError("Usage: rabbitmq-plugins list | enable PLUGIN | disable PLUGIN | set PLUGIN...", USAGE);
  }
  if (command !== "disable") vet(call, names);
  const after = CHANGES[command]!(before, names);
  files.apply({ op: "write", path: pluginsFileOf(env), data: encodeText(formatPlugins(after.toSorted())) });

  const [was, is] = [withDependencies(before), withDependencies(after)];
  const report = (changed: string[], done: string, verb: string): string[] => {
    if (changed.length === 0) return [];
    const outcome = node
      ? `${verb} ${changed.length} plugins.`
      : "Offline change; changes will take effect at broker restart.";
    return [`The following plugins have been ${done}:`, ...changed.map((name) => `  ${name}`), "", outcome];
  };
  const changes = [
    ...report(
      is.filter((name) => !was.includes(name)),
      "enabled",
      "started",
    ),
    ...report(
      was.filter((name) => !is.includes(name)),
      "disabled",
      "stopped",
    ),
  ];
  const name = service?.nodeName ?? "rabbit";
  const title = `${command === "disable" ? "Disabling" : "Enabling"} plugins on node ${name}:`;
  const outcome = changes.length > 0 ? changes : ["Plugin configuration unchanged."];
  call.print(lines([title, ...names, `Applying plugin configuration to ${name}...`, ...outcome]));
  if (node || service?.booting) service!.reloadPlugins();
}
