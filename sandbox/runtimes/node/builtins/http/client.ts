import { inThisContext } from "../../async-context";
import { abortError, codedError } from "../../errors";
import { running } from "../../running";
import { Buffer } from "../buffer";
import { channel } from "../diagnostics-channel";
import type { Socket } from "../net";
import type { Agent, ConnectionOptions } from "./agent";
import type { HeaderTable } from "./headers";
import { readMessages, type IncomingMessage } from "./incoming";
import { OutgoingMessage } from "./outgoing";

export interface RequestOptions extends ConnectionOptions {
  protocol?: string;
  hostname?: string;
  defaultPort?: number;
  path?: string;
  method?: string;
  headers?: HeaderTable;
  setHost?: boolean;
  auth?: string;
  signal?: AbortSignal;
  agent?: Agent | false;
  createConnection?: Agent["createConnection"];
}

const USUALLY_BODILESS = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"];

const hangUp = (): Error => codedError("ECONNRESET", "socket hang up");

function agentFor({ agent, createConnection, protocol }: RequestOptions, usual: Agent): Agent {
  const expected = (agent || usual).protocol ?? protocol;
  if (protocol && protocol !== expected) {
    throw codedError(
      "ERR_INVALID_PROTOCOL",
      `Protocol "${protocol}" not supported. Expected "${expected}"`,
      {},
      TypeError,
    );
  }
  if (agent) return agent;
  if (agent !== false && !createConnection) return usual;
  return Object.assign(new (usual.constructor as typeof Agent)(), createConnection && { createConnection });
}

export class ClientRequest extends OutgoingMessage {
  readonly agent: Agent;
  readonly method: string;
  readonly protocol: string;
  readonly host: string;
  path: string;
  res: IncomingMessage | null = null;
  reusedSocket = false;
  aborted = false;

  /** A connection that is used again was opened in another's context. */
  readonly #announce = inThisContext((response: IncomingMessage) => {
    if (!this.emit("response", response)) response.resume();
  });
  #error: Error | undefined;

  constructor(options: RequestOptions, usualAgent: Agent) {
    super();
    this.agent = agentFor(options, usualAgent);
    this.protocol = options.protocol ?? usualAgent.protocol;
    this.host = options.hostname || options.host || "localhost";
    this.method = options.method?.toUpperCase() || "GET";
    this.path = options.path || "/";
    if (/[^!-\u00ff]/.test(this.path)) {
      throw codedError("ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters", {}, TypeError);
    }
    const defaultPort = options.defaultPort ?? usualAgent.defaultPort;
    const port = Number(options.port || defaultPort);
    this.shouldKeepAlive = this.agent.keepAlive || Number.isFinite(this.agent.maxSockets);
    this.addHeaders(options.headers);
    if (!this.hasHeader("host") && options.setHost !== false) {
      this.setHeader(
        "Host",
        (this.host.includes(":") ? `[${this.host}]` : this.host) + (port === defaultPort ? "" : `:${port}`),
      );
    }
    if (options.auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
    }
    if (this.hasHeader("expect")) this.flushHeaders();

    const { signal } = options;
    if (signal?.aborted) this.destroy(abortError(signal));
    signal?.addEventListener("abort", () => this.destroy(abortError(signal)), { once: true });
    this.once("finish", () => channel("http.client.request.start").publish({ request: this }));
    this.agent.addRequest(this, { ...options, host: this.host, port });
  }

  onSocket(socket: Socket | undefined, error?: Error): void {
    running().loop.nextTick(() => {
      if (socket && !this.destroyed) return this.#exchangeOn(socket);
      socket?.destroy();
      if (error ?? !this.aborted) this.#fail(error ?? this.#error ?? hangUp());
      this.markClosed();
    });
  }

  abort(): void {
    if (!this.aborted) running().loop.nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    this.#error ??= error;
    return super.destroy(error);
  }

  setNoDelay(): void {}

  setSocketKeepAlive(): void {}

  _implicitHeader(): void {
    const framing = USUALLY_BODILESS.includes(this.method) ? "none" : "chunks";
    this.fixHead(`${this.method} ${this.path} HTTP/1.1`, [], [], framing);
  }

  protected hasBody(): boolean {
    return true;
  }

  #exchangeOn(socket: Socket): void {
    let hasFailed = false;
    const onError = (error: Error): void => {
      if (!hasFailed) this.#fail(error);
      hasFailed = true;
    };
    const onTimeout = (): void => void (this.emit("timeout"), this.res?.emit("timeout"));
    const onClose = (): void => {
      if (!this.res) onError(hangUp());
      else if (!this.res.complete) this.res.destroy(codedError("ECONNRESET", "aborted"));
      this.markClosed();
    };
    const leave = (): void => {
      stopReading();
      socket.off("error", onError).off("timeout", onTimeout).off("close", onClose);
    };
    const stopReading = readMessages(socket, "RESPONSE", {
      head: (response, keepsAlive) => this.#receive(response, keepsAlive, leave),
      upgraded: (response, rest) => {
        leave();
        socket.emit("agentRemove");
        if (!this.emit(this.method === "CONNECT" ? "connect" : "upgrade", response, socket, rest)) socket.destroy();
        this.markClosed();
      },
      malformed: (error) => socket.destroy(error),
    });
    this.assignSocket(socket.on("error", onError).on("timeout", onTimeout).on("close", onClose));
  }

  #receive(response: IncomingMessage, keepsAlive: boolean, leave: () => void): "body" | "bodiless" | "upgrade" {
    if (response.upgrade || this.method === "CONNECT") return "upgrade";
    if (response.statusCode! < 200) {
      if (response.statusCode === 100) this.emit("continue");
      this.emit("information", response);
      return "bodiless";
    }
    const { socket } = response;
    this.res = Object.assign(response, { req: this });
    response.once("end", () => {
      if (!keepsAlive || !this.shouldKeepAlive || !this.finished) return void socket.destroy();
      leave();
      running().loop.nextTick(() => {
        this.markClosed();
        if (!socket.emit("free")) socket.destroy();
      });
    });
    channel("http.client.response.finish").publish({ request: this, response });
    this.#announce(response);
    return this.method === "HEAD" ? "bodiless" : "body";
  }

  #fail(error: Error): void {
    channel("http.client.request.error").publish({ request: this, error });
    this.emit("error", error);
  }
}
