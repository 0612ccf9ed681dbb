import { stringify } from "yaml";
import { SIGNAL_EXIT_CODES } from "../../kernel/streams";
import type { Call } from "../call";
import { lines, table } from "../../text/columns";
import { ToolError } from "../../shell/tool-error";
import { ComposeProject } from "./compose-project";
import type { Container } from "../../containers/container";
import { ONLY_RABBITMQ, type ContainerSpec } from "../../containers/container-spec";
import { attach, EXEC_OPTIONS, execIn, listContainers, logSettings, showLog } from "./views";

type Subcommand = (call: Call, project: ComposeProject) => number | void | Promise<number | void>;
type Step = [what: string, result: string];

function report(call: Call, steps: Step[], verb = "Running"): void {
  if (steps.length === 0) return;
  const rows = table(
    steps.map(([what, result]) => [` ✔ ${what}`, result]),
    2,
  );
  call.warn(`[+] ${verb} ${steps.length}/${steps.length} (simulated)\n${rows.trimEnd()}`);
}

/** With no names, this includes the containers of services that have left the file. */
function containersOf(call: Call, project: ComposeProject, names: string[]): Container[] {
  project.select(names);
  return [...call.machine.server.docker.containers].filter(
    ({ spec: { compose } }) =>
      compose?.project === project.name && (names.length === 0 || names.includes(compose.service)),
  );
}

function labelOf({ name, spec }: Container): string {
  return name === `${spec.compose?.project}-${spec.compose?.service}-1` ? `${spec.compose?.service}-1` : name;
}

/** Leaves a container alone unless its settings have changed. */
function converge(call: Call, project: ComposeProject, spec: ContainerSpec, recreate: boolean): [Container, Step] {
  const { docker } = call.machine.server;
  const [old] = containersOf(call, project, [spec.compose!.service]);
  const keep = old && !recreate && JSON.stringify(old.spec) === JSON.stringify(spec);
  if (old && !keep) docker.remove(call, old);
  const container = keep ? old : docker.create(call, spec, old?.anonymousVolume);
  const result = container.state === "running" ? "Running" : "Started";
  docker.start(call, container);
  return [container, [`Container ${container.name}`, result]];
}

async function up(call: Call, project: ComposeProject): Promise<number> {
  const options = call.options("d,detach build wait force-recreate remove-orphans no-deps pull= no-color quiet-pull");
  const { docker } = call.machine.server;
  const specs = project.containersOf(options.operands, options.has("build"));
  const steps: Step[] = [];
  const create = (kind: string, existing: Set<string>, name: string): void => {
    if (!existing.has(name)) steps.push([`${kind} ${name}`, "Created"]);
    existing.add(name);
  };
  create("Network", docker.networks, `${project.name}_default`);
  for (const name of project.volumeNames) create("Volume", docker.volumes, name);
  for (const old of options.has("remove-orphans") ? containersOf(call, project, []) : []) {
    if (!(old.spec.compose!.service in project.source.content.services)) docker.remove(call, old);
  }
  const started = specs.map((spec) => converge(call, project, spec, options.has("force-recreate")));
  report(call, [...steps, ...started.map(([, step]) => step)]);
  if (options.has("d") || options.has("wait")) return 0;

  const [container] = started[0]!;
  let interrupted = false;
  call.print(`Attaching to ${labelOf(container)}\n`);
  const status = await attach(call, container, `${labelOf(container)}  | `, () => {
    interrupted = true;
    call.warn("Gracefully stopping... (press Ctrl+C again to force)");
    docker.stop(call, container);
  });
  if (interrupted) report(call, [[`Container ${container.name}`, "Stopped"]], "Stopping");
  else call.print(`${labelOf(container)} exited with code ${status}\n`);
  return interrupted ? SIGNAL_EXIT_CODES.SIGINT : 0;
}

function down(call: Call, project: ComposeProject): void {
  const options = call.options("v,volumes remove-orphans t,timeout= rmi=");
  const { docker } = call.machine.server;
  const steps: Step[] = [];
  for (const container of containersOf(call, project, options.operands)) {
    docker.remove(call, container);
    steps.push([`Container ${container.name}`, "Removed"]);
  }
  for (const name of options.has("v") ? project.volumeNames.filter((name) => docker.volumes.has(name)) : []) {
    docker.removeVolume(name);
    steps.push([`Volume ${name}`, "Removed"]);
  }
  if (docker.networks.delete(`${project.name}_default`)) steps.push([`Network ${project.name}_default`, "Removed"]);
  report(call, steps);
}

/** These act on the containers as they were made: only `up` reads a changed file. */
function forEachContainer(
  verb: string,
  result: string,
  action: (call: Call, container: Container) => void,
): Subcommand {
  return (call, project) => {
    const containers = containersOf(call, project, call.options("t,timeout=").operands);
    if (containers.length === 0 && result === "Started") {
      throw new ToolError(
        `no container found for project "${project.name}": not found. Make one with: docker compose up`,
      );
    }
    for (const container of containers) action(call, container);
    report(
      call,
      containers.map(({ name }) => [`Container ${name}`, result]),
      verb,
    );
  };
}

function prepareImages(call: Call, project: ComposeProject): void {
  const building = call.name.endsWith("build");
  const specs = project.containersOf(call.options("no-cache pull q,quiet").operands, building);
  const built = specs.filter(({ compose }) => project.source.content.services[compose!.service]!.build !== undefined);
  if (building && built.length === 0) call.warn("WARN[0000] No services to build");
  const steps = (building ? built : specs).map(({ compose }): Step => [
    compose!.service,
    building ? "Built" : "Pulled",
  ]);
  report(call, steps, building ? "Building" : "Pulling");
}

const SUBCOMMANDS = new Map<string, Subcommand>(
  Object.entries({
    up,
    down,
    build: prepareImages,
    pull: prepareImages,
    start: forEachContainer("Running", "Started", (call, container) =>
      call.machine.server.docker.start(call, container),
    ),
    restart: forEachContainer("Restarting", "Started", (call, container) =>
      call.machine.server.docker.restart(call, container),
    ),
    stop: forEachContainer("Stopping", "Stopped", (call, container) =>
      call.machine.server.docker.stop(call, container),
    ),
    kill: forEachContainer("Killing", "Killed", (call, container) =>
      call.machine.server.docker.stop(call, container, true),
    ),
    rm(call, project) {
      const options = call.options("f,force s,stop v,volumes");
      const containers = containersOf(call, project, options.operands).filter(
        ({ state }) => options.has("s") || state !== "running",
      );
      if (containers.length === 0) call.warn("No stopped containers");
      for (const container of containers) call.machine.server.docker.remove(call, container);
      report(
        call,
        containers.map(({ name }) => [`Container ${name}`, "Removed"]),
        "Removing",
      );
    },
    ps(call, project) {
      const options = call.options("a,all q,quiet format=");
      listContainers(
        call,
        options,
        containersOf(call, project, options.operands),
        "Name Image Command Service RunningFor Status Ports",
      );
    },
    async logs(call, project) {
      const options = call.options("f,follow n,tail= no-color no-log-prefix");
      for (const container of containersOf(call, project, options.operands)) {
        const prefix = options.has("no-log-prefix") ? "" : `${labelOf(container)}  | `;
        await showLog(call, container, { prefix, ...logSettings(options) });
      }
    },
    exec(call, project) {
      const [service, ...command] = call.options(EXEC_OPTIONS, { stopAtOperand: true }).operands;
      if (!service || command.length === 0)
        throw new ToolError("Usage:  docker compose exec SERVICE COMMAND [ARGS...]");
      const [container] = containersOf(call, project, [service]);
      if (container?.state !== "running") throw new ToolError(`service "${service}" is not running`);
      return execIn(call, container, command);
    },
    config(call, project) {
      const options = call.options("q,quiet services");
      const { version: _, ...content } = project.source.content;
      if (options.has("services")) call.print(lines(project.select([])));
      else if (!options.has("q")) call.print(stringify({ name: project.name, ...content }));
    },
  } satisfies Record<string, Subcommand>),
);

export function compose(call: Call): ReturnType<Subcommand> {
  const options = call.options("f,file= p,project-name= env-file= profile= v,version h,help", { stopAtOperand: true });
  const [name, ...args] = options.operands;
  if (name === "version" || options.has("v")) return call.print("Docker Compose version v2.40.3 (simulated)\n");
  const usage = `Usage:  docker compose COMMAND\n\n${ONLY_RABBITMQ}.\nCommands: ${[...SUBCOMMANDS.keys()].join(", ")}`;
  if (name === undefined) return call.print(`${usage}\n`);
  const subcommand = SUBCOMMANDS.get(name);
  if (!subcommand) throw new ToolError(`unknown docker command: "compose ${name}"\n${usage}`);
  return subcommand(call.as(`docker compose ${name}`, args), new ComposeProject(call, options));
}
