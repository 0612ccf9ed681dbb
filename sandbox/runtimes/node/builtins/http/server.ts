import { codedError } from "../../errors";
import { running } from "../../running";
import { channel } from "../diagnostics-channel";
import { Server as NetServer, type Socket } from "../net";
import type { HeaderTable } from "./headers";
import { readMessages, type IncomingMessage, type MessageListener } from "./incoming";
import { OutgoingMessage } from "./outgoing";

/** Node waits this much longer than it announces, so that the client is the one to close. */
const KEEP_ALIVE_GRACE_MS = 1000;

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage: string | undefined;
  sendDate = true;
  _keepAliveTimeout = 0;

  constructor(public req: IncomingMessage) {
    super();
  }

  writeHead(statusCode: number, ...rest: (string | HeaderTable | undefined)[]): this {
    this.requireUnsent("write");
    if (!(statusCode >= 100 && statusCode <= 999)) {
      throw codedError("ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${statusCode}`, {}, RangeError);
    }
    this.statusCode = Math.trunc(statusCode);
    for (const part of rest) {
      if (typeof part === "string") this.statusMessage = part;
      else this.addHeaders(part);
    }
    this.statusMessage ||= HTTP_STATUS_CODES[this.statusCode] ?? "unknown";
    const announces = this._keepAliveTimeout > 0 && !this.hasHeader("keep-alive");
    this.fixHead(
      `HTTP/1.1 ${this.statusCode} ${this.statusMessage}`,
      this.sendDate && !this.hasHeader("date") ? [`Date: ${new Date().toUTCString()}`] : [],
      announces ? [`Keep-Alive: timeout=${Math.floor(this._keepAliveTimeout / 1000)}`] : [],
      this.req.httpVersion === "1.0" ? "close" : "chunks",
    );
    return this;
  }

  writeContinue(): void {
    this.sendRaw("HTTP/1.1 100 Continue\r\n\r\n");
  }

  _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  protected hasBody(): boolean {
    return this.req.method !== "HEAD" && this.statusCode >= 200 && this.statusCode !== 204 && this.statusCode !== 304;
  }
}

/** One client's connection. Its requests may overlap, and are answered in their order. */
class Connection implements MessageListener {
  private readonly responses: ServerResponse[] = [];

  constructor(
    private readonly server: Server,
    readonly socket: Socket,
    private readonly forget: () => void,
  ) {
    readMessages(socket, "REQUEST", this);
    // A client that goes away, or speaks no HTTP, is not the program's error.
    socket.on("error", this.onError).on("timeout", this.onTimeout).on("end", this.onEnd).on("close", this.onClose);
    socket.setTimeout(server.timeout);
  }

  get isIdle(): boolean {
    return this.responses.length === 0;
  }

  head(request: IncomingMessage, keepsAlive: boolean): "body" | "upgrade" {
    const { server, socket } = this;
    socket.setTimeout(server.timeout);
    request.upgrade &&= request.method === "CONNECT" || server.listenerCount("upgrade") > 0;
    if (request.upgrade) return "upgrade";

    const response = new ServerResponse(request);
    Object.assign(response, { shouldKeepAlive: keepsAlive, _keepAliveTimeout: server.keepAliveTimeout });
    if (this.responses.push(response) === 1) response.assignSocket(socket);
    response.on("finish", () => this.finish(response));
    channel("http.server.request.start").publish({ request, response, socket, server });
    if (/100-continue/i.test(String(request.headers["expect"]))) {
      if (server.emit("checkContinue", request, response)) return "body";
      response.writeContinue();
    }
    server.emit("request", request, response);
    return "body";
  }

  upgraded(request: IncomingMessage, rest: Buffer): void {
    const { socket } = this;
    socket.off("error", this.onError).off("timeout", this.onTimeout).off("end", this.onEnd).off("close", this.onClose);
    this.forget();
    if (!this.server.emit(request.method === "CONNECT" ? "connect" : "upgrade", request, socket, rest))
      socket.destroy();
  }

  malformed(error: Error): void {
    if (this.server.emit("clientError", error, this.socket)) return;
    if (!this.responses[0]?.headersSent) this.socket.write("HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n");
    this.socket.destroy();
  }

  private finish(response: ServerResponse): void {
    const { server, socket } = this;
    const { req: request } = response;
    channel("http.server.response.finish").publish({ request, response, socket, server });
    this.responses.shift();
    if (request.readableFlowing === null) request.resume();
    response.socket = null;
    running().loop.nextTick(() => response.markClosed());
    if (!response.shouldKeepAlive) socket.end(() => socket.destroy());
    else if (this.responses[0]) this.responses[0].assignSocket(socket);
    else if (server.keepAliveTimeout > 0) socket.setTimeout(server.keepAliveTimeout + KEEP_ALIVE_GRACE_MS);
  }

  private readonly onError = (error: Error): void => void this.server.emit("clientError", error, this.socket);

  private readonly onEnd = (): void => void this.socket.end();

  private readonly onTimeout = (): void => {
    const [response] = this.responses;
    const listeners = [response?.req.complete ? undefined : response?.req, response, this.server];
    if (!listeners.map((each) => each?.emit("timeout", this.socket)).includes(true)) this.socket.destroy();
  };

  private readonly onClose = (): void => {
    this.forget();
    for (const response of this.responses.splice(0)) {
      response.req.destroy(codedError("ECONNRESET", "aborted"));
      response.markClosed();
    }
  };
}

export class Server extends NetServer {
  timeout = 0;
  keepAliveTimeout = 5000;
  headersTimeout = 60_000;
  requestTimeout = 300_000;

  readonly #connections = new Set<Connection>();

  constructor(...args: unknown[]) {
    super({ allowHalfOpen: true });
    const options = args.find((argument) => typeof argument === "object") as Partial<Server> | undefined;
    this.keepAliveTimeout = options?.keepAliveTimeout ?? this.keepAliveTimeout;
    this.on("connection", (socket: Socket) => {
      const connection: Connection = new Connection(this, socket, () => this.#connections.delete(connection));
      this.#connections.add(connection);
    });
    const listener = args.find((argument) => typeof argument === "function");
    if (listener) this.on("request", listener as () => void);
  }

  setTimeout(delayMs: number, callback?: () => void): this {
    this.timeout = delayMs;
    return callback ? this.on("timeout", callback) : this;
  }

  override close(callback?: () => void): this {
    this.closeIdleConnections();
    return super.close(callback);
  }

  closeIdleConnections(): void {
    for (const { socket, isIdle } of this.#connections) if (isIdle) socket.destroy();
  }
}
