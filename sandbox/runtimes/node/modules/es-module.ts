import type { context, resume } from "../async-context";
import { syntaxError, type Compiled } from "./compile";
import type { Import } from "./rewrite";

export type Namespace = Record<string, unknown>;

/** What an `import` can name: an ES module, or a view of anything that `require` gives. */
export interface Importable {
  readonly namespace: Namespace;
  /** The ES modules to tell when an export changes. */
  readonly importers: Set<EsModule>;
  /** Gives a promise only if top-level await is involved. */
  evaluate(): Promise<void> | undefined;
  provides(name: string): boolean;
}

export interface ModuleServices {
  meta: object;
  context: typeof context;
  resume: typeof resume;
  import(specifier: unknown, options?: ImportCallOptions): Promise<Namespace>;
  find(specifier: string, type: unknown, offset: number): Importable;
}

function emptyNamespace(): Namespace {
  return Object.create(null, { [Symbol.toStringTag]: { value: "Module" } }) as Namespace;
}

/** What `require` gives for an ES module. The mark tells compiled code that `default` is the default export. */
export function asRequired(namespace: Namespace): unknown {
  if ("module.exports" in namespace) return namespace["module.exports"];
  if ("default" in namespace && !("__esModule" in namespace))
    Object.defineProperty(namespace, "__esModule", { value: true });
  return namespace;
}

export class RequiredModule implements Importable {
  namespace = emptyNamespace();
  readonly importers = new Set<EsModule>();

  constructor(private readonly load: () => unknown) {}

  evaluate(): undefined {
    if ("default" in this.namespace) return;
    const exports = this.load();
    // Through the prototype come the methods of `process`, and the names that a stand-in module makes up.
    if (Object(exports) === exports) {
      this.namespace = new Proxy(Object.assign(this.namespace, exports), {
        get: (own, name) => Reflect.get(name in own || name === "then" ? own : (exports as object), name) as unknown,
      });
    }
    this.namespace.default = exports;
  }

  provides(name: string): boolean {
    return name in this.namespace || name in Object(this.namespace.default);
  }
}

export class EsModule implements Importable {
  readonly namespace = emptyNamespace();
  readonly importers = new Set<EsModule>();

  private readonly dependencies = new Map<string, Importable>();
  private setImports: ((values: unknown[]) => void) | undefined;
  private body: Generator | undefined;
  private result: { pending?: Promise<void>; error?: unknown } | undefined;
  private hasRun = false;

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly compiled: Extract<Compiled, { format: "module" }>,
    private readonly services: ModuleServices,
  ) {}

  /** Finds the whole graph, so that a missing file is reported before any of the program runs. */
  link(): void {
    const { shape } = this.compiled;
    if (!shape.hasAwait) {
      this.body = this.instantiate() as Generator;
      this.body.next();
    }
    for (const [name, origin] of shape.reexports) this.define(name, () => this.read(origin));
    for (const { specifier, type, offset } of shape.specifiers) {
      const dependency = this.services.find(specifier, type, offset);
      dependency.importers.add(this);
      this.dependencies.set(specifier, dependency);
    }
  }

  evaluate(): Promise<void> | undefined {
    if (!this.result) {
      this.result = {};
      try {
        const waits = [...this.dependencies.values()].flatMap((dependency) => dependency.evaluate() ?? []);
        this.result.pending = waits.length > 0 ? Promise.all(waits).then(() => this.run()) : this.run();
      } catch (error) {
        this.result.error = error;
      }
    }
    if ("error" in this.result) throw this.result.error;
    return this.result.pending;
  }

  provides(name: string): boolean {
    // In a cycle, a module that has not run may not know all of its names yet.
    return name in this.namespace || !this.hasRun;
  }

  private run(): Promise<void> | undefined {
    const { shape } = this.compiled;
    for (const { specifier, name, offset } of [...shape.imports, ...shape.reexports.values()]) {
      if (name === "*" || this.dependencies.get(specifier)!.provides(name)) continue;
      const message = `The requested module '${specifier}' does not provide an export named '${name}'`;
      throw syntaxError(message, this.path, this.source, offset);
    }
    for (const specifier of shape.starExports) {
      for (const name of Object.keys(this.dependencies.get(specifier)!.namespace)) {
        if (name === "default" || name in this.namespace) continue;
        this.define(name, () => this.read({ specifier, name }));
      }
    }
    this.hasRun = true;
    if (!this.body) return (this.instantiate() as Promise<void>).then(() => this.notifyImporters());
    this.readImports();
    this.body.next();
    this.notifyImporters();
    return undefined;
  }

  private instantiate(): unknown {
    return this.compiled.instantiate({
      ...this.services,
      announce: (getters: Record<string, () => unknown>, setImports: (values: unknown[]) => void) => {
        for (const name of Object.keys(getters).toSorted()) this.define(name, getters[name]!);
        this.setImports = setImports;
        this.readImports();
      },
      changed: (value: unknown) => {
        this.notifyImporters();
        return value;
      },
    });
  }

  private define(name: string, get: () => unknown): void {
    Object.defineProperty(this.namespace, name, { get, enumerable: true, configurable: true });
  }

  private notifyImporters(): void {
    const changed = new Set<EsModule>([this]);
    for (const { importers } of changed) {
      for (const importer of importers) {
        importer.readImports();
        if (importer.compiled.shape.forwards) changed.add(importer);
      }
    }
  }

  private readImports(): void {
    this.setImports?.(this.compiled.shape.imports.map((item) => this.read(item)));
  }

  private read({ specifier, name }: Omit<Import, "offset">): unknown {
    const namespace = this.dependencies.get(specifier)?.namespace;
    try {
      return name === "*" ? namespace : namespace?.[name];
    } catch {
      // The exporter has not reached its `const` yet.
      return undefined;
    }
  }
}
