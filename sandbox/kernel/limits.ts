const MEBIBYTE = 1024 * 1024;

/** What a learner's programs may use. docs/machine.md lists these. */
export const LIMITS = {
  processes: 12,
  socketsPerProcess: 600,
  files: 2000,
  fileBytes: 32 * MEBIBYTE,
  outputBytesPerMinute: 16 * MEBIBYTE,
  /** Sent by one program and not yet read by its peer. */
  socketBacklogBytes: 128 * MEBIBYTE,
  /** Past this the broker blocks publishers. A browser tab has less room than a server. */
  brokerMemoryBytes: 256 * MEBIBYTE,
  pythonMemoryBytes: 512 * MEBIBYTE,
  /** Computing without ever waiting. */
  liveBusySeconds: 60,
  virtualBusySeconds: 3,
  /** For one program on the virtual clock, where every event is kept. A live broker blocks publishers instead. */
  virtualMessages: 250_000,
  virtualSentBytes: 512 * MEBIBYTE,
} as const;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MEBIBYTE)} MiB`;
}
