import { ByteWriter } from "../../amqp/byte-writer";
import { writeContentFrames, writeHeartbeatFrame, writeMethodFrame } from "../../amqp/frames";
import type { Method } from "../../amqp/methods";
import type { Context } from "../context";
import type { Transport } from "../transport";

// A long burst goes out in parts of this size, so that the transport can ask for a pause.
const BATCH_BYTES = 256 * 1024;
// From this size, passing a body on as it is beats copying it into the batch.
const SHARE_FROM_BYTES = 16 * 1024;

/** One connection's output, gathered into one write per round. */
export class Outbox {
  /** The transport has asked for a pause, so deliveries wait in their queues. */
  congested = false;
  /** Replies still go out during a pause. This is how much. */
  unreadBytes = 0;
  bytesOut = 0;
  frameMax = 0;
  private readonly writer = new ByteWriter();
  /** What comes before the writer's bytes, when the batch has shared bodies. */
  private parts: Uint8Array[] = [];
  private partsBytes = 0;
  private flushDue = false;
  private shut = false;

  constructor(
    private readonly context: Context,
    private readonly transport: Transport,
    /** A paused node writes nothing. */
    private readonly node: { paused: boolean },
  ) {}

  send(channel: number, method: Method): void {
    writeMethodFrame(this.begin(), channel, method);
  }

  sendContent(channel: number, method: Method, properties: Uint8Array, body: Uint8Array): void {
    this.send(channel, method);
    const share = body.length >= SHARE_FROM_BYTES && this.transport.writeShared !== undefined;
    writeContentFrames(this.writer, channel, properties, body, this.frameMax, share ? this.sharedBodies : this.writer);
    if (this.partsBytes + this.writer.length >= BATCH_BYTES) this.flush();
  }

  sendHeartbeat(): void {
    writeHeartbeatFrame(this.begin());
  }

  sendRaw(bytes: Uint8Array): void {
    this.begin().bytes(bytes);
  }

  drained(): void {
    this.congested = false;
    this.unreadBytes = 0;
  }

  /** Nothing is written after this. */
  close(): void {
    this.shut = true;
  }

  flush(): void {
    if (this.writer.length === 0 || this.node.paused) return;
    const bytes = this.writer.finish();
    const { parts, transport } = this;
    const size = this.partsBytes + bytes.length;
    if (parts.length > 0) [this.parts, this.partsBytes] = [[], 0];
    if (this.shut) return;
    this.bytesOut += size;
    if (this.congested) this.unreadBytes += size;
    if (!(parts.length > 0 ? transport.writeShared!([...parts, bytes]) : transport.write(bytes))) this.congested = true;
  }

  private readonly sharedBodies = {
    bytes: (body: Uint8Array): void => {
      this.partsBytes += this.writer.length + body.length;
      this.parts.push(this.writer.finish(), body);
    },
  };

  private begin(): ByteWriter {
    if (!this.flushDue) this.context.atRoundEnd(this.flushAtRoundEnd);
    this.flushDue = true;
    return this.writer;
  }

  private readonly flushAtRoundEnd = (): void => {
    this.flushDue = false;
    this.flush();
  };
}
