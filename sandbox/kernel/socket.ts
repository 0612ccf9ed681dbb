import type { SourceLocation } from "../events/values";
import type { SocketErrorCode } from "./protocol";
import type { Wire } from "./wire";

/** About what an operating system buffers before a sender has to wait. */
export const SOCKET_BUFFER_BYTES = 4 * 1024 * 1024;

export interface SocketHandlers {
  /** False asks the peer to hold back until this end calls `drained`. */
  data(bytes: Uint8Array, source?: SourceLocation): boolean;
  end(): void;
  reset(): void;
  drain?(): void;
}

export interface SocketAddress {
  address: string;
  port: number;
}

/** One end of a TCP connection. Bytes arrive at once, unless the reading end is paused or the wire holds them up. */
export class Socket {
  /** Bytes written here that the peer has not taken. */
  backlog = 0;
  private peer!: Socket;
  private handlers: SocketHandlers | undefined;
  private readonly held: (() => void)[] = [];
  private paused = true;
  private state: "open" | "shut" | "closed" = "open";
  private handshake: SocketErrorCode | "done" | undefined;
  private onHandshake: ((error?: SocketErrorCode) => void) | undefined;

  private constructor(
    readonly local: SocketAddress,
    /** Absent within one host. */
    private readonly wire: Wire | undefined,
  ) {}

  static pair(client: SocketAddress, server: SocketAddress, wire?: Wire): [Socket, Socket] {
    const ends: [Socket, Socket] = [new Socket(client, wire), new Socket(server, wire)];
    [ends[0].peer, ends[1].peer] = [ends[1], ends[0]];
    if (wire)
      wire.onCut = () => ends.forEach((end) => (end.handshake ? end.notify("reset") : end.fail("EHOSTUNREACH")));
    ends[1].handshake = "done";
    return ends;
  }

  get remote(): SocketAddress {
    return this.peer.local;
  }

  get isClosed(): boolean {
    return this.state === "closed";
  }

  /** Calls back at once, unless a slow or frozen link holds the handshake up. To the handlers, a failure is a reset. */
  whenConnected(callback: (error?: SocketErrorCode) => void): void {
    if (this.handshake) callback(this.handshake === "done" ? undefined : this.handshake);
    else this.onHandshake = callback;
  }

  /** For the network stack, which makes the handshake. */
  establish(): void {
    if (this.handshake) return;
    this.handshake = "done";
    if (this.state !== "closed") this.onHandshake?.();
  }

  /** For the network stack, likewise. */
  fail(error: SocketErrorCode): void {
    if (this.handshake) return;
    this.handshake = error;
    this.peer.state = "closed";
    this.wire?.release();
    if (this.state !== "closed") this.onHandshake?.(error);
    this.notify("reset");
  }

  /** Starts reading. */
  attach(handlers: SocketHandlers): void {
    this.handlers = handlers;
    this.setReading(true);
  }

  /** Stops reading, and leaves these bytes for whoever attaches next. */
  putBack(bytes: Uint8Array, source?: SourceLocation): void {
    this.paused = true;
    if (bytes.length > 0) this.held.unshift(() => this.receive(bytes, source));
  }

  setReading(reading: boolean): void {
    this.paused = !reading;
    for (const deliver of reading ? this.held.splice(0) : []) deliver();
  }

  write(bytes: Uint8Array, source?: SourceLocation): boolean {
    if (this.state !== "open") return true;
    if (!this.wire || this.wire.isClear) return this.deliver(bytes, source);
    this.backlog += bytes.length;
    const hasRoom = this.backlog < SOCKET_BUFFER_BYTES;
    this.wire.carry(() => {
      this.backlog -= bytes.length;
      if (this.deliver(bytes, source) && !hasRoom && this.backlog === 0) this.handlers?.drain?.();
    });
    return hasRoom;
  }

  drained(): void {
    this.peer.handlers?.drain?.();
  }

  /** Sends no more, but still receives. */
  shutdown(): void {
    if (this.state !== "open") return;
    this.state = "shut";
    this.tellPeer("end");
  }

  close(): void {
    this.shutdown();
    this.markClosed();
  }

  reset(): void {
    if (this.state === "closed") return;
    this.markClosed();
    this.tellPeer("reset");
  }

  private markClosed(): void {
    this.state = "closed";
    if (this.peer.state === "closed") this.wire?.release();
  }

  private tellPeer(what: "end" | "reset"): void {
    if (this.wire) this.wire.carry(() => this.peer.notify(what));
    else this.peer.notify(what);
  }

  private deliver(bytes: Uint8Array, source?: SourceLocation): boolean {
    if (this.peer.state !== "closed") return this.peer.receive(bytes, source);
    this.peer.tellPeer("reset");
    return true;
  }

  private receive(bytes: Uint8Array, source?: SourceLocation): boolean {
    if (this.state === "closed") return true;
    if (!this.paused) return this.handlers!.data(bytes, source);
    this.peer.backlog += bytes.length;
    this.held.push(() => {
      this.peer.backlog -= bytes.length;
      this.receive(bytes, source);
    });
    return true;
  }

  private notify(what: "end" | "reset"): void {
    if (this.state === "closed") return;
    if (this.paused) return void this.held.push(() => this.notify(what));
    if (what === "reset") this.markClosed();
    this.handlers![what]();
  }
}
