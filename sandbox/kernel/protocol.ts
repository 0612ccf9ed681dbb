// How the machine and a process talk.
//
// They take turns. `launch` or `wake` gives the process the turn, with all that has happened since its last one. It
// runs until it would block, and then answers `wait` or `exit` with the effects of its turn. Nothing reaches a process
// during its turn, so on the virtual clock a run is the same every time. A process keeps its own copy of the files,
// because Node's `fs` and Python's `open` cannot wait for an answer.

import type { ProgramError } from "../events/log-event";
import type { SourceLocation } from "../events/values";
import type { Package } from "../packages/package";

export const PROJECT_DIR = "/home/student/lab";

/** Paths are absolute. `remove` takes a folder with all that it holds; `write` makes missing folders. */
export type FileChange =
  { op: "write" | "append"; path: string; data: Uint8Array } | { op: "mkdir" | "remove"; path: string };

export type SocketErrorCode =
  "ECONNREFUSED" | "ECONNRESET" | "ENOTFOUND" | "ENETUNREACH" | "EHOSTUNREACH" | "ETIMEDOUT" | "EADDRINUSE";

/** A process numbers the sockets that it opens from 1 up. The machine numbers accepted ones from -1 down. */
export type Input =
  | { type: "stdin"; data: Uint8Array }
  | { type: "stdin-end" }
  /** The first process of a container gets only the signals for which it has a handler. */
  | { type: "signal"; signal: "SIGINT" | "SIGTERM"; ifHandled?: boolean }
  | { type: "file"; change: FileChange }
  | { type: "resolved"; socket: number; addresses: string[] }
  | { type: "connected"; socket: number; localPort: number; localAddress: string; remoteAddress: string }
  | { type: "listening"; socket: number; port: number }
  | { type: "accepted"; listener: number; socket: number; remotePort: number; remoteAddress: string }
  | { type: "data"; socket: number; data: Uint8Array }
  /** The peer has closed; nothing more will arrive. */
  | { type: "end"; socket: number }
  | { type: "socket-error"; socket: number; code: SocketErrorCode; address?: string };

export type Effect =
  | { type: "output"; stream: "stdout" | "stderr"; data: Uint8Array }
  /** Standard input is sent from now on. Until then, what is typed stays with the terminal. */
  | { type: "read-stdin" }
  | { type: "file"; change: FileChange }
  /** Answered by `resolved` or `ENOTFOUND`. The port only says what the name was wanted for. */
  | { type: "resolve"; socket: number; host: string; port: number; source?: SourceLocation }
  | { type: "connect"; socket: number; host: string; port: number; source?: SourceLocation }
  /** Port 0 takes any free one. */
  | { type: "listen"; socket: number; port: number; host?: string }
  | { type: "send"; socket: number; data: Uint8Array; source?: SourceLocation }
  /** Sends no more, but still receives. */
  | { type: "shutdown"; socket: number }
  | { type: "close"; socket: number }
  /** The program spun on the virtual clock until `now`. Later effects happen then. */
  | { type: "clock"; now: number }
  | { type: "unsupported"; feature: string; source?: SourceLocation }
  | { type: "unsent"; method: string; source?: SourceLocation };

export interface Launch {
  type: "launch";
  pid: number;
  /** What follows `python` or `node` on the command line. */
  args: string[];
  env: Record<string, string>;
  cwd: string;
  files: FileChange[];
  /** Those of its runtime that its host has. Where a name comes twice, programs get the first. */
  packages: Package[];
  tty: { stdin: boolean; stdout: boolean; stderr: boolean };
  now: number;
  virtualTime: boolean;
  /** For every source of chance in the process. */
  seed: number;
}

export type ToProcess =
  | Launch
  | { type: "wake"; now: number; inputs: Input[] }
  /** The answer to `need`, in its order. */
  | { type: "bundles"; bundles: Uint8Array[] }
  /** Sent only to a waiting process: drop the program without running any more of it. */
  | { type: "kill" };

export type FromProcess =
  /** Effects so far; the turn goes on. */
  | { type: "effects"; effects: Effect[] }
  /** Send me these bundles, by their paths among the site's assets; the turn goes on. */
  | { type: "need"; bundles: string[] }
  /** Wake me for any input, or at `until`. */
  | { type: "wait"; effects: Effect[]; until: number | null }
  | { type: "exit"; effects: Effect[]; code: number; error?: ProgramError };

/** Between programs. A worker that can run no more of them says `spent`, and is replaced. */
export type FromWorker = FromProcess | { type: "ready" } | { type: "spent"; reason?: string };
