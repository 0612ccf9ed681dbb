import type { SourceLocation } from "../events/values";
import type { SocketErrorCode } from "./protocol";

const LOOPBACK = /^(localhost\.?|127(\.(1?\d?\d|2[0-4]\d|25[0-5])){3}|0\.0\.0\.0|::1?|\[::1\]|)$/i;
/** IPv4 or IPv6. A host with a port or a scheme in it is only a name that nobody has. */
const ADDRESS = /^\d+(\.\d+){3}$|^\[?([\da-f]*:){2,}[\da-f.]*\]?$/i;
const FIRST_FREE_PORT = 49_152;

export interface SocketHandlers {
  /** False asks the peer to hold back until this end calls `drained`. */
  data(bytes: Uint8Array, source?: SourceLocation): boolean;
  end(): void;
  reset(): void;
  drain?(): void;
}

/** One end of a TCP connection within the machine. Bytes arrive at once, unless the reading end is paused. */
export class Socket {
  private peer!: Socket;
  private handlers: SocketHandlers | undefined;
  private held: (() => void)[] = [];
  /** Bytes written here that the peer has not taken. */
  backlog = 0;
  private paused = true;
  private state: "open" | "shut" | "closed" = "open";

  private constructor(readonly localPort: number) {}

  static pair(clientPort: number, serverPort: number): [Socket, Socket] {
    const [client, server] = [new Socket(clientPort), new Socket(serverPort)];
    client.peer = server;
    server.peer = client;
    return [client, server];
  }

  get remotePort(): number {
    return this.peer.localPort;
  }

  /** Starts reading. */
  attach(handlers: SocketHandlers): void {
    this.handlers = handlers;
    this.setReading(true);
  }

  setReading(reading: boolean): void {
    this.paused = !reading;
    for (const deliver of reading ? this.held.splice(0) : []) deliver();
  }

  write(bytes: Uint8Array, source?: SourceLocation): boolean {
    if (this.state !== "open") return true;
    if (this.peer.state !== "closed") return this.peer.receive(bytes, source);
    this.notify("reset");
    return true;
  }

  drained(): void {
    this.peer.handlers?.drain?.();
  }

  /** Sends no more, but still receives. */
  shutdown(): void {
    if (this.state !== "open") return;
    this.state = "shut";
    this.peer.notify("end");
  }

  close(): void {
    this.shutdown();
    this.state = "closed";
  }

  reset(): void {
    if (this.state === "closed") return;
    this.state = "closed";
    this.peer.notify("reset");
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
    if (what === "reset") this.state = "closed";
    this.handlers![what]();
  }
}

/** The program that dialled. */
export interface Caller {
  pid?: number;
  label?: string;
}

export interface Listener {
  port: number;
  close(): void;
}

/** The machine's loopback interface. There is no other. */
export class Network {
  private readonly listeners = new Map<number, (socket: Socket, caller: Caller) => void>();
  private portsTaken = 0;

  /** Port 0 takes any free one. */
  listen(wanted: number, accept: (socket: Socket, caller: Caller) => void): Listener | "EADDRINUSE" {
    const port = wanted || this.freePort();
    if (this.listeners.has(port)) return "EADDRINUSE";
    this.listeners.set(port, accept);
    return {
      port,
      close: () => {
        if (this.listeners.get(port) === accept) this.listeners.delete(port);
      },
    };
  }

  connect(host: string, port: number, caller: Caller = {}): Socket | SocketErrorCode {
    if (!LOOPBACK.test(host)) return ADDRESS.test(host) ? "ENETUNREACH" : "ENOTFOUND";
    const accept = this.listeners.get(port);
    if (!accept) return "ECONNREFUSED";
    const [client, server] = Socket.pair(this.freePort(), port);
    accept(server, caller);
    return client;
  }

  private freePort(): number {
    const port = FIRST_FREE_PORT + (this.portsTaken++ % (65_536 - FIRST_FREE_PORT));
    return this.listeners.has(port) ? this.freePort() : port;
  }
}
