import { codedError } from "../../errors";
import { stream } from "../stream";

export type HeaderValue = string | number | string[];
export type HeaderTable = Record<string, HeaderValue>;

export function validateHeaderName(name: unknown): void {
  if (typeof name === "string" && /^[\^_`a-zA-Z\-0-9!#$%&'*+.|~]+$/.test(name)) return;
  throw codedError(
    "ERR_INVALID_HTTP_TOKEN",
    `Header name must be a valid HTTP token ["${String(name)}"]`,
    {},
    TypeError,
  );
}

export function validateHeaderValue(name: string, value: HeaderValue | undefined): void {
  if (value === undefined) {
    throw codedError("ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`, {}, TypeError);
  }
  if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value))) {
    throw codedError("ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`, {}, TypeError);
  }
}

/** Takes a table, a list of pairs, or a flat list of names and values. */
export function headerEntries(headers: HeaderTable | HeaderValue[] = {}): [string, HeaderValue][] {
  if (!Array.isArray(headers)) return Object.entries(headers ?? {});
  if (Array.isArray(headers[0])) return headers as [string, string][];
  return headers.flatMap((name, at): [string, HeaderValue][] =>
    at % 2 === 0 ? [[String(name), headers[at + 1]!]] : [],
  );
}

/** The headers of a message that is on its way out. */
export class HeaderList extends stream.Stream {
  /** The whole head, once it is fixed. Middleware looks at it. */
  _header: string | null = null;

  readonly #headers = new Map<string, [name: string, value: HeaderValue]>();

  get headersSent(): boolean {
    return this._header !== null;
  }

  setHeader(name: string, value: HeaderValue): this {
    this.requireUnsent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#headers.set(name.toLowerCase(), [name, value]);
    return this;
  }

  setHeaders(headers: Headers | Map<string, HeaderValue>): this {
    for (const [name, value] of headers) this[name === "set-cookie" ? "appendHeader" : "setHeader"](name, value);
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    const earlier = this.getHeader(name);
    return this.setHeader(name, earlier === undefined ? value : ([earlier, value].flat() as string[]));
  }

  getHeader(name: string): HeaderValue | undefined {
    return this.#headers.get(name.toLowerCase())?.[1];
  }

  getHeaders(): HeaderTable {
    const entries = [...this.#headers].map(([name, [, value]]) => [name, value]);
    return Object.assign(Object.create(null) as HeaderTable, Object.fromEntries(entries) as HeaderTable);
  }

  getHeaderNames(): string[] {
    return [...this.#headers.keys()];
  }

  getRawHeaderNames(): string[] {
    return [...this.#headers.values()].map(([name]) => name);
  }

  hasHeader(name: string): boolean {
    return this.#headers.has(name.toLowerCase());
  }

  removeHeader(name: string): void {
    this.requireUnsent("remove");
    this.#headers.delete(name.toLowerCase());
  }

  /** These replace earlier ones of their names, but not each other. */
  protected addHeaders(headers?: HeaderTable | HeaderValue[]): void {
    const entries = headerEntries(headers);
    if (Array.isArray(headers)) for (const [name] of entries) this.removeHeader(name);
    for (const [name, value] of entries) this[Array.isArray(headers) ? "appendHeader" : "setHeader"](name, value);
  }

  protected headerLines(): string[] {
    return [...this.#headers].flatMap(([key, [name, value]]) => {
      const values = [value].flat();
      return (key === "cookie" ? [values.join("; ")] : values).map((each) => `${name}: ${each}`);
    });
  }

  protected requireUnsent(verb: string): void {
    if (!this.headersSent) return;
    throw codedError("ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);
  }
}
