import type { Container } from "../../containers/container";
import type { LogLine } from "../../containers/container-log";
import { parseDuration } from "../../containers/syntax";
import { writeText } from "../../kernel/streams";
import { Channel } from "../../shell/channel";
import { ToolError } from "../../shell/tool-error";
import { formatTime } from "../../time/format-time";
import type { Call } from "../call";
import type { Options } from "../options";

export const LOG_OPTIONS = "f,follow n,tail= t,timestamps since=";
/** Cyan, yellow, green, magenta and blue, as Compose has them. */
const COLOURS = [36, 33, 32, 35, 34];

export interface LogStyle {
  /** As Compose prints: each line starts with its container, and both its streams go to standard output. */
  compose?: { prefix: boolean; colour: boolean };
  timestamps?: boolean;
}

/** `worker-1` for `shop-worker-1`. */
export function labelOf({ name, spec: { compose } }: Container): string {
  return name.startsWith(`${compose?.project}-${compose?.service}-`) ? name.slice(compose!.project.length + 1) : name;
}

export function isActive({ isUp, state }: Container): boolean {
  return isUp || state === "restarting";
}

/** Prints the logs of several containers as one. */
export class LogPrinter {
  private readonly width: number;

  constructor(
    private readonly call: Call,
    private readonly containers: Container[],
    private readonly style: LogStyle,
  ) {
    this.width = Math.max(0, ...containers.map((container) => labelOf(container).length));
  }

  /** What `--tail` and `--since` leave of the past. */
  printPast(options: Options): void {
    const tail = options.value("n") === "all" ? undefined : options.number("n");
    const since = options.value("since");
    const agoMs = since === undefined ? Infinity : parseDuration(since);
    if (agoMs === undefined)
      throw new ToolError(`${this.call.name}: the simulated --since takes a duration, such as 10s`);
    const fromMs = this.call.machine.clock.now() - agoMs;
    const all = this.containers.flatMap((container) =>
      container.log.lines(container.log.count - (tail ?? Infinity)).map((line) => ({ container, line })),
    );
    for (const { container, line } of all.toSorted((a, b) => a.line.atMs - b.line.atMs)) {
      if (line.atMs >= fromMs) this.print(container, line);
    }
  }

  /** Prints what comes from now on, until `isOver`. That is asked after each change to a container. */
  async follow(isOver: () => boolean, onExit?: (container: Container) => void): Promise<void> {
    const { call, containers } = this;
    const news = new Channel<(() => void) | "over">();
    const stops = containers.flatMap((container) => {
      const follower = (line: LogLine): void => news.push(() => this.print(container, line));
      container.log.followers.add(follower);
      let { exits } = container;
      const unsubscribe = call.machine.docker.subscribe(() => {
        if (container.exits > exits) this.announceExit(container, news, onExit);
        ({ exits } = container);
      });
      return [unsubscribe, () => container.log.followers.delete(follower)];
    });
    const check = (): void => (isOver() ? news.push("over") : undefined);
    stops.push(call.machine.docker.subscribe(check));
    this.check = check;
    check();
    try {
      for (let item = await call.task.wait(news.next()); item !== "over"; item = await call.task.wait(news.next()))
        item();
    } finally {
      for (const stop of stops) stop();
    }
  }

  /** Asks `isOver` again. */
  check: () => void = () => {};

  private announceExit(
    container: Container,
    news: Channel<(() => void) | "over">,
    onExit?: (one: Container) => void,
  ): void {
    if (!onExit) return;
    const restarting = container.state === "restarting" ? " (restarting)" : "";
    const text = `${labelOf(container)} exited with code ${container.exitCode}${restarting}\n`;
    news.push(() => this.call.print(text));
    onExit(container);
  }

  private print(container: Container, { atMs, stream, text }: LogLine): void {
    const { call, style } = this;
    const time = style.timestamps ? `${formatTime("%FT%T.%3N", atMs)}000000Z ` : "";
    const line = `${style.compose?.prefix ? this.prefixOf(container) : ""}${time}${text}\n`;
    if (stream === "stdout" || (stream === "stderr" && style.compose)) call.print(line);
    else writeText(call.stdio.stderr, line);
  }

  private prefixOf(container: Container): string {
    const prefix = `${labelOf(container).padEnd(this.width)}  | `;
    const colour = COLOURS[this.containers.indexOf(container) % COLOURS.length];
    return this.style.compose!.colour && this.call.stdio.stdout.tty ? `\x1b[${colour}m${prefix}\x1b[0m` : prefix;
  }
}

export async function showLogs(
  call: Call,
  options: Options,
  containers: Container[],
  compose?: LogStyle["compose"],
): Promise<void> {
  const printer = new LogPrinter(call, containers, { compose, timestamps: options.has("t") });
  printer.printPast(options);
  if (options.has("f")) await printer.follow(() => !containers.some(isActive));
}
