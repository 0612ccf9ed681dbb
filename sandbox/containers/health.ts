import type { Health } from "../events/container-events";
import { NO_INPUT, TextCapture } from "../kernel/streams";
import type { Timer } from "../time/clock";
import type { Container } from "./container";
import type { Healthcheck } from "./images/image";

const DEFAULTS = { intervalMs: 30_000, timeoutMs: 30_000, startPeriodMs: 0, startIntervalMs: 5000, retries: 3 };
const KEPT_PROBES = 5;
const KEPT_OUTPUT = 4096;
/** A probe here takes no time, so that only this keeps `interval: 1ms` from holding the machine. */
const SHORTEST_INTERVAL_MS = 100;

export interface Probe {
  startMs: number;
  endMs: number;
  exitCode: number;
  output: string;
}

/** Each setting comes from the container, else from its image, else from Docker. Undefined if there is no check. */
export function healthcheckOf({ spec }: Container): Healthcheck | undefined {
  const isSet = ([, value]: [string, unknown]): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const given = [spec.image.config.healthcheck, spec.healthcheck].flatMap((one) =>
    Object.entries(one ?? {}).filter(isSet),
  );
  const check = { ...DEFAULTS, test: ["NONE"], ...Object.fromEntries(given) };
  return check.test[0] === "NONE" ? undefined : check;
}

/** Runs a container's health check for one of its runs, by Docker's rules. */
export class HealthMonitor {
  status: Health = "starting";
  failingStreak = 0;
  readonly probes: Probe[] = [];
  private timer: Timer | undefined;
  private stopped = false;
  private readonly startedAtMs: number;

  constructor(
    private readonly container: Container,
    private readonly check: Healthcheck,
  ) {
    this.startedAtMs = container.clock.now();
    this.schedule();
  }

  stop(): void {
    this.stopped = true;
    this.timer?.cancel();
  }

  private get isInStartPeriod(): boolean {
    return this.status === "starting" && this.container.clock.now() - this.startedAtMs < this.check.startPeriodMs;
  }

  private schedule(): void {
    const delayMs = this.isInStartPeriod ? this.check.startIntervalMs : this.check.intervalMs;
    this.timer = this.container.clock.setTimer(Math.max(delayMs, SHORTEST_INTERVAL_MS), () => {
      if (this.container.state === "paused") this.schedule();
      else void this.probe();
    });
  }

  private async probe(): Promise<void> {
    const { container, check } = this;
    const [kind, ...words] = check.test;
    const [startMs, isForgiven] = [container.clock.now(), this.isInStartPeriod];
    const output = new TextCapture();
    const command = kind === "CMD" ? words : [...container.spec.image.config.shell, ...words];
    const job = container.exec(command, { stdin: NO_INPUT, stdout: output, stderr: output });
    let timedOut = false;
    this.timer = container.clock.setTimer(check.timeoutMs, () => {
      timedOut = true;
      job.signal("SIGKILL");
    });
    const status = await job.done;
    this.timer.cancel();
    if (this.stopped) return;

    const text = timedOut
      ? `Health check exceeded timeout (${check.timeoutMs / 1000}s)`
      : output.text.slice(0, KEPT_OUTPUT);
    const probe = { startMs, endMs: container.clock.now(), exitCode: timedOut ? -1 : status, output: text };
    if (this.probes.push(probe) > KEPT_PROBES) this.probes.shift();
    if (probe.exitCode === 0) [this.status, this.failingStreak] = ["healthy", 0];
    else if (!isForgiven && ++this.failingStreak >= check.retries) this.status = "unhealthy";
    this.schedule();
    container.announce();
  }
}
