import { resolve } from "pathe";
import { asText } from "../bytes/text";
import type { Container } from "../containers/container";
import type { ContainerState, Health } from "../events/container-events";
import type { Link } from "../kernel/wire";
import type { Language } from "../languages/languages";
import { toMilliseconds, type Duration } from "./duration";
import { PATIENCE } from "./expectations";
import { CheckFailure } from "./failure";
import { runQuery, type SqlRow, type SqlValue } from "./lab-sql";
import { RunningProgram } from "./running-program";
import type { Scene } from "./scene";

/** Longer than any grace period that a lesson would ask for. */
const STOP_PATIENCE_MS = 600_000;

/** A container, which serves wherever a program does: its lines are its log, and its messages are those of all its runs. */
export class LabContainer extends RunningProgram {
  /** @internal */
  constructor(
    private readonly stage: Scene,
    private readonly language: Language,
    private readonly container: Container,
  ) {
    super(stage, container.name, (stdio) => {
      container.attached.add(stdio);
      return {
        done: new Promise(() => {}),
        signal: (signal) => (signal === "SIGKILL" ? void container.kill() : container.signal(signal)),
      };
    });
    // Its restart policy may be the student's very answer to a crash.
    this.mayFail = true;
  }

  /** Null until it has ended for good, or until it is started again. */
  override get exitCode(): number | null {
    return this.state === "exited" ? this.container.exitCode : null;
  }

  get state(): ContainerState {
    return this.container.state;
  }

  /** Undefined without a health check, and while it does not run. */
  get health(): Health | undefined {
    return this.container.status.health;
  }

  /** How often its restart policy has brought it back. */
  get restarts(): number {
    return this.container.restarts;
  }

  /** As `docker stop`: its stop signal, and SIGKILL after the grace period. */
  async stop(): Promise<void> {
    await this.complete(this.container.stop());
  }

  /** Ends its program at once, as running out of memory does. Unlike after `kill`, its restart policy applies. */
  async crash(): Promise<void> {
    const { container } = this;
    const { exits, isUp } = container;
    container.signal("SIGKILL");
    await this.complete(container.engine.until(() => !isUp || container.exits > exits));
  }

  /** A RabbitMQ container is left booting. */
  async start(): Promise<void> {
    try {
      this.container.engine.start({ warn() {} }, this.container);
    } catch (error) {
      throw new CheckFailure({
        happened: `${this.name} could not be started: ${(error as Error).message}`,
        expected: "it to start.",
      });
    }
    await this.stage.settle();
  }

  async restart(): Promise<void> {
    await this.complete(this.container.restart());
  }

  async pause(): Promise<void> {
    this.container.setPaused(true);
    await this.stage.settle();
  }

  async unpause(): Promise<void> {
    this.container.setPaused(false);
    await this.stage.settle();
  }

  /** Resets its connections with another container, or with everybody, and lets no new one through. */
  cut(other?: LabContainer): Promise<void> {
    return this.setLink(other, { state: "cut" });
  }

  /** Drops its packets in silence, so that only heartbeats and time-outs tell. */
  freeze(other?: LabContainer): Promise<void> {
    return this.setLink(other, { state: "frozen" });
  }

  /** Delays each direction. */
  slow(latency: Duration, other?: LabContainer): Promise<void> {
    return this.setLink(other, { latencyMs: toMilliseconds(latency) });
  }

  /** Undoes `cut`, `freeze` and `slow`. */
  mend(other?: LabContainer): Promise<void> {
    return this.setLink(other, {});
  }

  /** Runs a shell line inside it. The exit code is the check's to judge. */
  async shell(line: string): Promise<RunningProgram> {
    if (this.state !== "running") {
      throw new CheckFailure({
        happened: `${this.name} is ${this.state}.`,
        expected: "it to be running.",
        hint: "Look at: docker compose logs",
      });
    }
    const program = new RunningProgram(this.stage, line, (stdio) => this.container.exec(["sh", "-c", line], stdio));
    await this.stage.runUntil(() => !program.running, toMilliseconds(PATIENCE));
    return program;
  }

  /** A text file of its own or of its volumes. A relative path starts at its working directory. */
  readFile(path: string): string | undefined {
    const bytes = this.container.guest.host.files.read(resolve(this.container.workdir, path));
    return bytes && asText(bytes);
  }

  /** As `lab.sql`, for a file inside it. */
  sql(path: string, sql: string, ...parameters: SqlValue[]): Promise<SqlRow[]> {
    const { guest, workdir } = this.container;
    const name = `${path} in ${this.name}`;
    return runQuery(this.stage, this.language, {
      files: guest.host.files,
      path: resolve(workdir, path),
      name,
      sql,
      parameters,
    });
  }

  private async setLink(other: LabContainer | undefined, link: Partial<Link>): Promise<void> {
    this.stage.machine.network.setLink(this.container.network.stack, other?.container.network.stack, link);
    await this.stage.settle();
  }

  private async complete(work: Promise<void>): Promise<void> {
    let isDone = false;
    void work.then(() => (isDone = true));
    await this.stage.runUntil(() => isDone, STOP_PATIENCE_MS);
    await this.stage.settle();
  }
}
