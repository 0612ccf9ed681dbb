import { basename, join } from "pathe";
import { signalNamed, type Container } from "../../containers/container";
import { DEFAULT_NETWORK } from "../../containers/container-network";
import { daemonError, NotSimulated } from "../../containers/errors";
import { Build } from "../../containers/images/build";
import { IMAGES_HERE } from "../../containers/images/catalog";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { lines } from "../../text/columns";
import { splitOnce } from "../../text/split-once";
import type { Call, Tool, Tools } from "../call";
import type { Options } from "../options";
import { buildArguments, compose } from "./compose";
import { inspect } from "./inspect";
import { isActive, LOG_OPTIONS, showLogs } from "./logs";
import { attach, EXEC_OPTIONS, execIn, millisecondsOf, run } from "./run";
import { dockerTable, listContainers, required } from "./views";

/** Does `action` for all the names at once, prints each, and goes on after one that fails. */
function forEachName(spec: string, action: (call: Call, name: string, options: Options) => unknown): Tool {
  return async (call) => {
    const options = call.options(spec);
    const attempts = required(call, options.operands).map(async (name) => {
      try {
        await action(call, name, options);
        call.print(`${name}\n`);
        return 0;
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        call.warn(error.message);
        return error.status;
      }
    });
    return Math.max(...(await call.task.wait(Promise.all(attempts))));
  };
}

function forEachContainer(spec: string, action: (container: Container, options: Options, call: Call) => unknown): Tool {
  return forEachName(spec, (call, name, options) => action(call.machine.docker.get(name), options, call));
}

const rm = forEachName("f,force v,volumes", (call, name, options) => {
  const container = call.machine.docker.find(name);
  if (!container) throw daemonError(`No such container: ${name}`, options.has("f") ? 0 : 1);
  if (isActive(container) && !options.has("f")) {
    throw daemonError(
      `cannot remove container "${name}": container is running: stop the container before removing or force remove`,
    );
  }
  return call.machine.docker.remove(container);
});

function kill(container: Container, options: Options): Promise<void> | void {
  if (!isActive(container))
    throw daemonError(`cannot kill container: ${container.name}: container ${container.id} is not running`);
  const signal = signalNamed(options.value("s") ?? "KILL");
  return signal === "SIGKILL" ? container.kill() : container.signal(signal);
}

function setPaused(paused: boolean): Tool {
  return forEachContainer("", (container) => {
    const { id, state } = container;
    if (state !== (paused ? "running" : "paused")) {
      throw daemonError(
        `container ${id} is ${paused ? (state === "paused" ? "already paused" : "not running") : "not paused"}`,
      );
    }
    container.setPaused(paused);
  });
}

function start(call: Call): ReturnType<Tool> {
  const spec = "a,attach i,interactive";
  const options = call.options(spec);
  const { docker } = call.machine;
  if (options.given.length === 0) return forEachContainer(spec, (container) => docker.start(call, container))(call);
  return attach(call, docker.get(required(call, options.operands)[0]), options.has("i") ? call.stdio.stdin : undefined);
}

function ps(call: Call): void {
  const containers = [...call.machine.docker.containers].toReversed();
  listContainers(
    call,
    call.options("a,all q,quiet format= filter,f= no-trunc"),
    containers,
    "ID Image Command RunningFor Status Ports Names",
  );
}

function copy(call: Call): void {
  const { operands } = call.options("a,archive q,quiet");
  if (operands.length !== 2)
    throw new ToolError("Usage:  docker cp CONTAINER:PATH PATH, or docker cp PATH CONTAINER:PATH");
  const [[source, from], [target, to]] = operands.map((operand): [FileSystem, string] => {
    const [name, path] = splitOnce(operand, ":");
    return path === undefined
      ? [call.files, call.path(name)]
      : [call.machine.docker.get(name).guest.host.files, join("/", path)];
  }) as [[FileSystem, string], [FileSystem, string]];
  if (!source.find(from)) throw daemonError(`Could not find the file ${operands[0]}`);
  target.copyFrom(source, from, target.isFolder(to) && !operands[0]!.endsWith("/.") ? join(to, basename(from)) : to);
}

function images(call: Call): void {
  const rows = [...call.machine.docker.images.all.keys()].map((name) => name.split(/:(?=[^/]*$)/));
  call.print(dockerTable([["REPOSITORY", "TAG"], ...rows]));
}

function pull(call: Call): void {
  const { name } = call.machine.docker.images.get(required(call, call.options("q,quiet platform=").operands)[0]);
  call.print(`Status: Image is up to date for ${name} (simulated)\ndocker.io/library/${name}\n`);
}

async function build(call: Call): Promise<void> {
  const { docker } = call.machine;
  const options = call.options("t,tag= f,file= build-arg= target= no-cache pull q,quiet platform= progress= rm load");
  const [name = docker.newId().slice(0, 12), ...tags] = options.values("t");
  const file = options.value("f");
  const image = await new Build(docker, call, {
    name,
    context: call.path(required(call, options.operands)[0]),
    dockerfile: file ? call.path(file) : "Dockerfile",
    target: options.value("target"),
    args: buildArguments(call, options),
  }).run();
  for (const tag of tags) docker.images.tag(image, tag);
  call.warn(` => naming to docker.io/library/${name} (simulated)`);
}

function tag(call: Call): void {
  const [source, target = ""] = required(call, call.options("").operands);
  const { images: store } = call.machine.docker;
  store.tag(store.get(source), required(call, [target].filter(Boolean))[0]);
}

const rmi = forEachName("f,force", (call, name) => {
  if (!call.machine.docker.images.remove(name)) throw daemonError(`No such image: ${name}`);
});

function listNames(call: Call, heading: string[], driver: string, names: Iterable<string>): void {
  const rows = [...names].map((name) => [driver, name]);
  call.print(call.options("q,quiet").has("q") ? lines([...names]) : dockerTable([heading, ...rows]));
}

function changeNetwork(call: Call): void {
  const options = call.options("alias= ip= f,force");
  const [network, name] = options.operands;
  if (!network || !name) throw new ToolError(`Usage:  ${call.name} NETWORK CONTAINER`);
  const container = call.machine.docker.get(name);
  if (call.name.endsWith("disconnect")) container.network.disconnect(network);
  else container.network.connect({ network, aliases: options.values("alias"), address: options.value("ip") });
}

function prune(...kinds: ("containers" | "networks" | "volumes")[]): Tool {
  return (call) => {
    const { docker } = call.machine;
    const options = call.options("f,force a,all volumes");
    if (!options.has("f")) throw new ToolError(`${call.name}: add -f, since the simulated Docker asks no questions`);
    for (const one of kinds.includes("containers") ? docker.containers : [])
      if (!isActive(one) && !one.spec.builtIn) docker.forget(one);
    for (const [name, { members }] of kinds.includes("networks") ? docker.networks : []) {
      if (name !== DEFAULT_NETWORK && members.size === 0) docker.removeNetwork(name);
    }
    for (const name of kinds.includes("volumes") && options.has("a") ? docker.volumes.named.keys() : []) {
      if (!docker.userOfVolume(name)) docker.removeVolume(name);
    }
  };
}

/** A command that only chooses among subcommands. */
function group(subcommands: Tools): Tool {
  const known = new Map(Object.entries(subcommands));
  return (call) => {
    const [name = "--help", ...args] = call.args;
    const subcommand = known.get(name);
    if (subcommand) return subcommand(call.as(`${call.name} ${name}`, args));
    const names = [...known.keys()].filter((one) => !one.startsWith("-"));
    const usage = `Usage:  ${call.name} COMMAND\n\n${IMAGES_HERE}.\nCommands: ${names.join(", ")}`;
    if (/^(help|--help|-h)$/.test(name)) return call.print(`${usage}\n`);
    throw new ToolError(`docker: unknown command: ${call.name} ${name}\n${usage}`);
  };
}

const CONTAINER_COMMANDS: Tools = {
  run,
  create: run,
  ps,
  rm,
  start,
  cp: copy,
  stop: forEachContainer("t,timeout,time=", (container, options) => container.stop(millisecondsOf(options, "t"))),
  restart: forEachContainer("t,timeout,time=", (container, options, call) =>
    container.isUp ? container.restart(millisecondsOf(options, "t")) : call.machine.docker.start(call, container),
  ),
  kill: forEachContainer("s,signal=", kill),
  pause: setPaused(true),
  unpause: setPaused(false),
  async wait(call) {
    const { docker } = call.machine;
    for (const container of required(call, call.args).map((name) => docker.get(name))) {
      await call.task.wait(docker.until(() => !container.isUp));
      call.print(`${container.exitCode}\n`);
    }
  },
  exec(call) {
    const options = call.options(`${EXEC_OPTIONS} env-file=`, { stopAtOperand: true });
    return execIn(call, call.machine.docker.get(required(call, options.operands)[0]), options, options.has("i"));
  },
  logs(call) {
    const options = call.options(LOG_OPTIONS);
    return showLogs(call, options, [call.machine.docker.get(required(call, options.operands)[0])]);
  },
  port(call) {
    const [name, port] = required(call, call.args);
    const ports = call.machine.docker
      .get(name)
      .network.published.filter((one) => !port || one.container === parseInt(port));
    call.print(
      lines(ports.map(({ address, host, container }) => `${port ? "" : `${container}/tcp -> `}${address}:${host}`)),
    );
  },
};

const version: Tool = (call) => call.print("Docker version 28.5.1 (simulated)\n");

const docker = group({
  ...CONTAINER_COMMANDS,
  compose,
  inspect: inspect(),
  build,
  pull,
  images,
  tag,
  rmi,
  version,
  "--version": version,
  "-v": version,
  container: group({ ...CONTAINER_COMMANDS, ls: ps, inspect: inspect("container"), prune: prune("containers") }),
  image: group({ ls: images, pull, build, tag, rm: rmi, inspect: inspect("image") }),
  system: group({ prune: prune("containers", "networks") }),
  volume: group({
    ls: (call) => listNames(call, ["DRIVER", "VOLUME NAME"], "local", [...call.machine.docker.volumes.named.keys()]),
    create: forEachName("", (call, name) => call.machine.docker.volumes.ensure(name)),
    rm: forEachName("f,force", (call, name) => call.machine.docker.removeVolume(name)),
    inspect: inspect("volume"),
    prune: prune("volumes"),
  }),
  network: group({
    ls: (call) => listNames(call, ["DRIVER", "NAME"], "bridge", [...call.machine.docker.networks.keys()]),
    create: forEachName("d,driver= internal", (call, name, options) =>
      call.machine.docker.addNetwork(name, options.has("internal")),
    ),
    rm: forEachName("", (call, name) => call.machine.docker.removeNetwork(name)),
    connect: changeNetwork,
    disconnect: changeNetwork,
    inspect: inspect("network"),
    prune: prune("networks"),
  }),
});

/** Puts what is not simulated into the event log, so that a check does not hold it against the student. */
function reporting(tool: Tool): Tool {
  return async (call) => {
    try {
      return await tool(call);
    } catch (error) {
      if (error instanceof NotSimulated) call.machine.docker.reportUnsupported(error.feature);
      throw error;
    }
  };
}

export const DOCKER_TOOLS: Tools = { docker: reporting(docker), "docker-compose": reporting(compose) };
