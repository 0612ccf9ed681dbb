// RabbitMQ's management HTTP API, with no HTTP server: a request goes in and a response comes out.

import { AmqpError } from "../amqp/amqp-error";
import type { Broker } from "../broker";
import { ACCESS_ROUTES } from "./api/access-routes";
import { BINDING_ROUTES } from "./api/binding-routes";
import { Call, type ManagementOptions, type Route } from "./api/call";
import { CLIENT_ROUTES } from "./api/client-routes";
import { logIn } from "./api/login";
import { MESSAGE_ROUTES } from "./api/message-routes";
import { NODE_ROUTES } from "./api/node-routes";
import { OPERATOR_ROUTES } from "./api/operator-routes";
import { badRequest, emptyResponse, HttpError, notFound, refusalOf, unavailable } from "./api/responses";
import { TOPOLOGY_ROUTES } from "./api/topology-routes";
import type { ManagementRequest, ManagementResponse } from "./http";

/** As RabbitMQ's `management.http.max_body_size`. */
export const MAX_REQUEST_BYTES = 20_000_000;

/** What only a majority may change. Queues, exchanges and bindings see to that themselves. */
const METADATA = /^\/api\/(users|vhosts|permissions|topic-permissions|policies|definitions)\b/;

const ROUTES = Object.entries({
  ...NODE_ROUTES,
  ...TOPOLOGY_ROUTES,
  ...OPERATOR_ROUTES,
  ...BINDING_ROUTES,
  ...MESSAGE_ROUTES,
  ...CLIENT_ROUTES,
  ...ACCESS_ROUTES,
}).map(([pattern, route]) => ({ parts: `api/${pattern}`.split("/"), route }));

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badRequest(`'${text}' is not valid percent-encoding`);
  }
}

function parseQuery(query: string): Map<string, string> {
  const pairs = query.split("&").map((pair) => pair.replaceAll("+", " ").split("="));
  return new Map(pairs.map(([name, ...value]) => [decode(name!), decode(value.join("="))]));
}

function findRoute(path: string): { route: Route; parameters: Map<string, string> } {
  const segments = path
    .replace(/^\/|\/$/g, "")
    .split("/")
    .map(decode);
  const found = ROUTES.find(
    ({ parts }) =>
      parts.length === segments.length && parts.every((part, i) => part.startsWith(":") || part === segments[i]),
  );
  if (!found) throw notFound();
  return { route: found.route, parameters: new Map(found.parts.map((part, i) => [part.slice(1), segments[i]!])) };
}

function dispatch(broker: Broker, request: ManagementRequest, options: ManagementOptions): ManagementResponse {
  const node = options.node ?? broker.nodes.find(({ running, paused }) => running && !paused);
  if (!node?.running) throw unavailable("The broker is stopped.");
  const [path, ...query] = request.path.split("?");
  const { route, parameters } = findRoute(path!);
  const methods = (["GET", "PUT", "POST", "DELETE"] as const).filter((method) => route[method]);
  const allow = [...(route.GET ? ["HEAD"] : []), ...methods, "OPTIONS"].join(", ");
  const method = methods.find((name) => name === (request.method === "HEAD" ? "GET" : request.method));
  if (!method) return emptyResponse(request.method === "OPTIONS" ? 200 : 405, { allow });

  const user = options.asAdministrator ? undefined : logIn(broker, request.authorization, options.loopback ?? true);
  const call = new Call(node, request, parameters, parseQuery(query.join("?")), user, options);
  call.authorize(route.needs);
  if ((request.body?.length ?? 0) > MAX_REQUEST_BYTES) throw badRequest("Exceeded HTTP request body size limit");
  if (method !== "GET" && METADATA.test(path!) && !broker.network.hasMajority(node)) {
    throw unavailable("The metadata store timed out: this node cannot reach a majority of the cluster.");
  }
  return route[method]!(call);
}

export function handleManagementRequest(
  broker: Broker,
  request: ManagementRequest,
  options: ManagementOptions = {},
): ManagementResponse {
  let response: ManagementResponse;
  try {
    response = dispatch(broker, request, options);
  } catch (error) {
    const refusal = error instanceof AmqpError ? refusalOf(error) : error;
    if (!(refusal instanceof HttpError)) throw error;
    response = refusal.response();
  }
  return request.method === "HEAD" ? { ...response, body: "" } : response;
}
