import type { Signal } from "../events/values";

/** Linux's numbers. The machine has no signal that stops a process and lets it go on. */
export const SIGNALS = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGABRT: 6,
  SIGKILL: 9,
  SIGUSR1: 10,
  SIGSEGV: 11,
  SIGUSR2: 12,
  SIGPIPE: 13,
  SIGALRM: 14,
  SIGTERM: 15,
  SIGCHLD: 17,
  SIGWINCH: 28,
} as const satisfies Record<Signal, number>;

export const SIGNAL_NAMES = Object.keys(SIGNALS) as Signal[];

/** Whether the signal ends a process that has no handler for it. */
export function isFatal(signal: Signal): boolean {
  return signal !== "SIGCHLD" && signal !== "SIGWINCH";
}
