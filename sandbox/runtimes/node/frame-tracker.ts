// amqplib puts each channel's frames into a PassThrough, and moves them to the socket in a later immediate, when the
// learner's line is no longer on the stack. So the line is noted on the way in, and looked up on the way out.

import type { SourceLocation } from "../../events/values";
import type { Effect } from "../../kernel/protocol";
import type { Program } from "./program";
import { callingLine, PACKAGES_DIR } from "./stack";

/**
 * A stack costs more than a message does, so a program has an allowance of them, which time refills. Without any, a
 * frame takes the line of the last one with its method.
 */
const STACK_ALLOWANCE = 200;
const REFILL_MS_PER_STACK = 5;
const METHOD_FRAME = 1;
const METHOD_ID_OFFSET = 7;
const CONNECTION_CLOSE = (10 << 16) | 50;

interface AmqplibDefinitions {
  info(methodId: number): { name: string };
}

export class FrameTracker {
  private readonly buffered = new Map<Buffer, SourceLocation | undefined>();
  private readonly lastLines = new Map<number | undefined, SourceLocation | undefined>();
  private readonly closed = new WeakSet<object>();
  private lastLine: SourceLocation | undefined;
  private stacksLeft = 0;
  private refilledAtMs = -Infinity;

  constructor(private readonly program: Program) {}

  noteBuffered(frame: Buffer): void {
    // Content follows its method at once.
    if (methodOf(frame) !== undefined) this.lastLine = this.lineFor(frame);
    this.buffered.set(frame, this.lastLine);
  }

  /** The learner's line behind bytes that are being written to a socket. */
  takeSource(socket: object, chunk: Buffer): SourceLocation | undefined {
    const source = this.buffered.get(chunk);
    // Closing the connection can overtake a channel's frames, and a broker ignores what follows: it counts as unsent.
    if (this.closed.has(socket)) return source;
    if (methodOf(chunk) === CONNECTION_CLOSE) this.closed.add(socket);
    return this.buffered.delete(chunk) ? source : this.lineFor(chunk);
  }

  /** One effect for each method and line whose frames never reached the socket. */
  unsent(): Effect[] {
    const effects = new Map<string, Effect>();
    for (const [frame, source] of this.buffered) {
      const id = methodOf(frame);
      const key = `${id} ${source?.file}:${source?.line}`;
      if (id !== undefined && !effects.has(key)) effects.set(key, { type: "unsent", method: this.nameOf(id), source });
    }
    return [...effects.values()];
  }

  private lineFor(frame: Buffer): SourceLocation | undefined {
    const now = this.program.loop.lastReading;
    this.stacksLeft = Math.min(STACK_ALLOWANCE, this.stacksLeft + (now - this.refilledAtMs) / REFILL_MS_PER_STACK);
    this.refilledAtMs = now;
    const method = methodOf(frame);
    if (this.stacksLeft >= 1 || !this.lastLines.has(method)) {
      this.stacksLeft--;
      this.lastLines.set(method, callingLine());
    }
    return this.lastLines.get(method);
  }

  /** Such as `basic.publish`, from amqplib's `BasicPublish`. */
  private nameOf(methodId: number): string {
    const require = this.program.modules.requireFrom(`${PACKAGES_DIR}/amqplib/lib/connection.js`);
    const { name } = (require("./defs") as AmqplibDefinitions).info(methodId);
    const [className, ...words] = name.split(/(?=[A-Z])/);
    return `${className}.${words.join("-")}`.toLowerCase();
  }
}

function methodOf(frame: Buffer): number | undefined {
  const isMethod = frame[0] === METHOD_FRAME && frame.length > METHOD_ID_OFFSET + 4;
  return isMethod ? frame.readUInt32BE(METHOD_ID_OFFSET) : undefined;
}
