// What the command line and the agent say to each other, besides what the machine does.

import type { FromAgent, ToAgent } from "../../sandbox/kernel/native-protocol";

/** By path, in base 64. */
export type Packed = Record<string, string>;

export type Order =
  | ToAgent
  /** The first. The agent lays the files out in `root`, listens on `ports`, and answers `ready` or `failed`. */
  | { type: "set-up"; root: string; files: Packed; built: Packed; ports: number[] }
  | { type: "collect" };

export type Report =
  FromAgent | { type: "ready" } | { type: "failed"; code: string } | { type: "built"; files: Packed };

export const AMQP_PORT = 5672;
export const MANAGEMENT_PORT = 15_672;
/** Within the agent's root. The project lies one folder down, since it may have neighbours such as `../lib`. */
export const PROJECT_FOLDER = "project/lab";
export const BUILT_FOLDER = "built";
