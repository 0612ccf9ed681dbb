import type { SourceLocation } from "../events/values";
import { LIMITS, mebibytes } from "./limits";
import type { Kernel } from "./kernel";
import type { Caller, Listener, Network, Socket } from "./network";
import type { Effect, Input } from "./protocol";

type SocketEffect = Extract<Effect, { socket: number }>;

/** About what an operating system buffers before a sender has to wait. */
const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;

interface Owner extends Required<Caller> {
  give(input: Input): void;
  exceed(limit: string): void;
}

/** The sockets that one process has open. */
export class ProcessSockets {
  private readonly sockets = new Map<number, Socket>();
  private readonly listeners = new Map<number, Listener>();
  private readonly waitingForRoom = new Set<Socket>();
  /** A client library shakes hands with none of the learner's code on the stack, so the line that dialled stands in. */
  private readonly dialledAt = new Map<number, SourceLocation | undefined>();
  private unreadBytes = 0;
  private lastAccepted = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly network: Network,
    private readonly owner: Owner,
  ) {}

  apply(effect: SocketEffect): void {
    const socket = this.sockets.get(effect.socket);
    switch (effect.type) {
      case "connect":
      case "listen":
        this.close(effect.socket);
        if (this.sockets.size + this.listeners.size >= LIMITS.socketsPerProcess) {
          return this.owner.exceed(`it had more than ${LIMITS.socketsPerProcess} connections open`);
        }
        return effect.type === "connect" ? this.connect(effect) : this.listen(effect.socket, effect.port);
      case "send":
        if (effect.source) this.dialledAt.delete(effect.socket);
        socket?.write(effect.data, effect.source ?? this.dialledAt.get(effect.socket));
        if ((socket?.backlog ?? 0) <= LIMITS.socketBacklogBytes) return;
        return this.owner.exceed(`it sent ${mebibytes(LIMITS.socketBacklogBytes)} more than the other side would take`);
      case "shutdown":
        return socket?.shutdown();
      case "close":
        return this.close(effect.socket);
    }
  }

  /** The process has been handed all its input. */
  drained(): void {
    this.unreadBytes = 0;
    const waiting = [...this.waitingForRoom];
    this.waitingForRoom.clear();
    for (const socket of waiting) socket.drained();
  }

  closeAll(): void {
    for (const id of [...this.listeners.keys(), ...this.sockets.keys()]) this.close(id);
  }

  private connect({ socket: id, host, port, source }: Extract<Effect, { type: "connect" }>): void {
    const { pid, label } = this.owner;
    const socket = this.network.connect(host, port, { pid, label });
    if (typeof socket === "string") {
      const reached = socket === "ECONNREFUSED";
      this.kernel.emit({ type: "socket.refused", at: this.kernel.clock.now(), pid, host, port, reached, source });
      return this.owner.give({ type: "socket-error", socket: id, code: socket });
    }
    this.owner.give({ type: "connected", socket: id, localPort: socket.localPort });
    this.dialledAt.set(id, source);
    this.adopt(id, socket);
  }

  private listen(id: number, port: number): void {
    const listener = this.network.listen(port, (socket) => {
      const accepted = --this.lastAccepted;
      this.owner.give({ type: "accepted", listener: id, socket: accepted, remotePort: socket.remotePort });
      this.adopt(accepted, socket);
    });
    if (typeof listener === "string") return this.owner.give({ type: "socket-error", socket: id, code: listener });
    this.listeners.set(id, listener);
    this.owner.give({ type: "listening", socket: id, port: listener.port });
  }

  private adopt(id: number, socket: Socket): void {
    this.sockets.set(id, socket);
    socket.attach({
      data: (bytes) => {
        // Posting a view would copy, and show the process, the whole buffer behind it.
        const data = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
        this.owner.give({ type: "data", socket: id, data });
        this.unreadBytes += data.length;
        if (this.unreadBytes >= RECEIVE_BUFFER_BYTES) this.waitingForRoom.add(socket);
        return this.unreadBytes < RECEIVE_BUFFER_BYTES;
      },
      end: () => this.owner.give({ type: "end", socket: id }),
      reset: () => this.owner.give({ type: "socket-error", socket: id, code: "ECONNRESET" }),
    });
  }

  private close(id: number): void {
    const open = this.sockets.get(id) ?? this.listeners.get(id);
    this.sockets.delete(id);
    this.listeners.delete(id);
    this.dialledAt.delete(id);
    open?.close();
  }
}
