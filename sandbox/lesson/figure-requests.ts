// The calls of the management API that make a `<Topology>`. The page sends them, and the compiler tries them first.

import type { PropsOf, TopologySetup } from "./components";

export interface FigureRequest {
  /** The attributes of the element that asks for it. */
  from: object;
  request: { method: string; path: string; body: string };
}

function requestOf(from: object, method: string, [kind, ...names]: string[], body: object): FigureRequest {
  const path = ["/api", kind, "%2F", ...names.map(encodeURIComponent)].join("/");
  return { from, request: { method, path, body: JSON.stringify(body) } };
}

export function declarationsOf({ exchanges, queues, bindings }: TopologySetup): FigureRequest[] {
  return [
    ...exchanges.map((each) =>
      requestOf(each, "PUT", ["exchanges", each.name], { type: each.type, arguments: each.arguments }),
    ),
    ...queues.map((each) =>
      requestOf(each, "PUT", ["queues", each.name], { durable: true, arguments: each.arguments }),
    ),
    ...bindings.map((each) => {
      const kind = queues.some(({ name }) => name === each.to) ? "q" : "e";
      const body = { routing_key: each.key, arguments: each.arguments };
      return requestOf(each, "POST", ["bindings", "e", each.from, kind, each.to], body);
    }),
  ];
}

export function publicationOf(publish: PropsOf<"Publish">): FigureRequest {
  const { exchange, key, body, headers } = publish;
  const message = { routing_key: key, payload: body, payload_encoding: "string", properties: { headers } };
  return requestOf(publish, "POST", ["exchanges", exchange || "amq.default", "publish"], message);
}
