// The UI port: the management API under /api/, the live feed, and the page that draws it.

import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import * as z from "zod/mini";
import { hasRole, logIn } from "../../sandbox/admin/api/login";
import { badRequest, emptyResponse, found, HttpError, jsonResponse, notFound } from "../../sandbox/admin/api/responses";
import type { ManagementResponse } from "../../sandbox/admin/http";
import { handleManagementRequest, MAX_REQUEST_BYTES } from "../../sandbox/admin/management";
import { handleMetricsRequest } from "../../sandbox/admin/metrics";
import { rabbitmqctl } from "../../sandbox/admin/rabbitmqctl";
import type { Broker, Node } from "../../sandbox/broker";
import { applyFault, PROMETHEUS_PLUGIN } from "../../sandbox/broker";
import { FEED_PATH, type FeedCommand } from "../../sandbox/host/shared/feed-protocol";
import { shellHandler } from "../site/shell-handler";
import { CTL_PATH, ctlRequestSchema, type CtlResponse } from "./ctl-protocol";
import { isLoopback } from "./listen";
import { GUARD_HEADERS, refusalOf } from "./site-guard";
import { streamTo } from "./viewer";
import type { Watcher } from "./watcher";

export interface UiSetup {
  broker: Broker;
  watcher: Watcher;
  /** The value of `--host`. */
  host?: string;
  ports: { amqp: number; http: number };
}

export const MAX_VIEWERS = 32;

const commandSchema: z.ZodMiniType<FeedCommand> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("manage"),
    request: z.object({ method: z.string(), path: z.string(), body: z.optional(z.string()) }),
  }),
  z.object({ type: z.literal("cut"), connection: z.int() }),
  z.object({ type: z.literal("restart") }),
  z.object({
    type: z.literal("fault"),
    fault: z.enum(["stop", "kill", "start", "resume", "revive", "isolate", "heal"]),
    node: z.string(),
  }),
]);

function comesFromLoopback(request: IncomingMessage): boolean {
  return isLoopback(request.socket.remoteAddress ?? "");
}

/** While guest's well-known password makes anybody on this machine an administrator, a login would protect nothing. */
function takesDefaultLogin(broker: Broker): boolean {
  try {
    return hasRole(logIn(broker, `Basic ${btoa("guest:guest")}`, true), "administrator");
  } catch (error) {
    if (error instanceof HttpError) return false;
    throw error;
  }
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REQUEST_BYTES)
      throw badRequest(`Exceeded HTTP request body size limit of ${MAX_REQUEST_BYTES} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readCommand<Command>(
  request: IncomingMessage,
  schema: { parse(value: unknown): Command },
): Promise<Command> {
  // Another site cannot send this type without asking first, even in a browser that names no origin.
  if (request.headers["content-type"] !== "application/json") throw new HttpError(415);
  const json = (await readBody(request)).toString();
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    throw badRequest("Not a command of the live page");
  }
}

async function control(request: IncomingMessage, local: Node): Promise<ManagementResponse> {
  const { args, file } = await readCommand(request, ctlRequestSchema);
  let written: string | undefined;
  const files = {
    read: () => (file === undefined ? undefined : Buffer.from(file, "base64")),
    write: (_: string, text: string) => void (written = text),
  };
  const result = rabbitmqctl(local, args, files, "warren ctl");
  return jsonResponse({ ...result, ...(written !== undefined && { written }) } satisfies CtlResponse);
}

function reply(response: ServerResponse, { status, headers, body }: ManagementResponse): void {
  response.statusCode = status;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  response.end(body);
}

export function uiHandler({ broker, watcher, host, ports }: UiSetup): RequestListener {
  let servePage: RequestListener | undefined;
  let viewers = 0;
  const first = broker.nodes[0]!;

  async function manage(request: IncomingMessage): Promise<ManagementResponse> {
    const { method = "GET", url: path = "", headers } = request;
    const { authorization, "content-type": contentType } = headers;
    const call = { method, path, authorization, contentType, body: await readBody(request) };
    return handleManagementRequest(broker, call, { ports, loopback: comesFromLoopback(request) });
  }

  async function obey(request: IncomingMessage): Promise<ManagementResponse> {
    const command = await readCommand(request, commandSchema);
    switch (command.type) {
      case "manage":
        return handleManagementRequest(broker, command.request, { ports, asAdministrator: true });
      case "cut":
        if (!broker.cutConnection(command.connection)) throw notFound("That connection has closed already.");
        return emptyResponse();
      case "fault":
        applyFault(broker, command.fault, [found(broker.node(command.node), `${command.node} has left the cluster.`)]);
        return emptyResponse();
      case "restart":
        broker.stop();
        broker.start();
        return emptyResponse();
    }
  }

  function addViewer(response: ServerResponse): void {
    if (viewers >= MAX_VIEWERS) throw new HttpError(503, "too_many_viewers", `At most ${MAX_VIEWERS} pages may watch.`);
    viewers++;
    response.once("close", () => viewers--);
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    streamTo(response, watcher);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request, host);
    if (refusal) throw new HttpError(403, "forbidden", refusal);
    if (request.url?.startsWith("/api/")) return reply(response, await manage(request));

    if (host !== undefined || !takesDefaultLogin(broker)) {
      const user = logIn(broker, request.headers.authorization, comesFromLoopback(request));
      if (!hasRole(user, "administrator")) throw new HttpError(401, "not_authorized", "Not administrator user");
    }
    if (request.url === CTL_PATH && request.method === "POST") reply(response, await control(request, first));
    else if (request.url?.startsWith("/metrics") && first.plugins.has(PROMETHEUS_PLUGIN))
      reply(response, handleMetricsRequest(first, request.url));
    else if (request.url !== FEED_PATH) (servePage ??= shellHandler("broker"))(request, response);
    else if (request.method === "GET") addViewer(response);
    else reply(response, request.method === "POST" ? await obey(request) : emptyResponse(405, { allow: "GET, POST" }));
  }

  return (request, response) => {
    for (const [name, value] of Object.entries(GUARD_HEADERS)) response.setHeader(name, value);
    route(request, response).catch((error: unknown) => {
      // What is left of a refused body is dropped, so that the client gets to read the answer.
      request.resume();
      if (error instanceof HttpError) return reply(response, error.response());
      if (!request.errored) console.error(error);
      if (response.headersSent) response.destroy();
      else reply(response, emptyResponse(500));
    });
  };
}
