import { basename, dirname, relative, resolve } from "pathe";
import { COMPOSE_FILE_NAMES } from "../../lesson/files";
import type { Call } from "../call";
import type { Options } from "../options";
import { splitOnce } from "../../text/split-once";
import { ToolError } from "../../shell/tool-error";
import { ComposeSource } from "../../containers/compose-document";
import type { ComposeService } from "../../containers/compose-schema";
import {
  AMQP_PORT,
  hostNetworkPorts,
  ONLY_RABBITMQ,
  parseMount,
  parsePorts,
  rabbitImage,
  type ContainerSpec,
  type Image,
  type Mount,
  type PortMapping,
} from "../../containers/container-spec";
import { buildImage, OtherImageError } from "./dockerfile";
import { parseEnvFile, type Variables } from "../../containers/env-file";

function findFile(call: Call, folder: string): string {
  const name = COMPOSE_FILE_NAMES.find((name) => call.files.isFile(resolve(folder, name)));
  if (name) return relative(call.cwd, resolve(folder, name));
  if (folder !== "/") return findFile(call, dirname(folder));
  const nearMiss = call.files.list(call.cwd).find((name) => /compose/i.test(name));
  const hint = nearMiss ? `\nRename ${nearMiss} to compose.yaml or docker-compose.yml.` : "";
  throw new ToolError(`no configuration file provided: not found${hint}`);
}

/** A compose file with its `.env`, and the containers that it asks for. */
export class ComposeProject {
  readonly name: string;
  readonly source: ComposeSource;
  private readonly folder: string;
  private readonly variables: Variables;

  constructor(
    private readonly call: Call,
    private readonly options: Options,
  ) {
    const file = options.value("f") ?? findFile(call, call.cwd);
    this.folder = dirname(call.path(file));
    const override = call.files.list(this.folder).find((name) => /^(docker-)?compose\.override\.ya?ml$/.test(name));
    if (options.values("f").length > 1 || (override && !options.has("f"))) {
      throw new ToolError(`Docker is simulated here, and reads one compose file. Put all the settings into ${file}.`);
    }
    const values = new Map(Object.entries(call.env));
    const warned = new Set<string>();
    this.variables = {
      get: (name) => values.get(name),
      missing(name) {
        if (!warned.has(name)) call.warn(`WARN[0000] The "${name}" variable is not set. Defaulting to a blank string.`);
        warned.add(name);
      },
    };
    const envFile = options.value("env-file");
    for (const [name, value] of this.readEnvFile(envFile ? call.path(envFile) : ".env", envFile !== undefined)) {
      if (!values.has(name)) values.set(name, value);
    }

    const text = call.readText(file);
    if (text === undefined) throw new ToolError(`open ${call.path(file)}: no such file or directory`);
    this.source = new ComposeSource(file, text, this.variables);
    for (const warning of this.source.warnings) call.warn(`WARN[0000] ${warning}`);
    const { name, version } = this.source.content;
    if (version !== undefined) {
      call.warn(
        `WARN[0000] ${call.path(file)}: the attribute \`version\` is obsolete, it will be ignored, please remove it to avoid potential confusion`,
      );
    }
    const chosen = options.value("p") ?? values.get("COMPOSE_PROJECT_NAME") ?? name ?? basename(this.folder);
    this.name = chosen.toLowerCase().replace(/[^\w-]/g, "");
  }

  get volumeNames(): string[] {
    return Object.keys(this.source.content.volumes ?? {}).map((key) => this.volumeName(key));
  }

  /** The named services, or else all whose profile is on. */
  select(names: string[]): string[] {
    const { services } = this.source.content;
    const unknown = names.find((name) => !Object.hasOwn(services, name));
    if (unknown !== undefined) throw new ToolError(`no such service: ${unknown}`);
    if (names.length > 0) return names;
    const profiles = this.options.values("profile");
    return Object.keys(services).filter(
      (name) => services[name]!.profiles?.some((one) => profiles.includes(one)) ?? true,
    );
  }

  /** The containers of those services that are RabbitMQ. Like Compose, it builds an image only once unless asked. */
  containersOf(names: string[], rebuild: boolean): ContainerSpec[] {
    const specs = this.select(names).flatMap((name) => {
      const service = this.source.content.services[name]!;
      const image = this.imageOf(name, service, rebuild);
      if (image) return this.containerOf(name, service, image);
      this.call.warn(
        `WARN[0000] ${this.source.placeOf(["services", name])}: service "${name}" is skipped: ${ONLY_RABBITMQ}. Run your own programs in a terminal.`,
      );
      return [];
    });
    if (specs.length === 0) throw new ToolError("no service selected: none uses the rabbitmq image");
    return specs;
  }

  private imageOf(name: string, { image, build }: ComposeService, rebuild: boolean): Image | undefined {
    const { images } = this.call.machine.server.docker;
    if (build === undefined) {
      if (image) return images.get(image) ?? rabbitImage(image);
      throw this.source.error(
        ["services", name],
        `service "${name}" has neither an image nor a build context specified: invalid compose project`,
      );
    }
    const tag = image ?? `${this.name}-${name}`;
    if (images.has(tag) && !rebuild) return images.get(tag);
    const { context = ".", dockerfile = "Dockerfile" } = typeof build === "string" ? { context: build } : build;
    try {
      return buildImage(this.call, tag, relative(this.call.cwd, resolve(this.folder, context, dockerfile)));
    } catch (error) {
      if (error instanceof OtherImageError) return undefined;
      throw error;
    }
  }

  private containerOf(name: string, service: ComposeService, image: Image): ContainerSpec {
    for (const key of ["command", "entrypoint", "configs", "secrets"].filter((key) => key in service)) {
      this.call.warn(
        `WARN[0000] ${this.source.placeOf(["services", name, key])}: ${key} has no effect, because Docker is simulated here`,
      );
    }
    return {
      name: service.container_name ?? `${this.name}-${name}-1`,
      hostname: service.hostname,
      image,
      env: this.environmentOf(service),
      ports: service.network_mode === "host" ? hostNetworkPorts() : this.portsOf(name, service),
      mounts: this.mountsOf(name, service),
      healthcheck: service.healthcheck !== undefined,
      compose: { project: this.name, service: name },
    };
  }

  private environmentOf({ env_file: files = [], environment = [] }: ComposeService): Record<string, string> {
    const fromFiles = [files].flat().flatMap((file) => {
      const { path, required = true } = typeof file === "string" ? { path: file } : file;
      return [...this.readEnvFile(path, required)];
    });
    const pairs = Array.isArray(environment)
      ? environment.map((pair) => splitOnce(pair, "="))
      : Object.entries(environment);
    const inline = pairs.flatMap(([key, given]): [string, string][] => {
      const value = given ?? this.variables.get(key);
      return value === undefined ? [] : [[key, value]];
    });
    return Object.fromEntries([...fromFiles, ...inline]);
  }

  private portsOf(name: string, { ports = [] }: ComposeService): PortMapping[] {
    return ports.flatMap((port, index) => {
      const text = typeof port === "string" ? port : `${port.published ?? ""}:${port.target}`;
      const mappings = parsePorts(text);
      if (mappings) return mappings;
      throw this.source.error(
        ["services", name, "ports", index],
        `invalid port "${text}". Write it as "${AMQP_PORT}:${AMQP_PORT}", this machine's port first.`,
      );
    });
  }

  private mountsOf(name: string, { volumes = [] }: ComposeService): Mount[] {
    return volumes.map((volume, index) =>
      parseMount(
        typeof volume === "string" ? volume : [volume.source ?? [], volume.target].flat().join(":"),
        (path) => resolve(this.folder, path.replace(/^~/, this.variables.get("HOME") ?? "")),
        (key) => {
          if (Object.hasOwn(this.source.content.volumes ?? {}, key)) return this.volumeName(key);
          throw this.source.error(
            ["services", name, "volumes", index],
            `service "${name}" refers to undefined volume ${key}: invalid compose project. List it under a top-level "volumes:".`,
          );
        },
      ),
    );
  }

  private volumeName(key: string): string {
    const volume = this.source.content.volumes?.[key];
    return volume?.name ?? (volume?.external ? key : `${this.name}_${key}`);
  }

  private readEnvFile(name: string, required: boolean): Map<string, string> {
    const path = resolve(this.folder, name);
    const file = relative(this.call.cwd, path);
    const text = this.call.readText(file);
    if (text === undefined && required) throw new ToolError(`env file ${path} not found: no such file or directory`);
    return parseEnvFile(text ?? "", file, this.variables);
  }
}
