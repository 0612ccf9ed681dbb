import { basename, dirname, resolve } from "pathe";
import { COMPOSE_FILE_NAMES } from "../../lesson/files";
import { ToolError } from "../../shell/tool-error";
import { parseRawEnvFile } from "../env-file";
import { readText } from "../read-text";
import { ComposeLoader, type Reader } from "./loader";
import type { ComposeDocument, Resource, ResourceKind, Service } from "./schema";
import type { ComposeSource, Path } from "./source";

const OVERRIDE_FILE_NAMES = ["compose", "docker-compose"].flatMap((stem) =>
  ["yml", "yaml"].map((extension) => `${stem}.override.${extension}`),
);

/** What the command line says of the project. */
export interface ProjectOptions {
  files: string[];
  envFiles: string[];
  profiles: string[];
  name?: string;
  folder?: string;
}

function findFiles(reader: Reader, folder: string): string[] {
  const { files, cwd } = reader;
  const first = (names: readonly string[]): string | undefined =>
    names.map((name) => resolve(folder, name)).find((path) => files.isFile(path));
  const main = first(COMPOSE_FILE_NAMES);
  if (main) return [main, first(OVERRIDE_FILE_NAMES) ?? []].flat();
  if (folder !== "/") return findFiles(reader, dirname(folder));
  const nearMiss = files.list(cwd).find((name) => /compose/i.test(name));
  const hint = nearMiss ? `\nRename ${nearMiss} to compose.yaml or docker-compose.yml.` : "";
  throw new ToolError(`no configuration file provided: not found${hint}`);
}

/** A project's compose files and `.env`, merged, completed and checked. */
export class ComposeProject {
  readonly name: string;
  readonly services = new Map<string, Service>();
  private readonly document: ComposeDocument;
  private readonly loader: ComposeLoader;
  private readonly profiles: string[];

  constructor(
    private readonly reader: Reader,
    options: ProjectOptions,
  ) {
    const loader = (this.loader = new ComposeLoader(reader));
    const locate = (path: string): string => resolve(reader.cwd, path);
    const start = locate(options.folder ?? dirname(options.files[0] ?? "."));
    for (const path of options.envFiles) loader.addVariables(loader.readEnvFile(locate(path), true));
    if (options.envFiles.length === 0) loader.addVariables(loader.readEnvFile(resolve(start, ".env"), false));
    const named = options.files.length > 0 ? options.files : this.variable("COMPOSE_FILE")?.split(":");
    const paths = named?.map(locate) ?? findFiles(reader, start);
    const folder = options.folder === undefined ? dirname(paths[0]!) : start;
    if (folder !== start && options.envFiles.length === 0) {
      loader.addVariables(loader.readEnvFile(resolve(folder, ".env"), false));
    }

    const given = options.name ?? this.variable("COMPOSE_PROJECT_NAME");
    loader.addVariables([["COMPOSE_PROJECT_NAME", normalised(given ?? basename(folder))]]);
    this.document = loader.load(paths, folder);
    this.name = normalised(given ?? this.document.name ?? basename(folder));
    this.profiles =
      options.profiles.length > 0 ? options.profiles : (this.variable("COMPOSE_PROFILES")?.split(",") ?? []);
    for (const [name, service] of Object.entries(this.document.services ?? {})) {
      this.services.set(name, completed(service, folder));
    }
    this.select([], true);
  }

  variable(name: string): string | undefined {
    return this.loader.variables.get(name);
  }

  warn(path: Path, message: string): void {
    this.loader.warn(`${this.placeOf(path)}: ${message}`);
  }

  placeOf(path: Path): string {
    return this.sourceOf(path).placeOf(path);
  }

  /** The named services, or else all whose profile is on. Each comes after those that it depends on. */
  select(names: string[], withDependencies: boolean): string[] {
    const unknown = names.find((name) => !this.services.has(name));
    if (unknown !== undefined) throw new ToolError(`no such service: ${unknown}`);
    const profiles = [...this.profiles, ...names.flatMap((name) => this.services.get(name)!.profiles ?? [])];
    const isOn = (name: string): boolean => {
      const own = this.services.get(name)?.profiles ?? [];
      return (
        this.services.has(name) &&
        (own.length === 0 || own.some((one) => profiles.includes(one)) || profiles.includes("*"))
      );
    };
    const ordered = new Set<string>();
    const add = (name: string, chain: string[]): void => {
      if (ordered.has(name)) return;
      if (chain.includes(name)) throw new ToolError(`dependency cycle detected: ${[...chain, name].join(" -> ")}`);
      this.check(name);
      for (const [other, { required }] of Object.entries(this.services.get(name)!.depends_on ?? {})) {
        if (isOn(other)) add(other, [...chain, name]);
        else if (required) this.refuse(name, ["depends_on"], `depends on undefined service "${other}"`);
      }
      ordered.add(name);
    };
    const wanted = names.length > 0 ? names : [...this.services.keys()].filter(isOn);
    for (const name of wanted) add(name, []);
    return [...ordered].filter((name) => withDependencies || wanted.includes(name));
  }

  /** A volume, network, config or secret, under the name that the engine knows. */
  resource(kind: ResourceKind, key: string): Resource & { name: string } {
    const { external, name, ...rest } = this.document[kind]?.[key] ?? {};
    const fallback = typeof external === "object" ? external.name : external ? key : `${this.name}_${key}`;
    return { name: name ?? fallback, ...(external && { external: true }), ...rest };
  }

  /** The keys of those that these services use. */
  resourcesOf(kind: ResourceKind, names: string[]): string[] {
    return [...new Set(names.flatMap((name) => keysUsed(this.services.get(name)!, kind)))];
  }

  /** From its `env_file`s and its `environment`. Null for a variable that is named, and has no value anywhere. */
  environmentOf(name: string): Record<string, string | null> {
    const { env_file: files = [], environment = {} } = this.services.get(name)!;
    const fromFiles = files.flatMap(({ path, required = true, format }) => {
      const raw = format === "raw" && readText(this.reader.files, path);
      return [...(raw ? parseRawEnvFile(raw, path, this.loader.variables) : this.loader.readEnvFile(path, required))];
    });
    const inline = Object.entries(environment).map(
      ([key, value]) => [key, value ?? this.variable(key) ?? null] as const,
    );
    return Object.fromEntries([...fromFiles, ...inline]);
  }

  /** What `docker compose config` prints. */
  describe(names: string[]): object {
    const selected = this.select(names, true).toSorted();
    const services = selected.map((name) => {
      const { env_file: _, environment: __, ...service } = this.services.get(name)!;
      const environment = this.environmentOf(name);
      return [name, Object.keys(environment).length > 0 ? { ...service, environment } : service] as const;
    });
    const resources = (["networks", "volumes", "secrets", "configs"] as const).flatMap((kind) => {
      const entries = this.resourcesOf(kind, selected).map((key) => [key, this.resource(kind, key)] as const);
      return entries.length > 0 ? [[kind, Object.fromEntries(entries)] as const] : [];
    });
    return { name: this.name, services: Object.fromEntries(services), ...Object.fromEntries(resources) };
  }

  private check(name: string): void {
    const service = this.services.get(name)!;
    if (!/^[\w.-]+$/.test(name)) this.refuse(name, [], 'may have only letters, digits, ".", "_" and "-" in its name');
    if (!service.image && !service.build && !("provider" in service)) {
      this.refuse(name, [], "has neither an image nor a build context specified");
    }
    if (service.network_mode && service.networks) {
      this.refuse(name, ["network_mode"], "declares mutually exclusive `network_mode` and `networks`");
    }
    for (const kind of ["networks", "volumes", "configs", "secrets"] as const) {
      for (const key of keysUsed(service, kind)) {
        if (Object.hasOwn(this.document[kind] ?? {}, key) || (kind === "networks" && key === "default")) continue;
        const index = kind === "volumes" ? [service.volumes!.findIndex(({ source }) => source === key)] : [];
        const hint = `. List it under a top-level "${kind}:".`;
        this.refuse(name, [kind, ...index], `refers to undefined ${kind.slice(0, -1)} ${key}`, hint);
      }
    }
  }

  private refuse(name: string, below: Path, cause: string, hint = ""): never {
    const path = ["services", name, ...below];
    throw this.sourceOf(path).error(path, `service "${name}" ${cause}: invalid compose project${hint}`);
  }

  private sourceOf(path: Path): ComposeSource {
    const { sources } = this.loader;
    return (
      sources.find((source) => source.has(path)) ?? (path.length > 1 ? this.sourceOf(path.slice(0, -1)) : sources[0]!)
    );
  }
}

function normalised(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^\w-]/g, "")
    .replace(/^[_-]+/, "");
}

function keysUsed(service: Service, kind: ResourceKind): string[] {
  if (kind === "networks") return Object.keys(service.networks ?? {});
  if (kind !== "volumes") return (service[kind] ?? []).map(({ source }) => source);
  return (service.volumes ?? []).flatMap(({ type, source }) => (type === "volume" && source ? source : []));
}

/** With the defaults, and the dependencies that other settings imply. */
function completed(service: Service, folder: string): Service {
  const { build, links = [], network_mode: mode, networks = {}, secrets } = service;
  const implied = [...links.map((link) => link.split(":")[0]!), ...(/^service:(.*)/.exec(mode ?? "")?.slice(1) ?? [])];
  const dependency = { condition: "service_started", restart: true, required: true } as const;
  return {
    ...service,
    ...(build && {
      build: { context: folder, ...(!build.dockerfile_inline && { dockerfile: "Dockerfile" }), ...build },
    }),
    ...(implied.length > 0 && {
      depends_on: { ...Object.fromEntries(implied.map((name) => [name, dependency])), ...service.depends_on },
    }),
    ...(!mode && Object.keys(networks).length === 0 && { networks: { default: null } }),
    ...(secrets && { secrets: secrets.map((secret) => ({ target: `/run/secrets/${secret.source}`, ...secret })) }),
  };
}
