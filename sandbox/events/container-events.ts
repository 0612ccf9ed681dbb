import type { EventsOf } from "./broker-events";

/** The container in which something happened. `service` is its name in the compose file, if it has one. */
export interface Placement {
  container: string;
  service?: string;
}

/** Why a connection failed, where containers have to do with it. The placement is that of the likely target. */
export interface Refusal extends Placement {
  cause:
    /** A container dialled `localhost`, and the port is open in another one. */
    | "localhost"
    /** The target runs, and is not yet ready for connections. */
    | "booting"
    | "not-running"
    /** The learner's computer dialled a port that the target does not publish, or dialled it by its name. */
    | "unpublished"
    | "name-outside"
    /** A container dialled the port that the target publishes, and not the one on which it listens. */
    | "published-port"
    /** The target listens on its own loopback interface only. */
    | "loopback-only"
    | "other-network";
}

export type ContainerState = "created" | "running" | "paused" | "restarting" | "exited";
export type Health = "starting" | "healthy" | "unhealthy";

export interface ContainerStatus extends Placement {
  image: string;
  state: ContainerState;
  /** Absent without a health check. */
  health?: Health;
  /** It runs, and its server does not accept connections yet. */
  booting: boolean;
  /** By its restart policy. */
  restarts: number;
  exitCode: number;
  /** Each as `8080:80`, the computer's port first. */
  ports: string[];
  /** The RabbitMQ that a machine starts with, which the learner did not ask for. */
  builtIn: boolean;
  /** The default user that a blank RabbitMQ did not make, because it had definitions to load. */
  defaultUserSkipped?: string;
}

export type ContainerEvent = EventsOf<{
  "container.changed": ContainerStatus;
  "container.removed": Placement;
  /** Programs also use the broker in this container, which is apart from the one that the log follows. */
  "container.otherBroker": Placement;
  /** A proxy closed a program's connection, which had been silent for so long. */
  "proxy.timedOut": Placement & { pid?: number; idleMs: number };
  /** A command or a container needed something that Docker has and the simulation lacks, such as "the image redis". */
  "container.unsupported": Partial<Placement> & { feature: string };
  /** A container started from an image that was built before these project files last changed. */
  "image.stale": Placement & { image: string; files: string[] };
}>;
