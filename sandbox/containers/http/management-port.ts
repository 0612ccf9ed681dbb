import type { ManagementRequest, ManagementResponse } from "../../admin/http";
import { handleManagementRequest } from "../../admin/management";
import { handleMetricsRequest } from "../../admin/metrics";
import type { Node } from "../../broker";
import type { Socket } from "../../kernel/socket";
import { encodeText } from "../../bytes/text";
import { ConnectionReset, readerOf } from "./connection";
import { encodeMessage, headerOf, HttpError, HttpReader, type Header, type HttpHead } from "./message";

/** An AMQP client that dials this port never ends a line, so RabbitMQ hangs up on it after this long. */
const REQUEST_TIMEOUT_MS = 5000;

const REASONS: Record<number, string> = {
  200: "OK",
  201: "Created",
  204: "No Content",
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  415: "Unsupported Media Type",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

const FRONT_PAGE: ManagementResponse = {
  status: 200,
  headers: { "content-type": "text/html" },
  body: "<title>RabbitMQ Management</title>\n<p>Here the dashboard is part of the page. The API is under /api.</p>\n",
};

/** Answers the requests of one connection to the management port. `loopback` lets `guest` log in. */
export function serveManagement(node: Node, socket: Socket, loopback: boolean): Promise<void> {
  return serveHttp(node, socket, (request) =>
    request.path === "/" ? FRONT_PAGE : handleManagementRequest(node.broker, request, { node, loopback }),
  );
}

export function serveMetrics(node: Node, socket: Socket, isPerObject: boolean): Promise<void> {
  return serveHttp(node, socket, ({ path }) => handleMetricsRequest(node, path, isPerObject));
}

async function serveHttp(
  node: Node,
  socket: Socket,
  answer: (request: ManagementRequest) => ManagementResponse,
): Promise<void> {
  const reader = new HttpReader(readerOf(socket), "REQUEST");
  function nextHead(): Promise<HttpHead | undefined> {
    const timer = node.broker.clock.setTimer(REQUEST_TIMEOUT_MS, () => socket.close());
    return reader.head().finally(() => timer.cancel());
  }

  try {
    for (let head = await nextHead(); head && node.running; head = await nextHead()) {
      const [method = "", path = "", version] = head.startLine.split(" ");
      const { headers } = head;
      if (headerOf(headers, "Expect")) socket.write(encodeMessage({ startLine: "HTTP/1.1 100 Continue", headers: [] }));
      const request = {
        method,
        path,
        body: await reader.wholeBody(head),
        authorization: headerOf(headers, "Authorization"),
        contentType: headerOf(headers, "Content-Type"),
      };
      const isLast = version === "HTTP/1.0" || /close/i.test(headerOf(headers, "Connection") ?? "");
      socket.write(encodeResponse(answer(request), method, isLast));
      if (isLast) break;
    }
  } catch (error) {
    if (!(error instanceof ConnectionReset)) {
      socket.write(encodeResponse({ status: error instanceof HttpError ? 400 : 500, headers: {}, body: "" }, "", true));
    }
  }
  socket.close();
}

function encodeResponse({ status, headers, body }: ManagementResponse, method: string, isLast: boolean): Uint8Array {
  const bytes = encodeText(body);
  const all = {
    ...headers,
    ...(isLast && { connection: "close" }),
    ...(status !== 204 && { "content-length": String(bytes.length) }),
    server: "Cowboy",
  };
  const sorted = Object.entries(all).toSorted(([a], [b]) => (a < b ? -1 : 1)) satisfies Header[];
  const startLine = `HTTP/1.1 ${status} ${REASONS[status] ?? ""}`;
  return encodeMessage({ startLine, headers: sorted }, method === "HEAD" ? undefined : bytes);
}
