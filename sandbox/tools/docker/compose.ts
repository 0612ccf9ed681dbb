import { stringify } from "yaml";
import { Deployment } from "../../containers/compose/deployment";
import { ComposeProject } from "../../containers/compose/project";
import { signalNamed, type Container } from "../../containers/container";
import { IMAGES_HERE } from "../../containers/images/catalog";
import { ToolError } from "../../shell/tool-error";
import { lines } from "../../text/columns";
import { splitOnce } from "../../text/split-once";
import type { Call, Tool } from "../call";
import type { Options } from "../options";
import { create, runOnce, scale, up } from "./compose-up";
import { isActive, LOG_OPTIONS, showLogs } from "./logs";
import { EXEC_OPTIONS, execIn, millisecondsOf } from "./run";
import { listContainers, selectContainers } from "./views";

type Subcommand = (call: Call, deployment: Deployment) => ReturnType<Tool>;

export function buildArguments(call: Call, options: Options): Record<string, string> {
  const pairs = options.values("build-arg").map((pair) => splitOnce(pair, "="));
  return Object.fromEntries(pairs.map(([name, value]) => [name, value ?? call.env[name] ?? ""]));
}

/** Those of the named services, or else of all whose profile is on. */
function containersOf(deployment: Deployment, names: string[], settings?: { oneOffs: boolean }): Container[] {
  const selected = deployment.project.select(names, false);
  return selected.length > 0 ? deployment.containersOf(selected, settings) : [];
}

function replicaOf(deployment: Deployment, options: Options): Container {
  const [name = ""] = options.operands;
  const index = options.number("index");
  const container = containersOf(deployment, [name]).find(
    ({ spec, isUp }) => isUp && spec.compose!.number === (index ?? spec.compose!.number),
  );
  if (!container) throw new ToolError(`service "${name}" is not running`);
  return container;
}

async function down(call: Call, deployment: Deployment): Promise<void> {
  const { docker } = call.machine;
  const { project } = deployment;
  const options = call.options("v,volumes remove-orphans t,timeout= rmi=");
  const names = project.select(options.operands, false);
  const containers = options.has("remove-orphans")
    ? deployment.containersOf(options.operands, { oneOffs: true })
    : containersOf(deployment, options.operands);
  await deployment.remove(containers, millisecondsOf(options, "t"));
  for (const name of options.has("rmi") ? names : []) {
    const { image, build } = project.services.get(name)!;
    if (build && (!image || options.value("rmi") === "all")) docker.images.remove(image ?? `${project.name}-${name}`);
  }
  const ownOf = (kind: "volumes" | "networks"): string[] =>
    project
      .resourcesOf(kind, names)
      .map((key) => project.resource(kind, key))
      .flatMap(({ name, external }) => (external ? [] : name));
  for (const name of options.has("v") ? ownOf("volumes").filter((one) => docker.volumes.named.has(one)) : []) {
    const isUsed = docker.userOfVolume(name);
    if (!isUsed) docker.removeVolume(name);
    deployment.report(`Volume ${name}`, isUsed ? "Resource is still in use" : "Removed");
  }
  for (const name of ownOf("networks").filter((one) => docker.networks.has(one))) {
    const isUsed = docker.networkNamed(name).members.size > 0;
    if (!isUsed) docker.removeNetwork(name);
    deployment.report(`Network ${name}`, isUsed ? "Resource is still in use" : "Removed");
  }
}

/** These act on the containers as they were made: only `up` reads a changed file. */
function forContainers(
  spec: string,
  result: string,
  action: (containers: Container[], options: Options, deployment: Deployment) => unknown,
): Subcommand {
  return async (call, deployment) => {
    const options = call.options(spec);
    const containers = containersOf(deployment, options.operands);
    await call.task.wait(Promise.resolve(action(containers, options, deployment)));
    for (const { name } of containers) deployment.report(`Container ${name}`, result);
  };
}

async function start(call: Call, deployment: Deployment): Promise<number> {
  const { project } = deployment;
  const options = call.options("wait");
  if (containersOf(deployment, options.operands).length === 0) {
    throw new ToolError(
      `no container found for project "${project.name}": not found. Make one with: docker compose up`,
    );
  }
  const names = project.select(options.operands, true);
  await deployment.start(names);
  if (options.has("wait")) await deployment.awaitReady(names);
  return Number(deployment.failed.size > 0);
}

async function restart(call: Call, deployment: Deployment): Promise<void> {
  const options = call.options("t,timeout= no-deps");
  const { project } = deployment;
  const names = project.select(options.operands, false);
  const follows = (name: string): boolean =>
    !options.has("no-deps") && names.some((other) => project.services.get(name)!.depends_on?.[other]?.restart);
  for (const name of new Set([...names, ...project.select([], false).filter(follows)])) {
    const restarts = deployment.containersOf([name]).map(async (container) => {
      if (container.isUp) await container.restart(millisecondsOf(options, "t"));
      else call.machine.docker.start(call, container);
      deployment.report(`Container ${container.name}`, "Started");
    });
    await call.task.wait(Promise.all(restarts));
  }
}

async function prepareImages(call: Call, deployment: Deployment): Promise<number> {
  const building = call.name.endsWith("build");
  const options = call.options("no-cache pull q,quiet build-arg= progress= parallel");
  const { project } = deployment;
  const names = project
    .select(options.operands, false)
    .filter((name) => Boolean(project.services.get(name)!.build) === building);
  if (building && names.length === 0) call.warn("WARN[0000] No services to build");
  const images = await deployment.prepareImages(names, building, buildArguments(call, options));
  for (const { name } of building ? [] : images.values()) deployment.report(`Image ${name}`, "Pulled");
  return Number(deployment.failed.size > 0);
}

const SUBCOMMANDS = new Map<string, Subcommand>(
  Object.entries({
    up,
    down,
    create,
    run: runOnce,
    scale,
    build: prepareImages,
    pull: prepareImages,
    start,
    restart,
    stop: forContainers("t,timeout=", "Stopped", (containers, options, deployment) =>
      deployment.stop(containers, millisecondsOf(options, "t")),
    ),
    kill: forContainers("s,signal=", "Killed", (containers, options) => {
      const signal = signalNamed(options.value("s") ?? "KILL");
      return Promise.all(containers.map(async (one) => (signal === "SIGKILL" ? one.kill() : one.signal(signal))));
    }),
    pause: forContainers("", "Paused", (containers) => containers.forEach((one) => one.setPaused(true))),
    unpause: forContainers("", "Unpaused", (containers) => containers.forEach((one) => one.setPaused(false))),
    rm(call, deployment) {
      const options = call.options("f,force s,stop v,volumes");
      const containers = containersOf(deployment, options.operands, { oneOffs: true }).filter(
        (one) => options.has("s") || !isActive(one),
      );
      if (containers.length === 0) call.warn("No stopped containers");
      return deployment.remove(containers);
    },
    ps(call, deployment) {
      const options = call.options("a,all q,quiet format= filter= status= services no-trunc");
      deployment.project.select(options.operands, false);
      const containers = deployment.containersOf(options.operands, { oneOffs: options.has("a") });
      if (!options.has("services"))
        return listContainers(call, options, containers, "Name Image Command Service RunningFor Status Ports");
      call.print(
        lines([...new Set(selectContainers(call, options, containers).map(({ spec }) => spec.compose!.service))]),
      );
    },
    logs(call, deployment) {
      const options = call.options(`${LOG_OPTIONS} no-color no-log-prefix index=`);
      const index = options.number("index");
      const containers = containersOf(deployment, options.operands).filter(
        ({ spec }) => !index || spec.compose!.number === index,
      );
      return showLogs(call, options, containers, {
        prefix: !options.has("no-log-prefix"),
        colour: !options.has("no-color"),
      });
    },
    exec(call, deployment) {
      const options = call.options(`${EXEC_OPTIONS} index=`, { stopAtOperand: true });
      if (options.operands.length < 2) throw new ToolError("Usage:  docker compose exec SERVICE COMMAND [ARGS...]");
      return execIn(call, replicaOf(deployment, options), options, true);
    },
    port(call, deployment) {
      const options = call.options("index=");
      const { name, network } = replicaOf(deployment, options);
      const port = network.published.find(({ container }) => String(container) === options.operands[1]);
      if (!port) throw new ToolError(`no port ${options.operands[1]}/tcp for container ${name}`);
      call.print(`${port.address}:${port.host}\n`);
    },
    async wait(call, deployment) {
      const containers = containersOf(deployment, call.options("").operands);
      await call.task.wait(call.machine.docker.until(() => !containers.some(isActive)));
      for (const { id, exitCode } of containers) call.print(`container "${id}" exited with status code ${exitCode}\n`);
      return containers.at(-1)?.exitCode;
    },
    config(call, { project }) {
      const options = call.options("q,quiet services format=");
      // So that Compose can read what it prints.
      const json = JSON.stringify(project.describe(options.operands), undefined, 2).replaceAll("$", "$$$$");
      if (options.has("services")) call.print(lines(project.select([], false)));
      else if (!options.has("q"))
        call.print(options.value("format") === "json" ? `${json}\n` : stringify(JSON.parse(json)));
    },
  } satisfies Record<string, Subcommand>),
);

export function compose(call: Call): ReturnType<Tool> {
  const spec = "f,file= p,project-name= env-file= profile= project-directory= progress= ansi= v,version h,help";
  const options = call.options(spec, { stopAtOperand: true });
  const [name, ...args] = options.operands;
  if (name === "version" || options.has("v")) return call.print("Docker Compose version v5.5.1 (simulated)\n");
  const usage = `Usage:  docker compose COMMAND\n\n${IMAGES_HERE}.\nCommands: ${[...SUBCOMMANDS.keys()].join(", ")}`;
  if (name === undefined) return call.print(`${usage}\n`);
  const subcommand = SUBCOMMANDS.get(name);
  if (!subcommand) throw new ToolError(`unknown docker command: "compose ${name}"\n${usage}`);
  const project = new ComposeProject(call, {
    files: options.values("f"),
    envFiles: options.values("env-file"),
    profiles: options.values("profile"),
    name: options.value("p"),
    folder: options.value("project-directory"),
  });
  return subcommand(call.as(`docker compose ${name}`, args), new Deployment(call.machine.docker, project, call));
}
