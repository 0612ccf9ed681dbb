// A compose service, as the containers that it asks the engine for.

import { resolve } from "pathe";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import type { ContainerSpec, Mount, RestartPolicy } from "../container-spec";
import { NotSimulated } from "../errors";
import type { Healthcheck, Image } from "../images/image";
import { mappingsOf, parseDuration, parseRestart } from "../syntax";
import type { ComposeProject } from "./project";
import { NOT_ENFORCED, NOT_SIMULATED, type Service } from "./schema";

const SWARM_CONDITIONS: Record<string, RestartPolicy["when"]> = { none: "no", "on-failure": "on-failure" };

/** Throws for a setting without which the service would be another one, and warns of those that it can do without. */
export function vetService(project: ComposeProject, name: string): void {
  const service = project.services.get(name)!;
  const refuse = (key: string, what: string): never => {
    const place = project.placeOf(["services", name, key]);
    throw new NotSimulated(`the Compose setting ${what}`, `${place}: the simulated Docker does not have ${what}.`);
  };
  for (const key of NOT_SIMULATED) if (key in service) refuse(key, key);
  for (const { type, volume } of service.volumes ?? []) {
    if (!/^(bind|volume|tmpfs)$/.test(type)) refuse("volumes", `type: ${type}`);
    if (volume?.subpath) refuse("volumes", "subpath");
  }
  for (const key of project.resourcesOf("networks", [name])) {
    const { driver = "bridge" } = project.resource("networks", key);
    if (driver !== "bridge") refuse("networks", `driver: ${driver}`);
  }
  const unheeded = [...NOT_ENFORCED.filter((key) => key in service), ...(service.deploy?.resources ? ["deploy"] : [])];
  for (const key of unheeded) {
    project.warn(
      ["services", name, key],
      `the simulated Docker does not enforce ${key.replace("deploy", "$&.resources")}`,
    );
  }
}

export function replicasOf({ scale, deploy }: Service): number {
  return scale ?? deploy?.replicas ?? 1;
}

export function containerName(project: ComposeProject, name: string, number: number): string {
  return project.services.get(name)?.container_name ?? `${project.name}-${name}-${number}`;
}

export function specOf(project: ComposeProject, name: string, number: number, image: Image): ContainerSpec {
  const service = project.services.get(name)!;
  const environment = Object.entries(project.environmentOf(name));
  return {
    name: containerName(project, name, number),
    image,
    entrypoint: service.entrypoint ?? undefined,
    command: service.command ?? undefined,
    env: Object.fromEntries(environment.filter((entry): entry is [string, string] => entry[1] !== null)),
    workdir: service.working_dir,
    hostname: service.hostname,
    ports: mappingsOf(service.ports ?? []),
    mounts: mountsOf(project, service),
    ...networkOf(project, name, service),
    healthcheck: service.healthcheck && healthcheckOf(service.healthcheck),
    restart: restartOf(service),
    stopSignal: service.stop_signal,
    stopGraceMs: parseDuration(service.stop_grace_period ?? ""),
    init: service.init,
    tty: service.tty,
    openStdin: service.stdin_open,
    labels: Object.fromEntries(Object.entries(service.labels ?? {}).map(([key, value]) => [key, value ?? ""])),
    compose: { project: project.name, service: name, number },
  };
}

function networkOf(
  project: ComposeProject,
  name: string,
  { network_mode: mode, networks = {}, links = [], extra_hosts: hosts = [] }: Service,
): Pick<ContainerSpec, "sharesNetwork" | "endpoints" | "extraHosts"> {
  const containerOf = (service: string): string => `container:${containerName(project, service, 1)}`;
  const aliases = links.map((link) => splitOnce(link, ":")).filter(([, alias]) => alias ?? mode);
  const endpoints = Object.entries(networks).map(([key, settings]) => ({
    network: project.resource("networks", key).name,
    aliases: [name, ...(settings?.aliases ?? [])],
    address: settings?.ipv4_address,
  }));
  const isShared = mode !== undefined && /^(host$|service:|container:)/.test(mode);
  if (mode && !isShared && mode !== "none") {
    endpoints.push({ network: mode.replace(/^default$/, "bridge"), aliases: [], address: undefined });
  }
  return {
    sharesNetwork: isShared ? mode.replace(/^service:(.*)/, (_, service: string) => containerOf(service)) : undefined,
    endpoints,
    extraHosts: Object.fromEntries([
      ...aliases.map(([service, alias = service]) => [alias, containerOf(service)] as const),
      ...hosts.map((host) => splitOnce(host, "=") as [string, string]),
    ]),
  };
}

function mountsOf(project: ComposeProject, service: Service): Mount[] {
  const volumes = (service.volumes ?? []).map(({ type, source, target, read_only: readOnly, bind }): Mount => {
    const mount = {
      type: type as Mount["type"],
      source,
      target,
      readOnly,
      mustExist: bind?.create_host_path === false,
    };
    if (type !== "volume" || !source) return mount;
    const { name, driver_opts: options } = project.resource("volumes", source);
    const isFolder = options?.device && options.o?.includes("bind");
    return isFolder ? { ...mount, type: "bind", source: options.device, mustExist: true } : { ...mount, source: name };
  });
  const granted = (["configs", "secrets"] as const).flatMap((kind) =>
    (service[kind] ?? []).map(({ source, target = source }): Mount => {
      const { file, content, environment } = project.resource(kind, source);
      const mount = { target: resolve(kind === "secrets" ? "/run/secrets" : "/", target), readOnly: true };
      if (file) return { ...mount, type: "bind", source: file, mustExist: true };
      const text = environment ? project.variable(environment) : content;
      if (text !== undefined) return { ...mount, type: "text", source: text };
      throw new ToolError(
        `${project.placeOf([kind, source])}: ${source} needs a file, content, or a variable that is set`,
      );
    }),
  );
  const temporary = (service.tmpfs ?? []).map((path): Mount => ({ type: "tmpfs", target: path.split(":")[0]! }));
  return [...volumes, ...granted, ...temporary];
}

function healthcheckOf(settings: NonNullable<Service["healthcheck"]>): Partial<Healthcheck> {
  return {
    test: settings.disable ? ["NONE"] : settings.test,
    intervalMs: parseDuration(settings.interval ?? ""),
    timeoutMs: parseDuration(settings.timeout ?? ""),
    startPeriodMs: parseDuration(settings.start_period ?? ""),
    startIntervalMs: parseDuration(settings.start_interval ?? ""),
    retries: settings.retries,
  };
}

function restartOf({ restart, deploy }: Service): RestartPolicy | undefined {
  const policy = deploy?.restart_policy;
  if (!policy) return parseRestart(restart ?? "no");
  return { when: SWARM_CONDITIONS[policy.condition ?? ""] ?? "always", mostRestarts: policy.max_attempts };
}
