import type { Deployment, UpOptions } from "../../containers/compose/deployment";
import { specOf } from "../../containers/compose/specs";
import type { Container } from "../../containers/container";
import { splitCommand } from "../../containers/syntax";
import { SIGNAL_EXIT_CODES } from "../../kernel/streams";
import { Jump } from "../../shell/errors";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import type { Call } from "../call";
import type { Options } from "../options";
import { isActive, labelOf, LogPrinter } from "./logs";
import { attach, environmentOf, millisecondsOf, mountsOf, portsOf, RUN_OPTIONS } from "./run";

const CREATE_OPTIONS = `build no-build force-recreate no-recreate V,renew-anon-volumes scale= remove-orphans no-deps pull=
  quiet-pull quiet-build y,yes t,timeout=`;
const UP_OPTIONS = `d,detach wait wait-timeout= no-start abort-on-container-exit abort-on-container-failure exit-code-from=
  attach= no-attach= attach-dependencies no-color no-log-prefix timestamps`;

function scaleOf(deployment: Deployment, texts: string[]): Map<string, number> {
  return new Map(
    texts.map((text) => {
      const [name, count = ""] = splitOnce(text, "=");
      if (!/^\d+$/.test(count)) throw new ToolError(`invalid --scale option "${text}". Should be SERVICE=NUM`);
      deployment.project.select([name], false);
      return [name, Number(count)];
    }),
  );
}

function upOptionsOf(deployment: Deployment, options: Options): UpOptions {
  const choice = (yes: string, no: string): boolean | undefined =>
    options.has(yes) || options.has(no) ? options.has(yes) : undefined;
  return {
    build: choice("build", "no-build"),
    recreate: choice("force-recreate", "no-recreate"),
    freshVolumes: options.has("V"),
    scale: scaleOf(deployment, options.values("scale")),
  };
}

function orphansOf(deployment: Deployment): Container[] {
  return deployment.containersOf([]).filter(({ spec }) => !deployment.project.services.has(spec.compose!.service));
}

async function createServices(call: Call, deployment: Deployment, options: Options): Promise<string[]> {
  const names = deployment.project.select(options.operands, !options.has("no-deps"));
  if (names.length === 0) throw new ToolError("no service selected");
  call.warn("[+] Running (simulated)");
  const orphans = orphansOf(deployment);
  if (options.has("remove-orphans")) await deployment.remove(orphans);
  else if (orphans.length > 0) {
    call.warn(
      `WARN[0000] Found orphan containers ([${orphans.map(({ name }) => name).join(" ")}]) for this project. Remove them with --remove-orphans.`,
    );
  }
  await deployment.create(names, upOptionsOf(deployment, options));
  return names;
}

export async function create(call: Call, deployment: Deployment): Promise<number> {
  await createServices(call, deployment, call.options(CREATE_OPTIONS));
  return Number(deployment.failed.size > 0);
}

export async function scale(call: Call, deployment: Deployment): Promise<number> {
  const counts = scaleOf(deployment, call.options("no-deps").operands);
  const names = deployment.project.select([...counts.keys()], false);
  if (counts.size === 0) throw new ToolError("Usage:  docker compose scale SERVICE=NUM");
  await deployment.create(names, { scale: counts });
  await deployment.start(names);
  return Number(deployment.failed.size > 0);
}

export async function up(call: Call, deployment: Deployment): Promise<number> {
  const options = call.options(`${CREATE_OPTIONS} ${UP_OPTIONS}`);
  const names = await createServices(call, deployment, options);
  if (options.has("wait")) await startAndWait(call, deployment, names, millisecondsOf(options, "wait-timeout"));
  else if (options.has("d")) await deployment.start(names);
  else if (!options.has("no-start")) return inForeground(call, deployment, names, options);
  return Number(deployment.failed.size > 0);
}

async function startAndWait(
  call: Call,
  deployment: Deployment,
  names: string[],
  limitMs: number | undefined,
): Promise<void> {
  let timer: ReturnType<Call["task"]["after"]>;
  const tooLate = new Promise<never>((_, reject) => {
    timer = call.task.after(limitMs || Infinity, () =>
      reject(new ToolError(`application not healthy after ${limitMs! / 1000}s`)),
    );
  });
  const ready = deployment.start(names).then(() => deployment.awaitReady(names));
  await Promise.race([ready, tooLate]).finally(() => timer?.cancel());
}

/** Shows the logs until every container has ended. Ctrl+C stops them, and a second one kills them. */
async function inForeground(call: Call, deployment: Deployment, names: string[], options: Options): Promise<number> {
  const containers = deployment.containersOf(names);
  const chosen = [...options.values("attach"), ...(options.has("attach-dependencies") ? [] : options.operands)];
  const shown = containers.filter(({ spec }) => {
    const { service } = spec.compose!;
    const isHidden =
      options.values("no-attach").includes(service) || deployment.project.services.get(service)!.attach === false;
    return !isHidden && (chosen.length === 0 || chosen.includes(service));
  });
  if (containers.length === 0) return Number(deployment.failed.size > 0);
  call.print(`Attaching to ${shown.map(labelOf).join(", ")}\n`);

  let [isStarting, status] = [true, undefined as number | undefined];
  const stopAll = (outcome: number, notice: string): void => {
    if (status !== undefined) return;
    status = outcome;
    call.warn(notice);
    deployment.cancel();
    void deployment.stop(containers, millisecondsOf(options, "t"));
  };
  const aborts = options.has("abort-on-container-exit") || options.has("exit-code-from");
  const onExit = ({ state, exitCode }: Container): void => {
    const isCause = aborts || (options.has("abort-on-container-failure") && exitCode !== 0);
    if (isCause && state === "exited") stopAll(exitCode, "Aborting on container exit...");
  };
  const style = {
    compose: { prefix: !options.has("no-log-prefix"), colour: !options.has("no-color") },
    timestamps: options.has("timestamps"),
  };
  const job = call.shell.start({}, async (shell) => {
    const printer = new LogPrinter(call.in(shell), shown, style);
    const following = printer.follow(
      () => !isStarting && !(status === undefined ? shown : containers).some(isActive),
      onExit,
    );
    const starting = deployment.start(names).catch((error: unknown) => {
      if (!(error instanceof Jump)) throw error;
    });
    await Promise.all([following, starting.then(() => ((isStarting = false), printer.check()))]);
    return 0;
  });
  const broken = await call.task.supervise({
    done: job.done,
    signal(signal) {
      if (signal === "SIGKILL") job.signal(signal);
      else if (status === undefined)
        stopAll(SIGNAL_EXIT_CODES.SIGINT, "Gracefully stopping... (press Ctrl+C again to force)");
      else for (const container of containers) void container.kill();
    },
  });
  const [deciding] = options.has("exit-code-from") ? deployment.containersOf(options.values("exit-code-from")) : [];
  return broken || Number(deployment.failed.size > 0) || (deciding?.exitCode ?? status ?? 0);
}

/** A container of its own for one command, after the services that it depends on. */
export async function runOnce(call: Call, deployment: Deployment): Promise<number> {
  const { docker } = call.machine;
  const { project } = deployment;
  const spec = `${RUN_OPTIONS} T,no-TTY,no-tty no-deps build P,service-ports use-aliases remove-orphans quiet-pull q,quiet`;
  const options = call.options(spec, { stopAtOperand: true });
  const [name, ...command] = options.operands;
  if (!name) throw new ToolError("Usage:  docker compose run SERVICE [COMMAND] [ARGS...]");
  const build = options.has("build") || undefined;
  const others = project.select([name], !options.has("no-deps")).filter((one) => one !== name);
  await deployment.create(others, { build });
  await deployment.start(others);
  const image = (await deployment.prepareImages([name], build)).get(name);
  if (!image || deployment.failed.size > 0) return 1;
  await deployment.awaitDependencies(name, others);
  deployment.createResources([name]);

  const usual = specOf(project, name, 1, image);
  const entrypoint = options.value("entrypoint");
  const container = docker.create(call, {
    ...usual,
    name: options.value("name") ?? `${project.name}-${name}-run-${docker.newId().slice(0, 12)}`,
    ...(entrypoint !== undefined && { entrypoint: splitCommand(entrypoint)?.words, command: undefined }),
    ...(command.length > 0 && { command }),
    env: { ...usual.env, ...environmentOf(call, options) },
    workdir: options.value("w") ?? usual.workdir,
    ports: options.has("P") ? usual.ports : portsOf(options.values("p")),
    mounts: [...usual.mounts, ...mountsOf(call, options)],
    endpoints: usual.endpoints.map(({ network, aliases }) => ({
      network,
      aliases: options.has("use-aliases") ? aliases : [],
    })),
    restart: undefined,
    tty: call.stdio.stdout.tty && !options.has("T"),
    removeWhenStopped: options.has("rm"),
    compose: { project: project.name, service: name },
  });
  if (!options.has("d")) return attach(call, container, call.stdio.stdin);
  docker.start(call, container);
  call.print(`${container.name}\n`);
  return 0;
}
