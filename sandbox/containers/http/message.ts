// HTTP/1.1 messages as bytes, for `curl` and for the management port.

import { concatBytes, decodeText, encodeText } from "../../bytes/text";
import { splitOnce } from "../../text/split-once";

const MAX_HEAD_BYTES = 64 * 1024;
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const LINE_FEED = 10;

export type Header = [name: string, value: string];

export interface HttpHead {
  startLine: string;
  headers: Header[];
}

export class HttpError extends Error {}

export function headerOf(headers: Header[], name: string): string | undefined {
  return headers.find(([candidate]) => candidate.toLowerCase() === name.toLowerCase())?.[1];
}

export function headLines({ startLine, headers }: HttpHead): string[] {
  return [startLine, ...headers.map(([name, value]) => `${name}: ${value}`), ""];
}

export function encodeMessage(head: HttpHead, body: Uint8Array = new Uint8Array()): Uint8Array {
  return concatBytes([encodeText(`${headLines(head).join("\r\n")}\r\n`), body]);
}

/** Reads messages from a stream. `next` gives its chunks, and then null. */
export class HttpReader {
  private pending: Uint8Array = new Uint8Array();

  constructor(private readonly next: () => Promise<Uint8Array | null>) {}

  /** Undefined if the stream ends before a message starts. */
  async head(): Promise<HttpHead | undefined> {
    if (!(await this.fill())) return undefined;
    const startLine = await this.line();
    if (!/^HTTP\/1\.\d \d{3}|^\S+ \S+ HTTP\/1\.\d$/.test(startLine)) throw new HttpError("not an HTTP message");
    const headers: Header[] = [];
    let size = 0;
    for (let line = await this.line(); line; line = await this.line()) {
      if ((size += line.length) > MAX_HEAD_BYTES) throw new HttpError("the headers are too large");
      const [name, value = ""] = splitOnce(line, ":");
      headers.push([name, value.trim()]);
    }
    return { startLine, headers };
  }

  /** A response that states no length lasts until the stream ends; such a request has no body. */
  async *body({ startLine, headers }: HttpHead): AsyncGenerator<Uint8Array> {
    const length = headerOf(headers, "Content-Length");
    if (/chunked/i.test(headerOf(headers, "Transfer-Encoding") ?? "")) {
      for (let size = await this.chunkSize(); size > 0; size = await this.chunkSize()) {
        yield* this.exactly(size);
        await this.line();
      }
      while (await this.line());
    } else if (length !== undefined) {
      if (!/^\d+$/.test(length)) throw new HttpError("invalid Content-Length");
      yield* this.exactly(Number(length));
    } else if (startLine.startsWith("HTTP/")) {
      while (await this.fill()) yield this.take(Infinity);
    }
  }

  async wholeBody(head: HttpHead): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of this.body(head)) {
      if ((size += chunk.length) > MAX_BODY_BYTES) throw new HttpError("the body is too large");
      chunks.push(chunk);
    }
    return concatBytes(chunks);
  }

  private async chunkSize(): Promise<number> {
    const size = parseInt(await this.line(), 16);
    if (!(size >= 0)) throw new HttpError("invalid chunk size");
    return size;
  }

  private async *exactly(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      if (!(await this.fill())) throw new HttpError(`end of response with ${left} bytes missing`);
      const chunk = this.take(left);
      left -= chunk.length;
      yield chunk;
    }
  }

  private async line(): Promise<string> {
    const chunks: Uint8Array[] = [];
    for (let size = 0; chunks.at(-1)?.at(-1) !== LINE_FEED; size += chunks.at(-1)!.length) {
      if (size > MAX_HEAD_BYTES || !(await this.fill())) throw new HttpError("not an HTTP message");
      chunks.push(this.take(this.pending.indexOf(LINE_FEED) + 1 || Infinity));
    }
    return decodeText(concatBytes(chunks)).trimEnd();
  }

  private async fill(): Promise<boolean> {
    while (this.pending.length === 0) {
      const chunk = await this.next();
      if (!chunk) return false;
      this.pending = chunk;
    }
    return true;
  }

  private take(most: number): Uint8Array {
    const chunk = this.pending.subarray(0, most);
    this.pending = this.pending.subarray(chunk.length);
    return chunk;
  }
}
