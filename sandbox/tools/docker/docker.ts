import { join } from "pathe";
import type { Call, Tool, Tools } from "../call";
import { lines } from "../../text/columns";
import { ToolError } from "../../shell/tool-error";
import { compose } from "./compose";
import type { Container } from "../../containers/container";
import { ONLY_RABBITMQ } from "../../containers/container-spec";
import { buildImage } from "./dockerfile";
import { daemonError, type DockerEngine } from "../../containers/engine";
import { findImage, run } from "./run";
import { dockerTable, EXEC_OPTIONS, execIn, listContainers, logSettings, showLog } from "./views";

function engineOf(call: Call): DockerEngine {
  return call.machine.server.docker;
}

function required(call: Call, operands: string[]): [string, ...string[]] {
  const [first, ...rest] = operands;
  if (first === undefined) throw new ToolError(`docker: '${call.name}' requires at least 1 argument`);
  return [first, ...rest];
}

/** Prints each name once `action` is done for it. */
function forEachName(spec: string, action: (call: Call, name: string, forced: boolean) => void): Tool {
  return (call) => {
    const options = call.options(spec);
    for (const name of required(call, options.operands)) {
      action(call, name, options.has("f"));
      call.print(`${name}\n`);
    }
  };
}

function forEachContainer(action: (engine: DockerEngine, call: Call, container: Container) => void): Tool {
  return forEachName("t,timeout,time=", (call, name) => action(engineOf(call), call, engineOf(call).get(name)));
}

const rm = forEachName("f,force v,volumes", (call, name, forced) => {
  const engine = engineOf(call);
  const container = engine.find(name);
  if (!container) throw daemonError(`No such container: ${name}`, forced ? 0 : 1);
  if (container.state === "running" && !forced) {
    throw daemonError(
      `cannot remove container "${name}": container is running: stop the container before removing or force remove`,
    );
  }
  engine.stop(call, container, true);
  engine.remove(call, container);
});

function ps(call: Call): void {
  const options = call.options("a,all q,quiet format= f,filter=");
  const names = options.values("f").map((filter) => {
    if (!filter.startsWith("name=")) throw new ToolError("docker ps: the simulated --filter knows only name=");
    return filter.slice("name=".length);
  });
  const containers = [...engineOf(call).containers].filter(({ name }) => names.every((part) => name.includes(part)));
  listContainers(call, options, containers.toReversed(), "ID Image Command RunningFor Status Ports Names");
}

function images(call: Call): void {
  const rows = [...engineOf(call).images.keys()].map((name) => [...name.split(":"), "latest"].slice(0, 2));
  call.print(dockerTable([["REPOSITORY", "TAG"], ...rows]));
}

function pull(call: Call): void {
  const image = findImage(call, required(call, call.options("q,quiet").operands)[0]);
  engineOf(call).images.set(image.name, image);
  call.print(`Status: Image is up to date for ${image.name} (simulated)\ndocker.io/library/${image.name}\n`);
}

function build(call: Call): void {
  const options = call.options("t,tag= f,file= no-cache pull");
  const [context] = required(call, options.operands);
  const { name } = buildImage(
    call,
    options.value("t") ?? engineOf(call).newId().slice(0, 12),
    options.value("f") ?? join(context, "Dockerfile"),
  );
  call.warn(`[+] Building FINISHED (simulated)\n => => naming to docker.io/library/${name}`);
}

function listNames(call: Call, heading: string[], driver: string, names: Set<string>): void {
  const rows = [...names].map((name) => [driver, name]);
  call.print(call.options("q,quiet").has("q") ? lines([...names]) : dockerTable([heading, ...rows]));
}

/** A command that only chooses among subcommands. */
function group(subcommands: Tools): Tool {
  const known = new Map(Object.entries(subcommands));
  return (call) => {
    const [name = "--help", ...args] = call.args;
    const subcommand = known.get(name);
    if (subcommand) return subcommand(call.as(`${call.name} ${name}`, args));
    const names = [...known.keys()].filter((one) => !one.startsWith("-"));
    const usage = `Usage:  ${call.name} COMMAND\n\n${ONLY_RABBITMQ}.\nCommands: ${names.join(", ")}`;
    if (/^(help|--help|-h)$/.test(name)) return call.print(`${usage}\n`);
    throw new ToolError(`docker: unknown command: ${call.name} ${name}\n${usage}`);
  };
}

const CONTAINER_COMMANDS: Tools = {
  run,
  ps,
  rm,
  start: forEachContainer((engine, call, container) => engine.start(call, container)),
  stop: forEachContainer((engine, call, container) => engine.stop(call, container)),
  kill: forEachContainer((engine, call, container) => engine.stop(call, container, true)),
  restart: forEachContainer((engine, call, container) => engine.restart(call, container)),
  exec(call) {
    const [name, ...command] = required(call, call.options(EXEC_OPTIONS, { stopAtOperand: true }).operands);
    return execIn(call, engineOf(call).get(name), required(call, command));
  },
  logs(call) {
    const options = call.options("f,follow n,tail=");
    return showLog(call, engineOf(call).get(required(call, options.operands)[0]), logSettings(options));
  },
  port(call) {
    const { ports, state } = engineOf(call).get(required(call, call.args)[0]);
    if (state === "running")
      call.print(lines(ports.map(({ address, host, container }) => `${container}/tcp -> ${address}:${host}`)));
  },
};

const version: Tool = (call) => call.print("Docker version 28.5.1 (simulated)\n");

export const docker = group({
  ...CONTAINER_COMMANDS,
  compose,
  build,
  pull,
  images,
  version,
  "--version": version,
  "-v": version,
  container: group({ ...CONTAINER_COMMANDS, ls: ps }),
  image: group({ ls: images, pull, build }),
  volume: group({
    ls: (call) => listNames(call, ["DRIVER", "VOLUME NAME"], "local", engineOf(call).volumes),
    create: forEachName("", (call, name) => engineOf(call).volumes.add(name)),
    rm: forEachName("f,force", (call, name) => engineOf(call).removeVolume(name)),
  }),
  network: group({
    ls: (call) => listNames(call, ["DRIVER", "NAME"], "bridge", engineOf(call).networks),
    create: forEachName("d,driver=", (call, name) => engineOf(call).networks.add(name)),
    rm: forEachName("", (call, name) => engineOf(call).networks.delete(name)),
  }),
});
