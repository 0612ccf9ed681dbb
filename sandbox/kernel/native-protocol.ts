// How the machine talks to the agent that starts real programs for it, one line of JSON for each message. The agent
// shares its isolation with those programs, so nothing that it says is trusted further than they are.

import type { ProgramError } from "../events/log-event";
import type { Signal } from "../events/values";

export interface NativeCommand {
  /** The program's file, as the student knows it. */
  file: string;
  /** In these and in `env`, `{out}` stands for the folder of what was built. */
  command: string[];
  env: Record<string, string>;
}

/** Bytes are in base 64. Paths are within the project. */
export type ToAgent =
  | ({ type: "start"; pid: number; args: string[] } & Omit<NativeCommand, "file">)
  | { type: "signal"; pid: number; signal: Signal }
  | { type: "stdin"; pid: number; data: string | null }
  | { type: "data"; socket: number; data: string }
  | { type: "close"; socket: number; reset: boolean }
  | { type: "file"; path: string; data: string | null };

export type FromAgent =
  | { type: "output"; pid: number; stream: "stdout" | "stderr"; data: string }
  /** All that the program printed and sent has come before this. */
  | { type: "exit"; pid: number; code: number }
  | { type: "connect"; pid: number; socket: number; port: number }
  | { type: "data"; socket: number; data: string }
  | { type: "close"; socket: number }
  | { type: "file"; path: string; data: string | null }
  /** Every program has been ended, for this reason. */
  | { type: "limit"; reason: string };

/** A real computer, with the project's files on it. */
export interface NativeComputer {
  /** Real milliseconds, from any start. */
  now(): number;
  send(message: ToAgent): void;
  /** What has come, as soon as anything has. */
  receive(withinMs: number): Promise<FromAgent[]>;
  /** Hears how many programs have not got as far as connecting. */
  onStarting(count: number): void;
  /** Reads the last words of a program that failed. `lacks` names a library that is not installed. */
  diagnose(output: string): { error?: ProgramError; lacks?: string };
}
