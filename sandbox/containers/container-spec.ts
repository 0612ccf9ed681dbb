import type { Healthcheck, Image } from "./images/image";

export interface PortMapping {
  address: string;
  /** The first of the computer's ports that may serve. 0 takes any free one. */
  host: number;
  /** The last of them. */
  lastHost: number;
  container: number;
}

export interface Mount {
  /** `text` is a file that the compose file itself holds. */
  type: "bind" | "volume" | "tmpfs" | "text";
  /** An absolute path, a volume's name, or the text. Absent for an anonymous volume. */
  source?: string;
  target: string;
  readOnly?: boolean;
  /** A missing path is an error, and not a new folder. */
  mustExist?: boolean;
}

/** A container's place on one network. */
export interface Endpoint {
  network: string;
  aliases: string[];
  address?: string;
}

export interface RestartPolicy {
  when: "no" | "always" | "on-failure" | "unless-stopped";
  /** For `on-failure`. */
  mostRestarts?: number;
}

/** What `docker run` or a compose file asks for. What it leaves out comes from the image. */
export interface ContainerSpec {
  name: string;
  image: Image;
  entrypoint?: string[];
  command?: string[];
  env: Record<string, string>;
  workdir?: string;
  hostname?: string;
  ports: PortMapping[];
  mounts: Mount[];
  /** `host`, or `container:NAME` for the ports and address of another container. */
  sharesNetwork?: string;
  endpoints: Endpoint[];
  /** By host name: an address, `host-gateway`, or `container:NAME`. */
  extraHosts?: Record<string, string>;
  healthcheck?: Partial<Healthcheck>;
  restart?: RestartPolicy;
  stopSignal?: string;
  stopGraceMs?: number;
  /** A small first process passes signals on to the command. */
  init?: boolean;
  tty?: boolean;
  openStdin?: boolean;
  removeWhenStopped?: boolean;
  labels?: Record<string, string>;
  /** A container of `docker compose run` has no number. */
  compose?: { project: string; service: string; number?: number };
  /** The lesson's own RabbitMQ. */
  builtIn?: boolean;
}
