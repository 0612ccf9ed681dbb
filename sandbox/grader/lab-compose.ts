import type { Container } from "../containers/container";
import type { Language } from "../languages/languages";
import { quote } from "../shell/syntax";
import { CheckFailure } from "./failure";
import { LabContainer } from "./lab-container";
import { runLine } from "./lab-shell";
import type { Scene } from "./scene";

export interface UpOptions {
  /** With those that they depend on. Without this, all. */
  services?: string[];
  /** How many containers, by service. */
  scale?: Record<string, number>;
  /** False returns while a broker is still booting. */
  waitForBoot?: boolean;
}

const LINES_OF_A_COMPLAINT = 6;

/** The student's compose project. */
export class LabCompose {
  private readonly known = new WeakMap<Container, LabContainer>();

  /** @internal */
  constructor(
    private readonly scene: Scene,
    language: Language,
  ) {
    const { machine, programOfPid } = scene;
    machine.subscribe((event) => {
      if (event.type !== "container.changed" && event.type !== "process.started") return;
      const container = event.container === undefined ? undefined : machine.docker.find(event.container);
      if (!container?.spec.compose) return;
      if (!this.known.has(container)) this.known.set(container, new LabContainer(scene, language, container));
      if (event.type === "process.started") programOfPid.set(event.pid, this.known.get(container)!);
    });
  }

  /** `docker compose up -d --build`. It fails the check if that fails. */
  async up({ services = [], scale = {}, waitForBoot = true }: UpOptions = {}): Promise<void> {
    const counts = Object.entries(scale).flatMap(([name, count]) => ["--scale", `${name}=${count}`]);
    await this.command(["up", "-d", "--build", ...counts, ...services], waitForBoot);
  }

  /** With `volumes`, its named volumes go too. */
  async down({ volumes = false } = {}): Promise<void> {
    await this.command(["down", ...(volumes ? ["-v"] : [])]);
  }

  async scale(service: string, count: number): Promise<void> {
    await this.command(["scale", `${service}=${count}`]);
  }

  /** Those of one service or of all, in the order in which they were made. */
  containers(service?: string): LabContainer[] {
    const all = [...this.scene.machine.docker.containers];
    return all.flatMap((one) =>
      one.spec.compose?.number && one.spec.compose.service === (service ?? one.spec.compose.service)
        ? this.known.get(one)!
        : [],
    );
  }

  /** The first container of a service. It fails the check if there is none. */
  container(service: string): LabContainer {
    const [first] = this.containers(service);
    if (first) return first;
    throw new CheckFailure({
      happened: `The compose project has no container for a service "${service}".`,
      expected: "a service of just that name.",
      hint: "Look at: docker compose ps -a",
    });
  }

  /** What a service's containers have printed, on either stream, in order of time. */
  logs(service?: string): string[] {
    const lines = this.containers(service).flatMap((one) => one.lines);
    return lines.toSorted((a, b) => a.at - b.at).map(({ text }) => text);
  }

  private async command(args: string[], waitForBoot = true): Promise<void> {
    const line = ["docker", "compose", ...args].map(quote).join(" ");
    const { exitCode, lines } = await runLine(this.scene, line, waitForBoot);
    if (exitCode === 0) return this.scene.settle();
    const problems = lines
      .map(({ text }) => text)
      .filter((text) => !/^( ✔| =>|\[\+\]|WARN|\s*\[simulated\]|Docker is simulated)/.test(text));
    throw new CheckFailure({
      happened:
        exitCode === null
          ? `${line} did not end.`
          : `${line} failed:\n${problems.slice(-LINES_OF_A_COMPLAINT).join("\n")}`,
      expected: "a compose project that works.",
      hint: "Run that command in a terminal, and then: docker compose logs",
    });
  }
}
