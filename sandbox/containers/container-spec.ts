import { RABBITMQ_VERSION } from "../broker";
import { ToolError } from "../shell/tool-error";

export const AMQP_PORT = 5672;
export const MANAGEMENT_PORT = 15672;

/** The RabbitMQ image, or one built from it. */
export interface Image {
  name: string;
  management: boolean;
  env: Record<string, string>;
}

export interface PortMapping {
  address: string;
  /** 0 takes any free port. */
  host: number;
  container: number;
}

export interface Mount {
  /** A volume's name, or the absolute path of a folder. Absent for an anonymous volume. */
  source?: string;
  target: string;
}

/** What `docker run` or a compose file asks for. */
export interface ContainerSpec {
  name: string;
  image: Image;
  env: Record<string, string>;
  ports: PortMapping[];
  mounts: Mount[];
  hostname?: string;
  removeWhenStopped?: boolean;
  healthcheck?: boolean;
  compose?: { project: string; service: string };
}

export const ONLY_RABBITMQ = "Docker is simulated here, and has only the rabbitmq image";

/** Undefined for any other image. */
export function rabbitImage(name: string): Image | undefined {
  const match = /^(?:docker\.io\/)?(?:library\/)?rabbitmq(?::([^@]*))?(?:@sha256:\w+)?$/.exec(name);
  if (!match) return undefined;
  const tag = match[1] ?? "latest";
  if (!/^(latest|alpine|management(-alpine)?|\d+(\.\d+){0,2}(-management)?(-alpine)?)$/.test(tag)) {
    throw new ToolError(
      `Error response from daemon: manifest for ${name} not found: manifest unknown\n` +
        `The usual tag is rabbitmq:${RABBITMQ_VERSION.split(".")[0]}-management.`,
    );
  }
  return { name, management: tag.includes("management"), env: {} };
}

/** On the host's network, each port is published as itself. */
export function hostNetworkPorts(): PortMapping[] {
  return [AMQP_PORT, MANAGEMENT_PORT].map((port) => ({ address: "0.0.0.0", host: port, container: port }));
}

/** `5672`, `5673:5672`, `127.0.0.1:5672:5672/tcp` or `5671-5672:5671-5672`. Undefined if it is none of these. */
export function parsePorts(text: string): PortMapping[] | undefined {
  const match = /^(?:(?:([\d.]+|\[[\da-f:]+\]):)?(?:(\d+)(?:-(\d+))?)?:)?(\d+)(?:-(\d+))?(?:\/(tcp|udp))?$/i.exec(text);
  if (!match) return undefined;
  const [, address = "0.0.0.0", host = "0", lastHost = host, container = "", lastContainer = container, protocol] =
    match;
  const length = Number(lastContainer) - Number(container) + 1;
  const inRange = Number(container) > 0 && Number(lastContainer) <= 65_535 && Number(lastHost) <= 65_535;
  if (!inRange || length < 1 || (Number(host) && Number(lastHost) - Number(host) + 1 !== length)) return undefined;
  return Array.from({ length: protocol?.toLowerCase() === "udp" ? 0 : length }, (_, index) => ({
    address,
    host: Number(host) && Number(host) + index,
    container: Number(container) + index,
  }));
}

/** `data:/var/lib/rabbitmq`, `./data:/var/lib/rabbitmq:rw` or a bare target. `locate` makes a path absolute. */
export function parseMount(text: string, locate: (path: string) => string, volumeName = (name: string) => name): Mount {
  const [source = "", target] = text.replace(/^[A-Za-z]:(?=[\\/].*:)/, "").split(":");
  if (target === undefined) return { target: source };
  return { source: /^[.~/\\]/.test(source) ? locate(source) : volumeName(source), target };
}
