// Every event is plain JSON, so one log crosses a worker boundary, a socket and a file unchanged.

export type Json = null | boolean | number | string | Json[] | JsonTable;
export interface JsonTable {
  [name: string]: Json;
}

/** A line of the learner's own code. `file` is relative to the project folder. */
export interface SourceLocation {
  file: string;
  line: number;
  /** On a write to a socket, the thread that ran the line. Absent for the main thread. */
  thread?: number;
}

export interface MessageProperties {
  contentType?: string;
  contentEncoding?: string;
  headers?: JsonTable;
  deliveryMode?: number;
  priority?: number;
  correlationId?: string;
  replyTo?: string;
  expiration?: string;
  messageId?: string;
  timestamp?: number;
  type?: string;
  userId?: string;
  appId?: string;
}

/** An event carries at most this much of a body. */
export const BODY_PREVIEW_BYTES = 16_384;

export type Signal = `SIG${
  "HUP" | "INT" | "QUIT" | "ABRT" | "KILL" | "USR1" | "SEGV" | "USR2" | "PIPE" | "ALRM" | "TERM" | "CHLD" | "WINCH"}`;
