const MEBIBYTE = 1024 * 1024;

/** What a learner's programs may use. docs/machine.md lists these. */
export const LIMITS = {
  processes: 40,
  socketsPerProcess: 600,
  /** Pipes and semaphores that processes share. */
  sharedPipes: 10_000,
  /** Room for the largest entry that may be handed in, the starter, and what its programs write. */
  files: 10_000,
  fileBytes: 96 * MEBIBYTE,
  outputBytesPerMinute: 16 * MEBIBYTE,
  /** Sent by one program and not yet read by its peer. */
  socketBacklogBytes: 128 * MEBIBYTE,
  /** Past this the broker blocks publishers. A browser tab has less room than a server. */
  brokerMemoryBytes: 256 * MEBIBYTE,
  pythonMemoryBytes: 512 * MEBIBYTE,
  nodeBufferBytes: 512 * MEBIBYTE,
  /** All running programs together, where that can be seen. */
  sandboxMemoryBytes: 1536 * MEBIBYTE,
  /** Computing without ever waiting. */
  liveBusySeconds: 60,
  virtualBusySeconds: 3,
  /** Computing in all of a program's turns together. */
  virtualTotalSeconds: 15,
  /** How often a program may wake, beyond what its messages and the passing time account for. */
  virtualSpareTurns: 10_000,
  /** For one program on the virtual clock, where every event is kept. A live broker blocks publishers instead. */
  virtualMessages: 250_000,
  virtualSentBytes: 512 * MEBIBYTE,
} as const;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MEBIBYTE)} MiB`;
}
