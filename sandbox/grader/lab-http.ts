import { toBase64 } from "../bytes/base64";
import { decodeText, encodeText } from "../bytes/text";
import { ConnectionReset, readerOf } from "../containers/http/connection";
import { encodeMessage, headerOf, HttpError, HttpReader, type Header } from "../containers/http/message";
import type { Socket } from "../kernel/socket";
import { parseUrl, type Address } from "../tools/http/curl-request";
import { toMilliseconds, type Duration } from "./duration";
import { PATIENCE } from "./expectations";
import { CheckFailure } from "./failure";
import type { Scene } from "./scene";

export interface HttpOptions {
  /** `POST` if there is a body, and otherwise `GET`. */
  method?: string;
  /** Sent as JSON, with that content type. */
  json?: unknown;
  body?: string;
  headers?: Record<string, string>;
  /** For basic authentication. */
  login?: { user: string; password: string };
  /** How long the answer may take. */
  within?: Duration;
  /** Without this, a request that gets no answer fails the check. With it, the status is 0. */
  mayFail?: boolean;
}

export interface HttpResponse {
  status: number;
  /** By name, in small letters. */
  headers: Record<string, string>;
  text: string;
  /** Undefined unless the text is JSON. */
  // oxlint-disable-next-line typescript/no-explicit-any -- a check reads whatever fields its lesson asks for
  json: any;
}

function encodeRequest(
  method: string,
  { host, port, target, login: inUrl }: Address,
  options: HttpOptions,
): Uint8Array {
  const text = options.json === undefined ? options.body : JSON.stringify(options.json);
  const body = text === undefined ? undefined : encodeText(text);
  const login = options.login ? `${options.login.user}:${options.login.password}` : inUrl;
  const given = Object.entries(options.headers ?? {});
  const usual = Object.entries({
    Host: `${host}:${port}`,
    Accept: "*/*",
    Connection: "close",
    Authorization: login && `Basic ${toBase64(encodeText(login))}`,
    "Content-Type": options.json === undefined ? undefined : "application/json",
    "Content-Length": body && String(body.length),
  }).filter((header): header is Header => header[1] !== undefined && headerOf(given, header[0]) === undefined);
  const headers = [...usual, ...given];
  if (
    headers
      .flat()
      .concat(method)
      .some((part) => /[\r\n]/.test(part))
  )
    throw new TypeError("A header cannot hold a line break.");
  return encodeMessage({ startLine: `${method} ${target} HTTP/1.1`, headers }, body);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Gives the response, or else what went wrong. */
async function readResponse(socket: Socket, method: string): Promise<HttpResponse | string> {
  const reader = new HttpReader(readerOf(socket));
  try {
    const head = await reader.head();
    if (!head) return "the server closed the connection without an answer";
    const status = Number(head.startLine.split(" ")[1]);
    const text = method === "HEAD" || status === 204 || status === 304 ? "" : decodeText(await reader.wholeBody(head));
    const headers = Object.fromEntries(head.headers.map(([name, value]) => [name.toLowerCase(), value]));
    return { status, headers, text, json: parseJson(text) };
  } catch (error) {
    if (error instanceof ConnectionReset) return "the connection was reset";
    if (error instanceof HttpError) return `the answer was broken: ${error.message}`;
    throw error;
  }
}

/** One request from the learner's own computer. It follows no redirect. */
export async function sendRequest(scene: Scene, url: string, options: HttpOptions): Promise<HttpResponse> {
  const address = parseUrl(url);
  const { method = options.json === undefined && options.body === undefined ? "GET" : "POST", within = PATIENCE } =
    options;
  const request = encodeRequest(method, address, options);
  const socket = scene.machine.host.network.connect(address.host, address.port, { label: "the check" });
  let outcome: HttpResponse | string | undefined;
  if (typeof socket === "string") outcome = `nothing listens on port ${address.port}`;
  else {
    void readResponse(socket, method).then((result) => (outcome = result));
    socket.write(request);
    await scene.runUntil(() => outcome !== undefined, toMilliseconds(within)).finally(() => socket.close());
  }
  if (typeof outcome === "object") return outcome;
  if (options.mayFail) return { status: 0, headers: {}, text: "", json: undefined };
  throw new CheckFailure({
    happened: `${method} ${url} failed: ${outcome ?? `no answer came in ${within}`}.`,
    expected: "an answer.",
    hint: "Try it with curl in a terminal. A server in a container must listen on 0.0.0.0, at a port that is published.",
  });
}
