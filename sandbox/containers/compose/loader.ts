import { dirname, relative, resolve } from "pathe";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { parseEnvFile, type Variables } from "../env-file";
import { readText } from "../read-text";
import { merge } from "./merge";
import type { ComposeDocument, Service } from "./schema";
import { ComposeSource } from "./source";

/** The command that reads a project. */
export interface Reader {
  files: FileSystem;
  cwd: string;
  env: Record<string, string>;
  warn(message: string): void;
}

/** Reads compose files, and all that they include and extend, into one document whose paths are absolute. */
export class ComposeLoader {
  readonly sources: ComposeSource[] = [];
  readonly variables: Variables;
  private readonly values: Map<string, string>;
  /** The files and services being read, each of which needs the next. */
  private readonly chain: string[] = [];

  constructor(private readonly reader: Reader) {
    this.values = new Map(Object.entries(reader.env));
    const warned = new Set<string>();
    this.variables = {
      get: (name) => this.values.get(name),
      missing: (name) => {
        if (!warned.has(name)) this.warn(`The "${name}" variable is not set. Defaulting to a blank string.`);
        warned.add(name);
      },
    };
  }

  warn(message: string): void {
    this.reader.warn(`WARN[0000] ${message}`);
  }

  /** The shell's own variables win. */
  addVariables(entries: Iterable<[string, string]>): void {
    for (const [name, value] of entries) if (!Object.hasOwn(this.reader.env, name)) this.values.set(name, value);
  }

  readEnvFile(path: string, required: boolean): Map<string, string> {
    const file = relative(this.reader.cwd, path);
    const text = readText(this.reader.files, path, file);
    if (text === undefined && required) throw new ToolError(`env file ${path} not found: no such file or directory`);
    return parseEnvFile(text ?? "", file, this.variables);
  }

  /** Later files override earlier ones. The relative paths of all start at `folder`. */
  load(paths: string[], folder: string): ComposeDocument {
    let document: ComposeDocument = {};
    for (const path of paths) {
      const source = this.sourceAt(path);
      const { include = [], services = {}, ...rest } = source.content;
      for (const included of include.map((entry) => entry.path.map((name) => resolve(folder, name)))) {
        document = merge(
          document,
          this.within(included[0]!, () => this.load(included, dirname(included[0]!))),
        );
      }
      for (const resource of Object.values({ ...rest.configs }).concat(Object.values({ ...rest.secrets }))) {
        if (resource?.file) resource.file = this.locate(folder, resource.file);
      }
      const own = Object.keys(services).map((name) => [name, this.serviceOf(source, name, folder)] as const);
      document = merge(document, { ...rest, services: Object.fromEntries(own) }, source.replaced);
    }
    return document;
  }

  private sourceAt(path: string): ComposeSource {
    const file = relative(this.reader.cwd, path);
    const known = this.sources.find((source) => source.file === file);
    if (known) return known;
    const text = readText(this.reader.files, path, file);
    if (text === undefined) throw new ToolError(`open ${path}: no such file or directory`);
    const source = new ComposeSource(file, text, this.variables);
    this.sources.push(source);
    for (const warning of source.warnings) this.warn(warning);
    if (source.content.version !== undefined) {
      this.warn(
        `${path}: the attribute \`version\` is obsolete, it will be ignored, please remove it to avoid potential confusion`,
      );
    }
    return source;
  }

  private serviceOf(source: ComposeSource, name: string, folder: string): Service {
    const { extends: parent, ...own } = source.content.services![name]!;
    const service = this.withAbsolutePaths(own, folder);
    if (!parent) return service;
    const path = parent.file && resolve(folder, parent.file);
    const other = path ? this.sourceAt(path) : source;
    if (!Object.hasOwn(other.content.services ?? {}, parent.service)) {
      const problem = `cannot extend service "${name}": service "${parent.service}" not found in ${other.file}`;
      throw source.error(["services", name, "extends"], problem);
    }
    const base = this.within(`${name} in ${source.file}`, () =>
      this.serviceOf(other, parent.service, path ? dirname(path) : folder),
    );
    const replaced = source.replaced.filter((keys) => keys[1] === name).map((keys) => keys.slice(2));
    return merge(base, service, replaced);
  }

  private within<Result>(step: string, read: () => Result): Result {
    if (this.chain.includes(step)) throw new ToolError(`Circular reference: ${[...this.chain, step].join(" -> ")}`);
    this.chain.push(step);
    const result = read();
    this.chain.pop();
    return result;
  }

  private withAbsolutePaths(service: Service, folder: string): Service {
    const { build, volumes, env_file: envFiles } = service;
    const isLocal = build?.context !== undefined && !/^(\w+:\/\/|git@)/.test(build.context);
    return {
      ...service,
      ...(isLocal && { build: { ...build, context: this.locate(folder, build.context!) } }),
      ...(envFiles && { env_file: envFiles.map((file) => ({ ...file, path: this.locate(folder, file.path) })) }),
      ...(volumes && {
        volumes: volumes.map((mount) =>
          mount.type === "bind" ? { ...mount, source: this.locate(folder, mount.source ?? ".") } : mount,
        ),
      }),
    };
  }

  private locate(folder: string, path: string): string {
    return resolve(folder, path.replace(/^~/, this.variables.get("HOME") ?? ""));
  }
}
