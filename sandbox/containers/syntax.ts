// The short forms that `docker run`, compose files and Dockerfiles share. Each gives undefined for what it cannot read.

import type { Mount, PortMapping, RestartPolicy } from "./container-spec";

const LAST_PORT = 65_535;
const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PORTS = /^(?:(?:([\d.]+|\[[\da-f:]+\]):)?(?:(\d+)(?:-(\d+))?)?:)?(\d+)(?:-(\d+))?(?:\/(tcp|udp))?$/i;

/** A port as Compose spells it out. */
export interface LongPort {
  host_ip?: string;
  target: number;
  /** A number, or a range from which any may serve. */
  published?: string;
  protocol: string;
}

/** `5672`, `5673:5672`, `127.0.0.1:5672:5672/tcp`, `5671-5672:5671-5672` or `8000-8005:80`. */
export function parsePorts(text: string): LongPort[] | undefined {
  const match = PORTS.exec(text);
  if (!match) return undefined;
  const [, address, host, lastHost = host, first = "", last = first, protocol = "tcp"] = match;
  const length = Number(last) - Number(first) + 1;
  const hostLength = host === undefined ? length : Number(lastHost) - Number(host) + 1;
  const inRange = Number(first) > 0 && Number(last) <= LAST_PORT && Number(lastHost ?? 0) <= LAST_PORT;
  if (!inRange || length < 1 || hostLength < 1 || (length > 1 && hostLength !== length)) return undefined;
  return Array.from({ length }, (_, index) => ({
    ...(address && { host_ip: address.replace(/^\[|\]$/g, "") }),
    target: Number(first) + index,
    ...(host && { published: hostLength > length ? `${host}-${lastHost}` : String(Number(host) + index) }),
    protocol: protocol.toLowerCase(),
  }));
}

/** There is no UDP here, so such a port would lead nowhere. */
export function mappingsOf(ports: LongPort[]): PortMapping[] {
  return ports
    .filter(({ protocol }) => protocol === "tcp")
    .map(({ host_ip: address = "0.0.0.0", published = "0", target }) => {
      const [host = 0, lastHost = host] = published.split("-").map(Number);
      return { address, host, lastHost, container: target };
    });
}

/** `data:/var/lib/rabbitmq`, `./conf:/etc/rabbitmq:ro` or a bare target. A path stays as it was typed. */
export function parseMount(text: string): Mount | undefined {
  const parts = text.replace(/^[A-Za-z]:(?=[\\/].*:)/, "").split(":");
  const [source = "", target, modes = ""] = parts;
  if (parts.length > 3 || !source || target === "") return undefined;
  if (target === undefined) return { type: "volume", target: source };
  const type = /^[.~/\\]/.test(source) ? "bind" : "volume";
  return { type, source, target: target.replace(/(?<=.)\/+$/, ""), readOnly: modes.split(",").includes("ro") };
}

/** In milliseconds, from `10s` or `1m30s`. */
export function parseDuration(text: string): number | undefined {
  const parts = [...text.matchAll(/(\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h)/gy)];
  if (text !== "0" && (!text || parts.map(([part]) => part).join("") !== text)) return undefined;
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0);
}

export function parseRestart(text: string): RestartPolicy | undefined {
  const match = /^(?:(no|always|unless-stopped)|(on-failure)(?::(\d+))?)$/.exec(text);
  if (!match) return undefined;
  return { when: (match[1] ?? match[2]) as RestartPolicy["when"], mostRestarts: Number(match[3]) || undefined };
}

/** Splits a command as Compose does, with no shell. That stops at an operator such as `&&`, and `rest` is what it drops. */
export function splitCommand(text: string): { words: string[]; rest: string } | undefined {
  const word = /\s*((?:"(?:\\[^]|[^"\\])*"|'[^']*'|\\[^]|[^\s"'\\;&|<>])+)/y;
  const words: string[] = [];
  let end = 0;
  for (let match = word.exec(text); match; match = word.exec(text)) {
    end = word.lastIndex;
    if (text[end] === ">" && /^\d+$/.test(match[1]!)) break;
    words.push(
      match[1]!.replace(
        /"((?:\\[^]|[^"\\])*)"|'([^']*)'|\\([^])/g,
        (_, double?: string, single?: string, escaped = "") =>
          double === undefined ? (single ?? (escaped as string)) : double.replace(/\\([^])/g, "$1"),
      ),
    );
  }
  const rest = text.slice(end).trim();
  return /^["'\\]/.test(rest) ? undefined : { words, rest };
}
