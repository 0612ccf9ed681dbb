import type { SocketErrorCode } from "../../../kernel/protocol";
import { codedError } from "../errors";
import { running } from "../running";
import type { SocketInput } from "../sockets";
import { callingLine } from "../stack";
import { asBuffer } from "./buffer";
import { EventEmitter } from "./events";
import { stream } from "./stream";
import { timers, type Timeout } from "./timers";

export type Done = (error?: Error | null) => void;
type Accepted = Extract<SocketInput, { type: "accepted" }>;
type Listener = (...args: never[]) => void;

interface Address {
  host?: string;
  port?: number | string;
  timeout?: number;
  allowHalfOpen?: boolean;
}

const LOOPBACK = "127.0.0.1";
/** A reset that follows a write after so long a block had come before it, and in Node that write is what fails. */
const LONG_BLOCK_MS = 1000;
const ERRNO = {
  ECONNREFUSED: -111,
  ECONNRESET: -104,
  ENOTFOUND: -3008,
  ENETUNREACH: -101,
  EHOSTUNREACH: -113,
  ETIMEDOUT: -110,
  EADDRINUSE: -98,
};

function socketError(code: SocketErrorCode, host: string, port: number, during = "read"): Error {
  const address = host === "localhost" ? LOOPBACK : host;
  const connecting = ["connect", ` ${address}:${port}`, { address, port }] as const;
  const [syscall, subject, details] = {
    ECONNREFUSED: connecting,
    ENETUNREACH: connecting,
    EHOSTUNREACH: connecting,
    ETIMEDOUT: connecting,
    ENOTFOUND: ["getaddrinfo", ` ${host}`, { hostname: host }] as const,
    ECONNRESET: [during, "", {}] as const,
    EADDRINUSE: ["listen", `: address already in use ${address}:${port}`, { address, port }] as const,
  }[code];
  return Object.assign(new Error(`${syscall} ${code}${subject}`), { errno: ERRNO[code], code, syscall }, details);
}

/** Takes `(options)` or `(port, host)`, either with a callback last. */
export function readAddress(args: unknown[]): Address & { port: number; callback?: () => void } {
  const [first, second] = args.filter((argument) => typeof argument !== "function");
  const address = (
    typeof first === "object" ? first : { port: first, host: typeof second === "string" ? second : undefined }
  ) as Address;
  const port = Number(address.port ?? 0);
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw codedError(
      "ERR_SOCKET_BAD_PORT",
      `Port should be >= 0 and < 65536. Received ${address.port}.`,
      {},
      RangeError,
    );
  }
  return { ...address, port, callback: args.find((argument) => typeof argument === "function") as () => void };
}

export class Socket extends stream.Duplex {
  connecting = false;
  remoteAddress: string | undefined;
  remotePort: number | undefined;
  localAddress = LOOPBACK;
  localPort: number | undefined;
  bytesRead = 0;
  bytesWritten = 0;

  #id: number | undefined;
  #host = "localhost";
  #referenced = true;
  #wroteAfterBlockAt = -Infinity;
  #idleTimer: Timeout | undefined;

  constructor({ allowHalfOpen = false }: Address = {}) {
    super({ allowHalfOpen });
  }

  static accepted({ socket: id, remoteAddress, remotePort }: Accepted, localPort: number, options: Address): Socket {
    const socket = new Socket(options);
    socket.#open(id);
    return Object.assign(socket, { remoteAddress, remotePort, localPort });
  }

  connect(...args: unknown[]): this {
    const { host, port, timeout, callback } = readAddress(args);
    if (callback) this.once("connect", callback);
    if (timeout) this.setTimeout(timeout);
    this.connecting = true;
    this.#host = host || "localhost";
    this.remotePort = port;
    running().emit({ type: "connect", socket: this.#open(), host: this.#host, port, source: callingLine() });
    return this;
  }

  address(): object {
    return { address: this.localAddress, family: "IPv4", port: this.localPort };
  }

  setTimeout(delayMs: number, callback?: () => void): this {
    this.#idleTimer?.close();
    this.#idleTimer = delayMs > 0 ? timers.setTimeout(() => this.emit("timeout"), delayMs).unref() : undefined;
    if (callback) this.once("timeout", callback);
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  ref(): this {
    this.#referenced = true;
    if (this.#id !== undefined && !this.destroyed) running().loop.handles.add(this);
    return this;
  }

  unref(): this {
    this.#referenced = false;
    running().loop.handles.delete(this);
    return this;
  }

  override _read(): void {}

  override _write(chunk: Buffer, encoding: BufferEncoding, done: Done): void {
    if (this.connecting) return void this.once("connect", () => this._write(chunk, encoding, done));
    if (this.#id === undefined) return done(codedError("ERR_SOCKET_CLOSED", "Socket is closed"));
    const { sockets, frames, loop } = running();
    if (loop.lastReading - loop.wokeAt > LONG_BLOCK_MS) this.#wroteAfterBlockAt = loop.lastReading;
    sockets.send(this.#id, chunk, frames.takeSource(this, chunk));
    this.bytesWritten += chunk.length;
    this.#idleTimer?.refresh();
    done();
  }

  override _final(done: Done): void {
    if (this.connecting) return void this.once("connect", () => this._final(done));
    if (this.#id !== undefined) running().emit({ type: "shutdown", socket: this.#id });
    done();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.connecting = false;
    this.#idleTimer?.close();
    running().loop.handles.delete(this);
    if (this.#id !== undefined) running().sockets.close(this.#id);
    done(error);
  }

  /** Null is the end. */
  protected arrive(chunk: Buffer | null): void {
    this.push(chunk);
    if (!chunk) this.read(0);
  }

  #open(id?: number): number {
    this.#id = running().sockets.open((input) => this.#receive(input), id);
    if (this.#referenced) this.ref();
    return this.#id;
  }

  #receive(input: SocketInput): void {
    this.#idleTimer?.refresh();
    if (input.type === "data") {
      this.bytesRead += input.data.length;
      this.arrive(asBuffer(input.data));
    } else if (input.type === "connected") {
      const { remoteAddress, localAddress, localPort } = input;
      Object.assign(this, { connecting: false, remoteAddress, localAddress, localPort });
      this.emit("connect");
      this.emit("ready");
    } else if (input.type === "end") {
      // Nothing more can arrive, so the socket no longer keeps the program alive.
      this.unref();
      this.arrive(null);
    } else if (input.type === "socket-error") {
      const during = running().loop.wokeAt - this.#wroteAfterBlockAt < LONG_BLOCK_MS ? "write" : "read";
      this.destroy(socketError(input.code, input.address ?? this.#host, this.remotePort!, during));
    }
  }
}

export class Server extends EventEmitter {
  listening = false;

  readonly #options: Address;
  readonly #connections = new Set<Socket>();
  #id: number | undefined;
  #port = 0;
  #host = "::";
  #closing = false;

  constructor(...args: unknown[]) {
    super();
    const { callback, ...options } = readAddress(args);
    this.#options = options;
    if (callback) this.on("connection", callback);
  }

  listen(...args: unknown[]): this {
    const { host = "::", port, callback } = readAddress(args);
    if (callback) this.once("listening", callback);
    this.#host = host === "localhost" ? LOOPBACK : host;
    this.#port = port;
    this.#id = running().sockets.open((input) => this.#receive(input));
    running().emit({ type: "listen", socket: this.#id, port, host });
    return this.ref();
  }

  address(): object | null {
    return this.listening
      ? { address: this.#host, family: this.#host.includes(":") ? "IPv6" : "IPv4", port: this.#port }
      : null;
  }

  close(callback?: () => void): this {
    if (callback) this.once("close", callback);
    this.#stop();
    this.#closing = true;
    running().loop.nextTick(() => this.#closeIfIdle());
    return this;
  }

  closeAllConnections(): void {
    for (const socket of this.#connections) socket.destroy();
  }

  ref(): this {
    if (this.#id !== undefined) running().loop.handles.add(this);
    return this;
  }

  unref(): this {
    running().loop.handles.delete(this);
    return this;
  }

  #stop(): void {
    if (this.#id !== undefined) running().sockets.close(this.#id);
    this.#id = undefined;
    this.listening = false;
    this.unref();
  }

  #closeIfIdle(): void {
    if (!this.#closing || this.#connections.size > 0) return;
    this.#closing = false;
    this.emit("close");
  }

  #receive(input: SocketInput): void {
    if (input.type === "listening") {
      this.listening = true;
      this.#port = input.port;
      this.emit("listening");
    } else if (input.type === "accepted") {
      const socket = Socket.accepted(input, this.#port, this.#options);
      this.#connections.add(socket);
      socket.once("close", () => {
        this.#connections.delete(socket);
        this.#closeIfIdle();
      });
      this.emit("connection", socket);
    } else if (input.type === "socket-error") {
      this.#stop();
      this.emit("error", socketError(input.code, this.#host, this.#port));
    }
  }
}

function connect(...args: unknown[]): Socket {
  return new Socket(readAddress(args)).connect(...args);
}

const isIPv4 = (text: string): boolean => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
const isIPv6 = (text: string): boolean => URL.canParse(`http://[${text}]`);

export const net = {
  Socket,
  Server,
  connect,
  createConnection: connect,
  createServer: (...args: (Address | Listener)[]) => new Server(...args),
  isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  isIPv4,
  isIPv6,
};
