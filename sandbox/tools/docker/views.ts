// What `docker` and `docker compose` both print or do for a container.

import { Channel } from "../../shell/channel";
import { Scope } from "../../shell/scope";
import type { Call } from "../call";
import { lines, table } from "../../text/columns";
import type { Options } from "../options";
import { ToolError } from "../../shell/tool-error";
import { formatLogLine, type Container, type LogLine } from "../../containers/container";
import { daemonError } from "../../containers/engine";

const EXPOSED_PORTS = [4369, 5671, 5672, 15691, 15692, 25672];
const EXPOSED_MANAGEMENT_PORTS = [15671, 15672];

function duration(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 1) return "Less than a second";
  if (seconds < 60) return seconds === 1 ? "1 second" : `${seconds} seconds`;
  if (seconds < 3600) return seconds < 120 ? "About a minute" : `${Math.floor(seconds / 60)} minutes`;
  return seconds < 5400 ? "About an hour" : `${Math.round(seconds / 3600)} hours`;
}

function portsOf({ state, ports, spec }: Container): string {
  if (state !== "running") return "";
  const exposed = [...EXPOSED_PORTS, ...(spec.image.management ? EXPOSED_MANAGEMENT_PORTS : [])];
  const unpublished = exposed.filter((port) => !ports.some(({ container }) => container === port));
  return [
    ...unpublished.map((port) => ({ port, text: `${port}/tcp` })),
    ...ports.map(({ address, host, container }) => ({ port: container, text: `${address}:${host}->${container}/tcp` })),
  ]
    .toSorted((a, b) => a.port - b.port)
    .map(({ text }) => text)
    .join(", ")
    .replace("15691/tcp, 15692/tcp", "15691-15692/tcp")
    .replace("5671/tcp, 5672/tcp", "5671-5672/tcp")
    .replace("15671/tcp, 15672/tcp", "15671-15672/tcp");
}

/** Under the names that `--format` knows. */
function fieldsOf(container: Container, nowMs: number): Map<string, string> {
  const { spec, state, name } = container;
  const since = duration(nowMs - container.changedAtMs);
  const statuses = {
    created: "Created",
    running: `Up ${since}${spec.healthcheck ? " (healthy)" : ""}`,
    exited: `Exited (${container.exitCode}) ${since} ago`,
  };
  return new Map([
    ["ID", container.shortId],
    ["Image", spec.image.name],
    ["Command", '"docker-entrypoint.s…"'],
    ["RunningFor", `${duration(nowMs - container.createdAtMs)} ago`],
    ["State", state],
    ["Status", statuses[state]],
    ["Ports", portsOf(container)],
    ["Names", name],
    ["Name", name],
    ["Service", spec.compose?.service ?? ""],
  ]);
}

export function dockerTable(rows: string[][]): string {
  return table(rows, 3, 10);
}

export function listContainers(call: Call, options: Options, containers: Container[], usualFields: string): void {
  const shown = containers.filter(({ state }) => options.has("a") || state === "running");
  const rows = shown.map((container) => fieldsOf(container, call.machine.clock.now()));
  const usual = `table ${usualFields.replace(/\w+/g, "{{.$&}}").replaceAll(" ", "\t")}`;
  const format = options.has("q") ? "{{.ID}}" : (options.value("format")?.replaceAll("\\t", "\t") ?? usual);
  const fill = (field: (name: string) => string | undefined): string =>
    format.replace(/^table /, "").replace(/\{\{\s*\.?(.*?)\s*\}\}/g, (whole, name: string) => {
      const value = field(name);
      if (value === undefined) throw new ToolError(`${call.name}: the simulated --format does not know ${whole}`);
      return value;
    });
  const texts = rows.map((row) => fill((name) => row.get(name)));
  if (!format.startsWith("table ")) return call.print(lines(texts));
  const heading = fill((name) => ({ ID: "CONTAINER ID", RunningFor: "CREATED" })[name] ?? name.toUpperCase());
  call.print(dockerTable([heading, ...texts].map((text) => text.split("\t"))));
}

/** With `follow`, goes on until the container stops. */
export async function showLog(
  call: Call,
  container: Container,
  { prefix = "", follow = false, tail = Infinity },
): Promise<void> {
  const show = (line: LogLine): void => call.print(`${prefix}${formatLogLine(line)}\n`);
  container.log.slice(Math.max(0, container.log.length - tail)).forEach(show);
  if (!follow) return;
  const news = new Channel<LogLine | null>();
  const follower = (line: LogLine | null): void => news.push(line);
  container.followers.add(follower);
  try {
    // A restart stops and starts it in one go.
    while (container.state === "running") {
      for (let line = await call.task.wait(news.next()); line; line = await call.task.wait(news.next())) show(line);
    }
  } finally {
    container.followers.delete(follower);
  }
}

export function logSettings(options: Options): { follow: boolean; tail?: number } {
  return { follow: options.has("f"), tail: options.value("n") === "all" ? undefined : options.number("n") };
}

/** Shows the log of a container that runs in the foreground. Ctrl+C, or `timeout`, calls `stop`. */
export async function attach(call: Call, container: Container, prefix: string, stop: () => void): Promise<number> {
  const tail = container.log.length - container.log.findLastIndex(({ text }) => text.startsWith("Starting RabbitMQ"));
  const job = call.shell.start({}, async (shell) => {
    await showLog(call.in(shell), container, { prefix, follow: true, tail });
    return container.exitCode;
  });
  return call.task.supervise({
    done: job.done,
    signal: (signal) => (signal === "SIGKILL" ? job.signal(signal) : stop()),
  });
}

export const EXEC_OPTIONS = "i,interactive t,tty T,no-TTY,no-tty u,user= w,workdir= e,env= d,detach";

export function execIn(call: Call, container: Container, command: string[]): Promise<number> {
  const { running } = call.machine.server.docker;
  if (container !== running) {
    throw daemonError(
      `container ${container.id} is not running${running ? `\nThe one that runs is ${running.name}.` : ""}`,
    );
  }
  const [program = "", flag] = command;
  if (/^(\/bin\/)?(ba)?sh$/.test(program) && flag !== "-c") {
    throw new ToolError("The simulated container has no shell of its own. Type rabbitmqctl right here instead.");
  }
  if (!/^(rabbitmq.*|env|printenv|(\/bin\/)?(ba)?sh)$/.test(program)) {
    throw new ToolError(
      `OCI runtime exec failed: "${program}": the simulated container has only rabbitmqctl, rabbitmq-plugins, rabbitmq-diagnostics and env`,
      127,
    );
  }
  return call.shell.subshell({ scope: new Scope(call.cwd, container.env) }, (shell) => shell.execute(command));
}
