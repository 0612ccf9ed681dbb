// Which program dialled a port that they all share. Each leads a process group, except on Windows.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** A process may end, or be somebody else's, at any step. */
function quietly<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function onLinux(port: number, leaders: number[]): number | undefined {
  const local = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const sockets = ["tcp", "tcp6"]
    .flatMap((table) => quietly(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n")) ?? [])
    .map((row) => row.trim().split(/\s+/))
    .filter((columns) => columns[1]?.endsWith(local))
    .map((columns) => `socket:[${columns[9]}]`);
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const group = Number(quietly(() => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ")[2]));
    if (!leaders.includes(group)) continue;
    const links = quietly(() => readdirSync(`/proc/${pid}/fd`))?.map((fd) =>
      quietly(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    );
    if (links?.some((link) => link && sockets.includes(link))) return group;
  }
  return undefined;
}

function elsewhere(port: number, leaders: number[]): number | undefined {
  const [command, args, pattern] =
    process.platform === "win32"
      ? ["netstat", ["-ano"], new RegExp(`^\\s*TCP\\s+\\S+:${port}\\s.*\\s(\\d+)\\s*$`, "gm")]
      : ["lsof", ["-nP", `-iTCP:${port}`, "-Fg"], /^g(\d+)$/gm];
  const listing = quietly(() => execFileSync(command, args, { encoding: "utf8" })) ?? "";
  const owners = [...listing.matchAll(pattern)].map((match) => Number(match[1]));
  // A launcher may stand between us and the program, and the newest program is the likeliest to dial.
  return owners.find((owner) => leaders.includes(owner)) ?? leaders.at(-1);
}

/** The one of `leaders` whose connection comes from this port, if any. */
export function ownerOf(port: number, leaders: number[]): number | undefined {
  return process.platform === "linux" ? onLinux(port, leaders) : elsewhere(port, leaders);
}
