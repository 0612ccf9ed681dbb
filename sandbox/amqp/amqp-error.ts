import { encodeString } from "./strings";

const REPLY_CODES = {
  NO_ROUTE: 312,
  CONNECTION_FORCED: 320,
  ACCESS_REFUSED: 403,
  NOT_FOUND: 404,
  RESOURCE_LOCKED: 405,
  PRECONDITION_FAILED: 406,
  FRAME_ERROR: 501,
  SYNTAX_ERROR: 502,
  COMMAND_INVALID: 503,
  CHANNEL_ERROR: 504,
  UNEXPECTED_FRAME: 505,
  RESOURCE_ERROR: 506,
  NOT_ALLOWED: 530,
  NOT_IMPLEMENTED: 540,
  INTERNAL_ERROR: 541,
} as const;

export type ReplyName = keyof typeof REPLY_CODES;

const MAX_REPLY_BYTES = 255;

/** A refusal that a peer is told about, in a `channel.close` or a `connection.close`. */
export class AmqpError extends Error {
  override readonly name = "AmqpError";
  readonly code: number;

  constructor(
    reply: ReplyName,
    readonly reason: string,
  ) {
    super(reason ? `${reply} - ${reason}` : reply);
    this.code = REPLY_CODES[reply];
  }

  /** Codes in the 400s close only the channel. */
  get closesConnection(): boolean {
    return this.code < 400 || this.code >= 500;
  }

  /** The message, shortened to what the wire allows. */
  get replyText(): string {
    if (encodeString(this.message).length <= MAX_REPLY_BYTES) return this.message;
    const kept = Array.from(this.message.slice(0, MAX_REPLY_BYTES));
    while (encodeString(`${kept.join("")}...`).length > MAX_REPLY_BYTES) kept.pop();
    return `${kept.join("")}...`;
  }
}

/** Bytes that do not hold what their place in the protocol requires. */
export class MalformedBytes extends Error {
  override readonly name = "MalformedBytes";
}

export class NestedTooDeep extends MalformedBytes {}
