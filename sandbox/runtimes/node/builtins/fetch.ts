// `fetch`, over the machine's sockets. The browser's own is gone from the worker, and its frame allows no request.

import { Buffer } from "./buffer";
import { http, https } from "./http";
import type { IncomingMessage } from "./http/incoming";
import { unzipSync } from "./zlib";

const MOST_REDIRECTS = 20;
const STATUSES_WITHOUT_BODY = [204, 205, 304];

interface Exchange {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: Buffer | undefined;
  signal: AbortSignal;
}

export async function fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  if (typeof input === "string" && !URL.canParse(input)) throw new TypeError(`Failed to parse URL from ${input}`);
  const asked = new Request(input, init);
  const { url, method, signal } = asked;
  signal.throwIfAborted();
  // A browser's Request drops the headers that a page may not set, such as Cookie.
  const given = [...asked.headers, ...new Headers(init?.headers)];
  const headers = {
    accept: "*/*",
    "user-agent": "node",
    "accept-encoding": "gzip, deflate",
    ...Object.fromEntries(given),
  };
  const body = ["GET", "HEAD"].includes(method) ? undefined : Buffer.from(await asked.arrayBuffer());
  try {
    return await follow({ url, method, headers, body, signal }, asked.redirect === "follow" ? MOST_REDIRECTS : 0);
  } catch (cause) {
    signal.throwIfAborted();
    throw new TypeError("fetch failed", { cause });
  }
}

async function follow(exchange: Exchange, redirectsLeft: number): Promise<Response> {
  const { url, method, headers, body, signal } = exchange;
  if (!/^https?:/.test(url)) throw new Error("unknown scheme");
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const client = url.startsWith("https:") ? https : http;
    client.request(url, { method, headers, signal }, resolve).on("error", reject).end(body);
  });
  const received = Buffer.concat(await message.toArray());
  const isPacked = received.length > 0 && /^(gzip|deflate)$/.test(String(message.headers["content-encoding"]));
  const bytes = new Uint8Array(isPacked ? unzipSync(received) : received);
  const status = message.statusCode!;
  const { location } = message.headers;
  if (redirectsLeft > 0 && status >= 301 && status <= 308 && typeof location === "string") {
    const resend = status >= 307 ? {} : { method: "GET", body: undefined };
    return follow({ ...exchange, ...resend, url: new URL(location, url).href }, redirectsLeft - 1);
  }
  const pairs = Object.entries(message.headers).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const response = new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : bytes, {
    status,
    statusText: message.statusMessage!,
    headers: pairs,
  });
  return Object.defineProperties(response, { url: { value: url }, headers: { value: new Headers(pairs) } });
}
