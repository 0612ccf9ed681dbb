import type { SourceLocation } from "../../events/values";
import type { Input } from "../../kernel/protocol";
import { inThisContext } from "./async-context";
import type { Program } from "./program";

export type SocketInput = Extract<Input, { socket: number }>;

/** A producer that never rests hands over this much at a time, so that its consumers work alongside it. */
const BYTES_PER_TURN = 256 * 1024;

/** A program's open sockets. */
export class Sockets {
  private readonly receivers = new Map<number, (input: SocketInput) => void>();
  private lastId = 0;
  private bytesSinceYield = 0;

  constructor(private readonly program: Program) {}

  get wereUsed(): boolean {
    return this.lastId > 0;
  }

  open(receiver: (input: SocketInput) => void, id = ++this.lastId): number {
    this.receivers.set(id, inThisContext(receiver));
    return id;
  }

  close(socket: number): void {
    if (this.receivers.delete(socket)) this.program.emit({ type: "close", socket });
  }

  receive(input: SocketInput): void {
    const receiver = this.receivers.get(input.type === "accepted" ? input.listener : input.socket);
    if (receiver) receiver(input);
    else if (input.type === "accepted") this.program.emit({ type: "close", socket: input.socket });
  }

  send(socket: number, chunk: Uint8Array, source: SourceLocation | undefined): void {
    if (this.program.ended) return;
    this.program.link.send(socket, chunk, source);
    this.bytesSinceYield += chunk.length;
    if (this.bytesSinceYield < BYTES_PER_TURN) return;
    this.bytesSinceYield = 0;
    this.program.loop.yieldSoon();
  }
}
