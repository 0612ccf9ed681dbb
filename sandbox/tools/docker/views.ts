// The lists that `docker` and `docker compose` both print.

import type { Container } from "../../containers/container";
import { ToolError } from "../../shell/tool-error";
import { lines, table } from "../../text/columns";
import { splitOnce } from "../../text/split-once";
import type { Call } from "../call";
import type { Options } from "../options";
import { fillTemplate } from "./template";

const COMMAND_WIDTH = 20;
const HEADINGS: Record<string, string> = { ID: "CONTAINER ID", RunningFor: "CREATED" };

export function required(call: Call, operands: string[]): [string, ...string[]] {
  const [first, ...rest] = operands;
  if (first === undefined) throw new ToolError(`docker: '${call.name}' requires at least 1 argument`);
  return [first, ...rest];
}

export function dockerTable(rows: string[][]): string {
  return table(rows, 3, 10);
}

function duration(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 1) return "Less than a second";
  if (seconds < 60) return seconds === 1 ? "1 second" : `${seconds} seconds`;
  if (seconds < 3600) return seconds < 120 ? "About a minute" : `${Math.floor(seconds / 60)} minutes`;
  return seconds < 5400 ? "About an hour" : `${Math.round(seconds / 3600)} hours`;
}

function portsOf({ isUp, network: { published }, spec }: Container): string {
  const unpublished = spec.image.config.exposed.filter(
    (port) => isUp && !published.some(({ container }) => container === port),
  );
  const ranges = [...new Set(unpublished)].flatMap((port) => {
    if (unpublished.includes(port - 1)) return [];
    let last = port;
    while (unpublished.includes(last + 1)) last++;
    return { port, text: `${port}${last > port ? `-${last}` : ""}/tcp` };
  });
  return [
    ...ranges,
    ...published.map(({ address, host, container }) => ({
      port: container,
      text: `${address}:${host}->${container}/tcp`,
    })),
  ]
    .toSorted((a, b) => a.port - b.port)
    .map(({ text }) => text)
    .join(", ");
}

/** Under the names that `--format` knows. */
function fieldsOf(container: Container): object {
  const { spec, state, name, exitCode } = container;
  const since = (atMs = 0): string => duration(container.clock.now() - atMs);
  const { health } = container.status;
  const command = container.commandLine.join(" ");
  const statuses = {
    created: "Created",
    running: `Up ${since(container.startedAtMs)}${health ? ` (${health.replace("starting", "health: $&")})` : ""}`,
    paused: `Up ${since(container.startedAtMs)} (Paused)`,
    restarting: `Restarting (${exitCode}) ${since(container.finishedAtMs)} ago`,
    exited: `Exited (${exitCode}) ${since(container.finishedAtMs)} ago`,
  };
  return {
    ID: container.shortId,
    Image: spec.image.name,
    Command: JSON.stringify(command.length > COMMAND_WIDTH ? `${command.slice(0, COMMAND_WIDTH - 1)}…` : command),
    RunningFor: `${since(container.createdAtMs)} ago`,
    State: state,
    Status: statuses[state],
    Health: health ?? "",
    ExitCode: exitCode,
    Ports: portsOf(container),
    Networks: [...container.network.endpoints.keys()].join(","),
    Names: name,
    Name: name,
    Project: spec.compose?.project ?? "",
    Service: spec.compose?.service ?? "",
  };
}

const FILTERS: Record<string, (container: Container, value: string) => boolean> = {
  name: ({ name }, value) => `^/${name}$ ^${name}$`.includes(value),
  status: ({ state }, value) => state === value,
  health: ({ status }, value) => (status.health ?? "none") === value,
  ancestor: ({ spec }, value) => spec.image.name === value,
};

function passes(call: Call, container: Container, filters: string[]): boolean {
  const pairs = filters.map((filter) => splitOnce(filter, "="));
  return pairs.every(([key]) => {
    if (!Object.hasOwn(FILTERS, key))
      throw new ToolError(`${call.name}: the simulated --filter knows only ${Object.keys(FILTERS).join(", ")}`);
    return pairs.some(([other, value = ""]) => other === key && FILTERS[key]!(container, value));
  });
}

export function selectContainers(call: Call, options: Options, containers: Container[]): Container[] {
  const filters = [...options.values("filter"), ...options.values("status").map((state) => `status=${state}`)];
  const showsAll = options.has("a") || filters.some((filter) => filter.startsWith("status="));
  return containers.filter((one) => (showsAll || !/created|exited/.test(one.state)) && passes(call, one, filters));
}

export function listContainers(call: Call, options: Options, containers: Container[], usualFields: string): void {
  const usual = `table ${usualFields.replace(/\w+/g, "{{.$&}}").replaceAll(" ", "\t")}`;
  const format = options.has("q") ? "{{.ID}}" : (options.value("format")?.replace(/^table$/, usual) ?? usual);
  const template = format.replace(/^table /, "");
  const texts = selectContainers(call, options, containers).map((one) => fillTemplate(template, fieldsOf(one)));
  if (template === format) return call.print(lines(texts));
  const heading = template
    .replaceAll("\\t", "\t")
    .replace(/\{\{\s*\.(\w+)\s*\}\}/g, (_, name: string) => HEADINGS[name] ?? name.toUpperCase());
  call.print(dockerTable([heading, ...texts].map((text) => text.split("\t"))));
}
