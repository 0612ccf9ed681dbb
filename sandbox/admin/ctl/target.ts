import type { Node } from "../../broker";
import { CommandError, EXIT } from "./command";

const hostOf = (name: string): string => name.split("@")[1] ?? "";

/** A name without a host is on this node's own. */
export function fullName(local: Node, name: string): string {
  return name.includes("@") ? name : `${name}@${hostOf(local.name)}`;
}

/** The node that a tool on the host of `local` can talk to, or why there is none. */
export function findNode(local: Node, name: string, cookie: string): { found?: Node; problem?: string } {
  const found = name === local.name ? local : local.surroundings.find(name);
  if (!found?.alive || (found !== local && !local.surroundings.reaches(found))) {
    return {
      problem: `unable to connect to epmd (port 4369) on ${hostOf(name)}: address (cannot connect to host/port)`,
    };
  }
  if (found.paused) return { problem: `unable to connect to epmd (port 4369) on ${hostOf(name)}: timeout (timed out)` };
  if (found.cookie === cookie) return { found };
  const advice = "suggestion: check if the Erlang cookie is identical for all server nodes and CLI tools";
  return { problem: `TCP connection succeeded but Erlang distribution failed \n  * ${advice}` };
}

/** The node that `--node` names. */
export function targetNode(local: Node, options: Map<string, string>): Node {
  const name = fullName(local, options.get("node") ?? local.name);
  const { found, problem } = findNode(local, name, options.get("erlang-cookie") ?? local.cookie);
  if (found) return found;
  const lines = [
    `Error: unable to perform an operation on node '${name}'. Please see diagnostics information and suggestions below.`,
    "Most common reasons for this are:",
    " * Target node is unreachable (e.g. due to hostname resolution, TCP connection or firewall issues)\n" +
      " * CLI tool fails to authenticate with the server (e.g. due to CLI tool's Erlang cookie not matching that of the server)\n" +
      " * Target node is not running",
    "DIAGNOSTICS\n===========",
    `attempted to contact: [${name}]`,
    `${name}:\n  * ${problem}`,
  ];
  throw new CommandError(EXIT.unavailable, lines.join("\n\n"));
}
