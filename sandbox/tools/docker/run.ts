// Starting a container or a command in one, and staying with it.

import type { Container } from "../../containers/container";
import type { LogLine } from "../../containers/container-log";
import { DEFAULT_NETWORK } from "../../containers/container-network";
import type { ContainerSpec, Mount, PortMapping } from "../../containers/container-spec";
import { parseRawEnvFile } from "../../containers/env-file";
import { daemonError } from "../../containers/errors";
import type { Healthcheck } from "../../containers/images/image";
import { mappingsOf, parseDuration, parseMount, parsePorts, parseRestart } from "../../containers/syntax";
import { NO_INPUT, type Sink, type Source } from "../../kernel/streams";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import type { Call } from "../call";
import type { Options } from "../options";
import { required } from "./views";

/** Those that `docker compose run` has too. */
export const RUN_OPTIONS =
  "d,detach name= p,publish= e,env= v,volume= rm i,interactive t,tty entrypoint= w,workdir= u,user= l,label=";
export const EXEC_OPTIONS = "i,interactive t,tty T,no-TTY,no-tty u,user= w,workdir= e,env= d,detach";
const OWN_OPTIONS = `P,publish-all env-file= mount= tmpfs= h,hostname= network,net= network-alias,net-alias= ip= link= add-host=
  restart= init stop-signal= stop-timeout= health-cmd= health-interval= health-timeout= health-start-period= health-retries=
  no-healthcheck platform= pull= m,memory= cpus= ulimit= expose=`;
const DOCKER_FAILED = 125;
const ADJECTIVES = [
  "brave",
  "eager",
  "gifted",
  "jolly",
  "keen",
  "lucid",
  "nifty",
  "quirky",
  "serene",
  "tender",
  "witty",
];
const SURNAMES = ["curie", "darwin", "euler", "hopper", "kepler", "lovelace", "noether", "pascal", "tesla", "turing"];
const NOWHERE: Sink = { tty: false, write() {} };

function valid<Value>(value: Value | undefined, problem: string): Value {
  if (value === undefined) throw new ToolError(problem);
  return value;
}

export function environmentOf(call: Call, options: Options): Record<string, string> {
  const fromFiles = options.values("env-file").flatMap((file) => {
    const text = valid(call.readText(file), `open ${file}: no such file or directory`);
    return [...parseRawEnvFile(text, file, call.scope)];
  });
  const given = options.values("e").flatMap((pair) => {
    const [name, value = call.env[name]] = splitOnce(pair, "=");
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries([...fromFiles, ...given]);
}

export function mountsOf(call: Call, options: Options): Mount[] {
  const long = options.values("mount").map((text): Mount => {
    const fields = new Map(text.split(",").map((field) => splitOnce(field, "=")));
    const type = fields.get("type") ?? "volume";
    const target = fields.get("target") ?? fields.get("destination") ?? fields.get("dst");
    if (!target || (type !== "bind" && type !== "volume" && type !== "tmpfs"))
      throw new ToolError(`invalid argument "${text}" for "--mount" flag`);
    const readOnly = fields.has("readonly") || fields.has("ro");
    return { type, source: fields.get("source") ?? fields.get("src"), target, readOnly, mustExist: true };
  });
  const short = options.values("v").map((text) => valid(parseMount(text), `invalid spec: ${text}`));
  const temporary = options.values("tmpfs").map((path): Mount => ({ type: "tmpfs", target: path.split(":")[0]! }));
  return [...short, ...long, ...temporary].map((mount) =>
    mount.type === "bind" ? { ...mount, source: call.path(mount.source ?? "") } : mount,
  );
}

export function portsOf(texts: string[]): PortMapping[] {
  return texts.flatMap((text) =>
    mappingsOf(valid(parsePorts(text), `invalid port "${text}". Write it as 5672:5672, this machine's port first.`)),
  );
}

function networkOf(call: Call, options: Options): Pick<ContainerSpec, "sharesNetwork" | "endpoints" | "extraHosts"> {
  const [first = DEFAULT_NETWORK, ...more] = options.values("network");
  const isShared = /^(host$|container:)/.test(first);
  const links = options.values("link").flatMap((link) => {
    const [name, alias = name] = splitOnce(link, ":");
    return [name, alias].map((host) => [host, `container:${call.machine.docker.get(name).name}`] as const);
  });
  const hosts = options.values("add-host").map((host) => splitOnce(host.replace(/[:=]/, "="), "=") as [string, string]);
  const networks = isShared || first === "none" ? [] : [first, ...more];
  return {
    sharesNetwork: isShared ? first : undefined,
    endpoints: networks.map((network) => ({
      network,
      aliases: options.values("network-alias"),
      address: options.value("ip"),
    })),
    extraHosts: Object.fromEntries([...links, ...hosts]),
  };
}

function healthcheckOf(options: Options): Partial<Healthcheck> {
  const line = options.value("health-cmd");
  const [intervalMs, timeoutMs, startPeriodMs] = ["interval", "timeout", "start-period"].map((name) =>
    valid(
      parseDuration(options.value(`health-${name}`) ?? "0"),
      `--health-${name} needs a duration with its unit, such as 10s`,
    ),
  );
  const test = options.has("no-healthcheck") ? ["NONE"] : line ? ["CMD-SHELL", line] : [];
  return { test, intervalMs, timeoutMs, startPeriodMs, retries: options.number("health-retries") };
}

export function millisecondsOf(options: Options, name: string): number | undefined {
  const seconds = options.number(name);
  return seconds === undefined ? undefined : seconds * 1000;
}

function specOf(call: Call, options: Options): ContainerSpec {
  const { docker } = call.machine;
  const [name, ...command] = required(call, options.operands);
  const image = docker.images.get(name);
  const entrypoint = options.value("entrypoint");
  if (
    entrypoint === undefined &&
    command[0]?.startsWith("-") &&
    image.config.entrypoint.length < 2 &&
    image.config.command.length > 0
  ) {
    throw new ToolError(
      `'${command[0]}' comes after the image, so it would run in place of its command. Put options before the image.`,
    );
  }
  for (const limit of ["m", "cpus"])
    if (options.has(limit)) call.warn("The simulated Docker does not enforce --memory or --cpus.");
  const names = Array.from(
    { length: ADJECTIVES.length * SURNAMES.length },
    (_, at) => `${ADJECTIVES[at % ADJECTIVES.length]}_${SURNAMES[at % SURNAMES.length]}`,
  );
  return {
    name: options.value("name") ?? names.find((one) => !docker.find(one))!,
    image,
    entrypoint: entrypoint === undefined ? undefined : [entrypoint].filter(Boolean),
    command: command.length > 0 ? command : undefined,
    env: environmentOf(call, options),
    workdir: options.value("w"),
    hostname: options.value("h"),
    ports: portsOf([
      ...options.values("p"),
      ...(options.has("P") ? [...image.config.exposed.map(String), ...options.values("expose")] : []),
    ]),
    mounts: mountsOf(call, options),
    ...networkOf(call, options),
    healthcheck: healthcheckOf(options),
    restart: valid(
      parseRestart(options.value("restart") ?? "no"),
      "invalid restart policy: use no, always, on-failure or unless-stopped",
    ),
    stopSignal: options.value("stop-signal"),
    stopGraceMs: millisecondsOf(options, "stop-timeout"),
    init: options.has("init"),
    tty: options.has("t"),
    openStdin: options.has("i"),
    removeWhenStopped: options.has("rm"),
    labels: Object.fromEntries(
      options
        .values("l")
        .map((label) => splitOnce(label, "="))
        .map(([key, value = ""]) => [key, value]),
    ),
  };
}

/** Starts a container in the foreground. Ctrl+C goes to its first process, and a second one kills it. */
export async function attach(call: Call, container: Container, stdin: Source | undefined): Promise<number> {
  const { docker } = call.machine;
  const { exits } = container;
  let signals = 0;
  const showNotice = ({ stream, text }: LogLine): void => (stream === "notice" ? call.warn(text) : undefined);
  container.attached.add(call.stdio);
  container.log.followers.add(showNotice);
  try {
    docker.start(call, container, stdin);
    return await call.task.supervise({
      done: docker.until(() => container.exits > exits).then(() => container.exitCode),
      signal: (signal) => (++signals > 1 || signal === "SIGKILL" ? void container.kill() : container.signal(signal)),
    });
  } finally {
    container.attached.delete(call.stdio);
    container.log.followers.delete(showNotice);
  }
}

export async function run(call: Call): Promise<number | void> {
  const { docker } = call.machine;
  const options = call.options(`${RUN_OPTIONS} ${OWN_OPTIONS}`, { stopAtOperand: true });
  let container: Container | undefined;
  try {
    container = docker.create(call, specOf(call, options));
    if (call.name.endsWith("create")) return call.print(`${container.id}\n`);
    if (!options.has("d")) return await attach(call, container, options.has("i") ? call.stdio.stdin : undefined);
    docker.start(call, container);
  } catch (error) {
    if (container?.spec.removeWhenStopped) docker.forget(container);
    throw error instanceof ToolError
      ? Object.assign(error, { message: `docker: ${error.message}`, status: DOCKER_FAILED })
      : error;
  }
  call.print(`${container.id}\n`);
}

export function execIn(call: Call, container: Container, options: Options, hasInput: boolean): Promise<number> | void {
  const { id, name, state } = container;
  if (state === "paused") throw daemonError(`Container ${name} is paused, unpause the container before exec`);
  if (state !== "running") throw daemonError(`container ${id} is not running`);
  const stdio = options.has("d")
    ? { stdin: NO_INPUT, stdout: NOWHERE, stderr: NOWHERE }
    : { ...call.stdio, stdin: hasInput ? call.stdio.stdin : NO_INPUT };
  const settings = { cwd: options.value("w"), env: environmentOf(call, options) };
  const job = container.exec(required(call, options.operands.slice(1)), stdio, settings);
  return options.has("d") ? undefined : call.task.supervise(job);
}
