import { AmqpError } from "../../amqp/amqp-error";
import type { FieldTable } from "../../amqp/field-table";
import type { FrameParser } from "../../amqp/frame-parser";
import { FRAME_METHOD } from "../../amqp/frames";
import type { Method } from "../../amqp/methods";
import type { Node } from "../cluster/node";
import { type Context, NOBODY } from "../context";
import { connectionOpened } from "../descriptions";
import type { Queue } from "../queues/queue";
import type { Peer } from "../transport";
import type { User } from "../users";
import type { Vhost } from "../vhost";
import { Assembler } from "./assembler";
import { Channel } from "./channel";
import { Failure } from "./frame-errors";
import type { Link } from "./link";
import type { Outbox } from "./outbox";

export type CloseReason = "client" | "error" | "lost" | "heartbeat" | "forced" | "shutdown" | "killed";

/** A client that has logged in to a vhost: its channels and its exclusive queues. */
export class Connection {
  readonly id: number;
  readonly node: Node;
  readonly peer: Peer;
  readonly label: string;
  readonly outbox: Outbox;
  readonly connectedAtMs: number;
  readonly clientProperties: FieldTable;
  readonly mechanism: string;
  readonly heartbeatSeconds: number;
  readonly frameMax: number;
  readonly channelMax: number;
  /** The open ones. */
  readonly channels = new Map<number, Channel>();
  readonly exclusiveQueues = new Set<Queue>();
  /** Also for channels that the broker has closed, until the client has answered. */
  private readonly assemblers = new Map<number, Assembler>();
  private readonly unfinished = { bytes: 0 };
  blocked = false;

  constructor(
    readonly context: Context,
    readonly link: Link,
    readonly user: User,
    readonly vhost: Vhost,
  ) {
    const { handshake } = link;
    this.id = context.nextId("connection");
    this.node = link.node;
    this.peer = link.peer;
    this.label = handshake.label;
    this.outbox = link.outbox;
    this.connectedAtMs = context.nowMs;
    this.clientProperties = handshake.clientProperties;
    this.mechanism = handshake.mechanism;
    this.heartbeatSeconds = handshake.heartbeatSeconds;
    this.frameMax = handshake.frameMax;
    this.channelMax = handshake.channelMax;
    context.emit?.(connectionOpened(this));
  }

  get name(): string {
    return `${this.peer.host}:${this.peer.port} -> 127.0.0.1:5672`;
  }

  /** During an alarm a connection is `blocking` until it publishes, and then `blocked`. */
  get state(): "running" | "flow" | "blocking" | "blocked" {
    if (this.blocked) return "blocked";
    if (this.context.memory.alarm) return "blocking";
    return this.link.holds > 0 ? "flow" : "running";
  }

  get consumes(): boolean {
    for (const { consumers } of this.channels.values()) if (consumers.size > 0) return true;
    return false;
  }

  /** What its channels have been sent and cannot do yet. */
  get waitingBytes(): number {
    if (this.node.broker.network.calm) return 0;
    let bytes = 0;
    for (const { mailbox } of this.channels.values()) bytes += mailbox.bytes;
    return bytes;
  }

  get bytesIn(): number {
    return this.link.bytesIn;
  }

  get bytesOut(): number {
    return this.outbox.bytesOut;
  }

  handleFrame(frame: FrameParser): void {
    const number = frame.channel;
    const known = this.assemblers.get(number);
    const assembler = known ?? this.newAssembler();
    const isContent = frame.type !== FRAME_METHOD;
    const method = assembler.add(frame);
    if (!known) this.openChannel(number, assembler, method ?? assembler.method!);
    else if (method) this.dispatch(number, assembler, method);
    if (isContent && this.context.memory.alarm) this.block();
  }

  wakeConsumers(): void {
    for (const channel of this.channels.values()) channel.wakeConsumers();
  }

  unblock(): void {
    if (!this.blocked) return;
    this.setBlocked(false);
    if (this.link.handshake.supports("connection.blocked")) this.outbox.send(0, { name: "connection.unblocked" });
    this.link.resume();
  }

  close(reason: CloseReason, failure?: Failure): void {
    const { context } = this;
    context.actor = reason === "client" || reason === "error" ? { connection: this.id } : NOBODY;
    for (const channel of this.channels.values()) channel.release();
    // A node that is killed leaves its exclusive queues on the others' lists until it is back.
    const leavesThem = reason === "killed" && this.node.broker.nodes.length > 1;
    if (!leavesThem) for (const queue of this.exclusiveQueues) queue.remove("owner-closed");
    context.emit?.({ type: "connection.closed", connection: this.id, reason, error: failure?.toEvent() });
  }

  private setBlocked(blocked: boolean): void {
    this.blocked = blocked;
    this.context.emit?.({ type: "connection.blocked", connection: this.id, blocked });
  }

  private block(): void {
    this.setBlocked(true);
    if (this.link.handshake.supports("connection.blocked"))
      this.outbox.send(0, { name: "connection.blocked", reason: "low on memory" });
  }

  private newAssembler(): Assembler {
    const { size } = this.assemblers;
    if (size >= this.channelMax) {
      const reason = `number of channels opened (${size}) has reached the negotiated channel_max (${this.channelMax})`;
      throw new AmqpError("NOT_ALLOWED", reason);
    }
    return new Assembler(this.context.limits, this.unfinished);
  }

  private openChannel(number: number, assembler: Assembler, { name }: Method): void {
    // The answer to a close that crossed with the client's own.
    if (name === "channel.close-ok") return;
    if (name !== "channel.open") throw new Failure(new AmqpError("CHANNEL_ERROR", "expected 'channel.open'"), name);
    const channel = new Channel(this, number);
    this.assemblers.set(number, assembler);
    this.channels.set(number, channel);
    this.context.emit?.({ type: "channel.opened", ...channel.actor });
    channel.send({ name: "channel.open-ok", channelId: "" });
  }

  private dispatch(number: number, assembler: Assembler, method: Method): void {
    const channel = this.channels.get(number);
    if (!channel) return this.handleWhileClosing(number, method);
    channel.mailbox.receive(method, method.name === "basic.publish" ? assembler.takeContent() : undefined);
  }

  closeChannel(channel: Channel): void {
    channel.release();
    channel.send({ name: "channel.close-ok" });
    this.assemblers.delete(channel.number);
  }

  handleWhileClosing(number: number, { name }: Method): void {
    if (name === "channel.close-ok") this.assemblers.delete(number);
    else if (name === "channel.close") this.outbox.send(number, { name: "channel.close-ok" });
    else if (name === "channel.open")
      throw new Failure(new AmqpError("CHANNEL_ERROR", "second 'channel.open' seen"), name);
  }
}
