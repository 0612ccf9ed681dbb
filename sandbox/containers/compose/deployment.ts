import { ToolError } from "../../shell/tool-error";
import type { Container } from "../container";
import type { ContainerSpec } from "../container-spec";
import { CONTAINER_LIMITS, type Client, type DockerEngine } from "../engine";
import { NotSimulated } from "../errors";
import { healthcheckOf } from "../health";
import { Build } from "../images/build";
import type { Image } from "../images/image";
import type { ComposeProject } from "./project";
import type { Service } from "./schema";
import { replicasOf, specOf, vetService } from "./specs";

/** How often Compose looks at the containers that it waits for. */
const POLL_MS = 500;

type Dependency = NonNullable<Service["depends_on"]>[string];

export interface UpOptions {
  /** Undefined builds only what is missing. */
  build?: boolean;
  /** Undefined recreates only what has changed. */
  recreate?: boolean;
  freshVolumes?: boolean;
  scale?: Map<string, number>;
}

function fingerprint({ image, ...rest }: ContainerSpec): string {
  return JSON.stringify([image.id, rest]);
}

/** A compose project on the engine. A service that cannot run stops only itself and those that depend on it. */
export class Deployment {
  /** The services that could not be run, each of which has been reported. */
  readonly failed = new Set<string>();
  private isCancelled = false;

  constructor(
    private readonly engine: DockerEngine,
    readonly project: ComposeProject,
    private readonly client: Client,
  ) {}

  /** With no names, this includes the containers of services that have left the file. */
  containersOf(names: string[], { oneOffs = false } = {}): Container[] {
    const isWanted = ({ compose }: ContainerSpec): boolean =>
      compose?.project === this.project.name &&
      (oneOffs || compose.number !== undefined) &&
      (names.length === 0 || names.includes(compose.service));
    const all = [...this.engine.containers].filter(({ spec }) => isWanted(spec));
    return all.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  }

  report(what: string, result: string): void {
    this.client.warn(` ✔ ${what.padEnd(36)} ${result}`);
  }

  /** Gives the images of the services that can run. */
  async prepareImages(
    names: string[],
    build: boolean | undefined,
    args: Record<string, string> = {},
  ): Promise<Map<string, Image>> {
    const images = new Map<string, Image>();
    // One service may use the image that another builds.
    const isBuilt = (name: string): number => Number(this.project.services.get(name)!.build !== undefined);
    for (const name of names.toSorted((a, b) => isBuilt(b) - isBuilt(a))) {
      try {
        vetService(this.project, name);
        images.set(name, await this.imageOf(name, build, args));
      } catch (error) {
        if (!(error instanceof NotSimulated)) throw error;
        this.engine.reportUnsupported(error.feature);
        this.fail(name, error.message);
      }
    }
    return images;
  }

  /** Makes what is missing and replaces what has changed, but starts nothing. `names` come in order of dependency. */
  async create(names: string[], options: UpOptions): Promise<void> {
    const images = await this.prepareImages(names, options.build);
    for (const name of names) if (images.has(name) && this.isBlocked(name)) images.delete(name);
    const runnable = names.filter((name) => images.has(name));
    this.createResources(runnable);
    for (const name of runnable) {
      const service = this.project.services.get(name)!;
      const wanted = options.scale?.get(name) ?? replicasOf(service);
      if (wanted > 1 && service.container_name) {
        throw new ToolError(
          `WARNING: The "${name}" service is using the custom container name "${service.container_name}". ` +
            "Docker requires each container to have a unique name. Remove the custom name to scale the service",
        );
      }
      const existing = new Map(this.containersOf([name]).map((one) => [one.spec.compose!.number!, one]));
      await this.remove([...existing].filter(([number]) => number > wanted).map(([, one]) => one));
      const numbers = Array.from(
        { length: Math.min(wanted, CONTAINER_LIMITS.containers + 1) },
        (_, index) => index + 1,
      );
      const specs = numbers.map((number) => specOf(this.project, name, number, images.get(name)!));
      await Promise.all(specs.map((spec) => this.converge(spec, existing.get(spec.compose!.number!), options)));
    }
  }

  createResources(names: string[]): void {
    const { engine, project } = this;
    for (const key of project.resourcesOf("networks", names)) {
      const { name, external, internal } = project.resource("networks", key);
      if (engine.networks.has(name)) continue;
      if (external) throw new ToolError(`network ${name} declared as external, but could not be found`);
      engine.addNetwork(name, internal);
      this.report(`Network ${name}`, "Created");
    }
    for (const key of project.resourcesOf("volumes", names)) {
      const { name, external } = project.resource("volumes", key);
      if (engine.volumes.named.has(name)) continue;
      if (external) throw new ToolError(`external volume "${name}" not found`);
      engine.volumes.ensure(name);
      this.report(`Volume ${name}`, "Created");
    }
  }

  /** Starts each service as soon as what it depends on allows. */
  async start(names: string[]): Promise<void> {
    this.engine.prepareFor(this.containersOf(names));
    const started = new Map<string, Promise<void>>();
    const startService = async (name: string): Promise<void> => {
      await Promise.all(this.dependenciesOf(name).map(async ([other]) => started.get(other)));
      await this.attempt(name, async () => {
        await this.awaitDependencies(name, names);
        for (const container of this.isCancelled ? [] : this.containersOf([name])) {
          const result = container.isUp ? "Running" : "Started";
          this.engine.start(this.client, container);
          this.report(`Container ${container.name}`, result);
        }
      });
    };
    for (const name of names) started.set(name, startService(name));
    await Promise.all(started.values());
  }

  /** Nothing more is started. */
  cancel(): void {
    this.isCancelled = true;
  }

  /** Only those `among` these count. */
  async awaitDependencies(name: string, among: string[]): Promise<void> {
    for (const [other, { condition, required }] of this.dependenciesOf(name)) {
      if (!among.includes(other) || condition === "service_started" || this.failed.has(other)) continue;
      for (const container of this.containersOf([other])) {
        const problem = await (condition === "service_healthy"
          ? this.awaitHealth(container)
          : this.awaitSuccess(container));
        if (problem && required) throw new ToolError(`dependency failed to start: ${problem}`);
        if (problem) this.client.warn(`WARN[0000] optional dependency "${other}" failed to start: ${problem}`);
      }
    }
  }

  /** For `--wait`: each container must be healthy, or running if it has no health check. */
  async awaitReady(names: string[]): Promise<void> {
    await this.client.task.sleep(POLL_MS);
    const awaitService = async (name: string): Promise<void> => {
      for (const container of this.containersOf([name])) {
        const hasFailed = container.state === "exited" && container.exitCode !== 0;
        const problem = (healthcheckOf(container) ?? hasFailed) && (await this.awaitHealth(container));
        if (problem) throw new ToolError(problem);
      }
    };
    await Promise.all(names.map((name) => this.attempt(name, () => awaitService(name))));
  }

  /** Stops services before those that they depend on. */
  async stop(containers: Container[], graceMs?: number): Promise<void> {
    const stopping = new Map<Container, Promise<void>>();
    const needs = ({ spec }: Container, other: Container): boolean =>
      this.dependenciesOf(spec.compose!.service).some(([name]) => name === other.spec.compose!.service);
    const stop = (container: Container): Promise<void> => {
      if (stopping.has(container)) return stopping.get(container)!;
      // Services of a profile that is off may depend on each other in a circle.
      stopping.set(container, Promise.resolve());
      const dependents = containers.filter((one) => needs(one, container)).map(stop);
      stopping.set(
        container,
        Promise.all(dependents).then(() => container.stop(graceMs)),
      );
      return stopping.get(container)!;
    };
    await Promise.all(containers.map(stop));
  }

  async remove(containers: Container[], graceMs?: number): Promise<void> {
    await this.client.task.wait(this.stop(containers, graceMs));
    for (const container of containers) {
      this.engine.forget(container);
      this.report(`Container ${container.name}`, "Removed");
    }
  }

  private dependenciesOf(name: string): [string, Dependency][] {
    return Object.entries(this.project.services.get(name)?.depends_on ?? {});
  }

  private fail(name: string, message: string): void {
    this.failed.add(name);
    this.client.warn(` ✘ ${this.project.placeOf(["services", name])}: service "${name}": ${message}`);
  }

  private isBlocked(name: string): boolean {
    const [other] = this.dependenciesOf(name).find(([one, { required }]) => required && this.failed.has(one)) ?? [];
    if (other && !this.failed.has(name)) this.fail(name, `not started, because it depends on "${other}"`);
    return this.failed.has(name);
  }

  private async attempt(name: string, work: () => Promise<void>): Promise<void> {
    try {
      if (!this.isBlocked(name)) await work();
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (!this.isCancelled) this.fail(name, error.message);
    }
  }

  private async imageOf(name: string, wanted: boolean | undefined, extraArgs: Record<string, string>): Promise<Image> {
    const { engine, project } = this;
    const { image: tag = `${project.name}-${name}`, build, pull_policy: policy } = project.services.get(name)!;
    const existing = engine.images.find(tag);
    if (!build || !(wanted ?? (policy === "build" || !existing))) return engine.images.get(tag);
    const args = Object.entries(build.args ?? {}).flatMap(([key, given]) => {
      const value = given ?? project.variable(key);
      return value === undefined ? [] : [[key, value] as const];
    });
    const image = await new Build(engine, this.client, {
      name: tag,
      context: build.context!,
      dockerfile: build.dockerfile_inline ? { text: build.dockerfile_inline } : build.dockerfile!,
      target: build.target,
      args: { ...Object.fromEntries(args), ...extraArgs },
    }).run();
    for (const other of build.tags ?? []) engine.images.tag(image, other);
    this.report(`Image ${tag}`, "Built");
    return image;
  }

  private async converge(spec: ContainerSpec, old: Container | undefined, options: UpOptions): Promise<void> {
    if (old && !(options.recreate ?? fingerprint(old.spec) !== fingerprint(spec))) return;
    if (old) {
      await this.client.task.wait(old.stop());
      this.engine.forget(old);
    }
    this.engine.create(this.client, spec, options.freshVolumes ? undefined : old);
    if (old) this.report(`Container ${spec.name}`, "Recreated");
  }

  /** Gives what went wrong, if anything. */
  private async awaitHealth(container: Container): Promise<string | undefined> {
    const { name } = container;
    const hasExited = (): boolean => container.state === "exited";
    if (!hasExited() && !healthcheckOf(container)) return `container ${name} has no healthcheck configured`;
    await this.client.task.wait(this.engine.until(() => !container.isUp || container.health!.status !== "starting"));
    if (hasExited()) return `container ${name} exited (${container.exitCode})`;
    if (container.status.health !== "healthy") {
      const output = container.health?.probes.at(-1)?.output.trim();
      return `container ${name} is unhealthy${output ? `\nIts health check printed: ${output}` : ""}`;
    }
    this.report(`Container ${name}`, "Healthy");
    return undefined;
  }

  private async awaitSuccess(container: Container): Promise<string | undefined> {
    await this.client.task.wait(this.engine.until(() => container.state === "exited"));
    const { name, exitCode, spec } = container;
    if (exitCode !== 0) return `service "${spec.compose!.service}" didn't complete successfully: exit ${exitCode}`;
    this.report(`Container ${name}`, "Exited");
    return undefined;
  }
}
