import type { Container } from "../../containers/container";
import type { DockerEngine } from "../../containers/engine";
import type { Image } from "../../containers/images/image";
import type { Bridge } from "../../kernel/bridge";
import { ToolError } from "../../shell/tool-error";
import { lines } from "../../text/columns";
import { formatTime } from "../../time/format-time";
import type { Tool } from "../call";
import { fillTemplate } from "./template";
import { required } from "./views";

function timeOf(atMs: number | undefined): string {
  return atMs === undefined ? "0001-01-01T00:00:00Z" : `${formatTime("%FT%T.%3N", atMs)}Z`;
}

function variables(env: Record<string, string>): string[] {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}

export function labelsOf({ spec: { labels, compose } }: Container): Record<string, string> {
  return {
    ...labels,
    ...(compose && { "com.docker.compose.project": compose.project, "com.docker.compose.service": compose.service }),
  };
}

function stateOf({ state, isUp, exitCode, startedAtMs, finishedAtMs, health }: Container): object {
  const log = health?.probes.map(({ startMs, endMs, exitCode: code, output }) => ({
    Start: timeOf(startMs),
    End: timeOf(endMs),
    ExitCode: code,
    Output: output,
  }));
  return {
    Status: state,
    Running: isUp || state === "restarting",
    Paused: state === "paused",
    Restarting: state === "restarting",
    OOMKilled: false,
    ExitCode: exitCode,
    StartedAt: timeOf(startedAtMs),
    FinishedAt: timeOf(finishedAtMs),
    ...(health && {
      Health: {
        Status: state === "running" ? health.status : "unhealthy",
        FailingStreak: health.failingStreak,
        Log: log,
      },
    }),
  };
}

function describeContainer(container: Container): object {
  const { id, spec, network, engine, commandLine } = container;
  const { config } = spec.image;
  const networks = [...network.endpoints].map(([name, { aliases }]) => {
    const bridge = engine.networks.get(name);
    const address = bridge?.members.get(network.stack)?.address ?? "";
    return [name, { Aliases: aliases, Gateway: address && bridge!.gateway, IPAddress: address }] as const;
  });
  const ports = network.published.map(
    ({ address, host, container: port }) => [`${port}/tcp`, [{ HostIp: address, HostPort: String(host) }]] as const,
  );
  return {
    Id: id,
    Created: timeOf(container.createdAtMs),
    Path: commandLine[0],
    Args: commandLine.slice(1),
    State: stateOf(container),
    Name: `/${spec.name}`,
    RestartCount: container.restarts,
    HostConfig: {
      RestartPolicy: { Name: spec.restart?.when ?? "no", MaximumRetryCount: spec.restart?.mostRestarts ?? 0 },
    },
    Mounts: spec.mounts.map(({ type, source, target, readOnly }) => ({
      Type: type,
      ...(type === "bind" ? { Source: source } : type === "volume" && { Name: source }),
      Destination: target,
      RW: !readOnly,
    })),
    Config: {
      Hostname: network.stack.hostname,
      Env: variables({ ...config.env, ...spec.env }),
      Cmd: spec.command ?? config.command,
      Image: spec.image.name,
      WorkingDir: container.workdir,
      Entrypoint: spec.entrypoint ?? config.entrypoint,
      Labels: labelsOf(container),
    },
    NetworkSettings: {
      Ports: Object.fromEntries(ports),
      IPAddress: networks.find(([name]) => name === "bridge")?.[1].IPAddress ?? "",
      Networks: Object.fromEntries(networks),
    },
  };
}

function describeNetwork(engine: DockerEngine, { name, prefix, gateway, internal, members }: Bridge): object {
  const attached = [...engine.containers].flatMap(({ id, name: Name, network }) => {
    const address = members.get(network.stack)?.address;
    return address ? [[id, { Name, IPv4Address: `${address}/16` }] as const] : [];
  });
  const IPAM = { Config: [{ Subnet: `${prefix}.0.0/16`, Gateway: gateway }] };
  return { Name: name, Driver: "bridge", IPAM, Internal: internal, Containers: Object.fromEntries(attached) };
}

function describeImage({ id, name, config }: Image): object {
  const { env, command, entrypoint, workdir } = config;
  return {
    Id: id,
    RepoTags: [name],
    Config: { Env: variables(env), Cmd: command, Entrypoint: entrypoint, WorkingDir: workdir },
  };
}

const FINDERS = {
  container: (engine, name) => [engine.find(name) ?? []].flat().map(describeContainer),
  image: (engine, name) => [engine.images.find(name) ?? []].flat().map(describeImage),
  network: (engine, name) => [engine.networks.get(name) ?? []].flat().map((bridge) => describeNetwork(engine, bridge)),
  volume: (engine, name) => (engine.volumes.named.has(name) ? [{ Name: name, Driver: "local", Scope: "local" }] : []),
} satisfies Record<string, (engine: DockerEngine, name: string) => object[]>;

/** With no kind, it looks among all. */
export function inspect(kind?: keyof typeof FINDERS): Tool {
  return (call) => {
    const options = call.options("f,format=");
    const found = required(call, options.operands).map((name) => {
      const [first] = (kind ? [FINDERS[kind]] : Object.values(FINDERS)).flatMap((find) =>
        find(call.machine.docker, name),
      );
      if (!first) throw new ToolError(`Error: No such ${kind ?? "object"}: ${name}`);
      return first;
    });
    const format = options.value("f");
    call.print(lines(format ? found.map((one) => fillTemplate(format, one)) : [JSON.stringify(found, undefined, 4)]));
  };
}
