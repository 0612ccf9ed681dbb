// As in Node, an outgoing message is a stream of the old kind, whose methods middleware replaces.

import { codedError, invalidArgument } from "../../errors";
import { running } from "../../running";
import { Buffer, toBytes } from "../buffer";
import type { Socket } from "../net";
import { headerEntries, HeaderList, type HeaderTable } from "./headers";

type Callback = (error?: Error | null) => void;

const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");

function readArguments(args: unknown[]): [chunk: unknown, encoding: BufferEncoding | undefined, callback?: Callback] {
  const [chunk, encoding] = args.filter((argument) => typeof argument !== "function");
  return [chunk, encoding as BufferEncoding, args.find((argument) => typeof argument === "function") as Callback];
}

function bodyOf(chunk: unknown, encoding?: BufferEncoding): Buffer {
  if (typeof chunk === "string" || chunk instanceof Uint8Array) return toBytes(chunk, encoding);
  throw invalidArgument('"chunk"', "of type string or an instance of Buffer or Uint8Array", chunk);
}

export abstract class OutgoingMessage extends HeaderList {
  socket: Socket | null = null;
  writable = true;
  destroyed = false;
  finished = false;
  writableFinished = false;
  writableNeedDrain = false;
  writableLength = 0;
  writableCorked = 0;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  /** `stream.finished` looks at it. */
  _closed = false;

  #isHeadWritten = false;
  #contentLength: number | undefined;
  #trailers = "";
  /** What was written before the message had its socket. */
  readonly #waiting: [bytes: Buffer, written?: Callback][] = [];

  /** Fixes the head, if the program has not. */
  abstract _implicitHeader(): void;

  /** Whether the message may have a body. */
  protected abstract hasBody(): boolean;

  get connection(): Socket | null {
    return this.socket;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  setTimeout(delayMs: number, callback?: () => void): this {
    if (callback) this.once("timeout", callback);
    if (this.socket) this.socket.setTimeout(delayMs);
    else this.once("socket", (socket: Socket) => socket.setTimeout(delayMs));
    return this;
  }

  cork(): void {}

  uncork(): void {}

  addTrailers(trailers: HeaderTable): void {
    this.#trailers = headerEntries(trailers)
      .map(([name, value]) => `${name}: ${String(value)}\r\n`)
      .join("");
  }

  flushHeaders(): void {
    this.#send([]);
  }

  write(...args: unknown[]): boolean {
    const [chunk, encoding, callback] = readArguments(args);
    const body = bodyOf(chunk, encoding);
    if (this.finished || this.destroyed) this.#refuse(callback);
    else this.#send([body], callback);
    return !this.destroyed;
  }

  end(...args: unknown[]): this {
    const [chunk, encoding, callback] = readArguments(args);
    const body = bodyOf(chunk || "", encoding);
    if (this.finished) {
      if (body.length > 0) this.#refuse(callback);
      return this;
    }
    if (callback) this.once("finish", callback);
    this.#contentLength = body.length;
    this.#send([body, "end"], () => {
      this.writableFinished = true;
      this.emit("finish");
    });
    this.finished = true;
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    if (this.socket) this.socket.destroy(error);
    else this.once("socket", (socket: Socket) => socket.destroy(error));
    return this;
  }

  assignSocket(socket: Socket): void {
    this.socket = socket;
    this.emit("socket", socket);
    for (const [bytes, written] of this.#waiting.splice(0)) this.#put(bytes, written);
  }

  /** The exchange is over, whether or not the connection is. */
  markClosed(): void {
    if (this._closed) return;
    this._closed = this.destroyed = true;
    this.emit("close");
  }

  /** `extra` are lines that the program did not set. `framing` says what marks the end of a body of no stated length. */
  protected fixHead(
    firstLine: string,
    extra: string[],
    keepAliveLines: string[],
    framing: "chunks" | "close" | "none",
  ): void {
    const lines = [firstLine, ...this.headerLines(), ...extra];
    const isFramed = this.hasHeader("content-length") || this.hasHeader("transfer-encoding") || !this.hasBody();
    if (framing === "close" && !isFramed) this.shouldKeepAlive = false;
    if (this.hasHeader("connection")) this.shouldKeepAlive = !/close/i.test(String(this.getHeader("connection")));
    else lines.push(...(this.shouldKeepAlive ? ["Connection: keep-alive", ...keepAliveLines] : ["Connection: close"]));

    this.chunkedEncoding = this.hasBody() && /chunked/i.test(String(this.getHeader("transfer-encoding")));
    if (!isFramed && framing === "chunks") {
      this.chunkedEncoding = this.#contentLength === undefined || this.hasHeader("trailer");
      lines.push(this.chunkedEncoding ? "Transfer-Encoding: chunked" : `Content-Length: ${this.#contentLength}`);
    }
    this._header = [...lines, "", ""].join("\r\n");
  }

  protected sendRaw(text: string): void {
    this.#put(latin1(text));
  }

  #send(parts: (Buffer | "end")[], written?: Callback): void {
    if (!this.headersSent) this._implicitHeader();
    const pieces = this.#isHeadWritten ? [] : [latin1(this._header!)];
    this.#isHeadWritten = true;
    for (const part of this.hasBody() ? parts : []) {
      if (!this.chunkedEncoding) pieces.push(part === "end" ? latin1("") : part);
      else if (part === "end") pieces.push(latin1(`0\r\n${this.#trailers}\r\n`));
      else if (part.length > 0) pieces.push(latin1(`${part.length.toString(16)}\r\n`), part, latin1("\r\n"));
    }
    this.#put(Buffer.concat(pieces), written);
  }

  #put(bytes: Buffer, written?: Callback): void {
    if (!this.socket) this.#waiting.push([bytes, written]);
    else if (this.socket.writable) this.socket.write(bytes, (error) => error || written?.());
  }

  #refuse(callback?: Callback): void {
    const { destroyed } = this;
    const error = destroyed
      ? codedError("ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed")
      : codedError("ERR_STREAM_WRITE_AFTER_END", "write after end");
    running().loop.nextTick(() => {
      callback?.(error);
      if (!destroyed) this.emit("error", error);
    });
  }
}
