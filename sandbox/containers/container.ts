import { RABBITMQ_VERSION } from "../broker";
import type { BrokerEvent } from "../events/broker-events";
import { formatTime } from "../time/format-time";
import type { ContainerSpec, PortMapping } from "./container-spec";

const MAX_LOG_LINES = 1000;
const DATA_FOLDER = /^\/var\/lib\/rabbitmq(\/mnesia)?\/?$/;

export interface LogLine {
  atMs: number;
  level: "info" | "notice" | "warning" | "error";
  text: string;
}

export function formatLogLine({ atMs, level, text }: LogLine): string {
  return `${formatTime("%F %T.%3N", atMs)}000+00:00 [${level}] <0.216.0> ${text}`;
}

export class Container {
  state: "created" | "running" | "exited" = "created";
  changedAtMs: number;
  exitCode = 0;
  management: boolean;
  /** With a real port in place of each 0. */
  ports: PortMapping[] = [];
  readonly log: LogLine[] = [];
  /** They are given null when the container stops. */
  readonly followers = new Set<(line: LogLine | null) => void>();

  constructor(
    readonly id: string,
    readonly spec: ContainerSpec,
    readonly createdAtMs: number,
    /** The image keeps its data in a nameless volume unless it is given one. */
    readonly anonymousVolume = id,
  ) {
    this.changedAtMs = createdAtMs;
    this.management = spec.image.management;
  }

  get name(): string {
    return this.spec.name;
  }

  get shortId(): string {
    return this.id.slice(0, 12);
  }

  get env(): Record<string, string> {
    return { HOSTNAME: this.spec.hostname ?? this.shortId, ...this.spec.image.env, ...this.spec.env };
  }

  /** RabbitMQ keeps its data under this name, so a container with a new host name finds none. */
  get nodeName(): string {
    const name = this.env.RABBITMQ_NODENAME || "rabbit";
    return name.includes("@") ? name : `${name}@${this.env.HOSTNAME!.split(".")[0]}`;
  }

  /** The volume's name, or the folder's path, where its data lies. */
  get storage(): string {
    return this.spec.mounts.find(({ target }) => DATA_FOLDER.test(target))?.source ?? this.anonymousVolume;
  }

  write(atMs: number, level: LogLine["level"], ...texts: string[]): void {
    for (const text of texts) {
      const line = { atMs, level, text };
      if (this.log.push(line) > MAX_LOG_LINES) this.log.shift();
      for (const follower of this.followers) follower(line);
    }
  }

  recordStart(atMs: number): void {
    this.write(
      atMs,
      "info",
      `Starting RabbitMQ ${RABBITMQ_VERSION} (simulated)`,
      `node           : ${this.nodeName}`,
      `data dir       : /var/lib/rabbitmq/mnesia/${this.nodeName}`,
      ...(this.management ? ["Management plugin: HTTP (non-TLS) listener started on port 15672"] : []),
      "started TCP listener on [::]:5672",
      `Server startup complete; ${this.management ? 4 : 2} plugins started.`,
    );
  }

  record(event: BrokerEvent): void {
    const { at } = event;
    switch (event.type) {
      case "broker.started":
        return this.recordStart(at);
      case "broker.stopped":
        return this.write(at, "info", "stopped TCP listener on [::]:5672");
      case "connection.opened":
        return this.write(
          at,
          "info",
          `connection ${event.connection} (${event.label}): user '${event.user}' authenticated and granted access to vhost '${event.vhost}'`,
        );
      case "connection.refused":
        if (event.reason === "login") {
          return this.write(at, "error", `PLAIN login refused: user '${event.user}' - invalid credentials`);
        }
        return this.write(
          at,
          "error",
          `Error on AMQP connection (${event.label}): ${event.error?.text ?? "bad header"}`,
        );
      case "connection.closed": {
        const closing = `closing AMQP connection ${event.connection}`;
        if (event.reason === "lost")
          return this.write(at, "warning", `${closing}: client unexpectedly closed TCP connection`);
        if (event.reason === "heartbeat") return this.write(at, "error", `${closing}: missed heartbeats from client`);
        return this.write(
          at,
          event.error ? "error" : "info",
          event.error ? `${closing}: ${event.error.text}` : closing,
        );
      }
      case "channel.closed":
        if (event.error)
          this.write(
            at,
            "error",
            `Channel error on connection ${event.connection}, channel ${event.channel}: ${event.error.text}`,
          );
    }
  }
}

export function isDataFolder(target: string): boolean {
  return DATA_FOLDER.test(target);
}
