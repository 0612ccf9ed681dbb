import { sha256 } from "@noble/hashes/sha2.js";
import { tableFromJson } from "../../broker";
import type { JsonTable } from "../../events/values";
import { toBase64 } from "../../bytes/base64";
import type { ManagementResponse } from "../http";
import { withSortedKeys } from "../json";
import { bindingViews, type BindingView } from "../views";
import type { Call, Routes } from "./call";
import { emptyResponse, found } from "./responses";
import { exchangeOf, queueOf } from "./topology-routes";

type Kind = BindingView["destination_type"];

function quote(text: string): string {
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed())
    .replaceAll(/[!'()*~]/g, escape)
    .replaceAll("%20", "+");
}

/** What tells two bindings between the same pair apart. The hash after `~` is opaque, and differs from RabbitMQ's. */
function propertiesKey(routingKey: string, args: JsonTable): string {
  if (Object.keys(args).length === 0) return quote(routingKey) || "~";
  const hash = sha256(new TextEncoder().encode(JSON.stringify(withSortedKeys(args))));
  return `${quote(routingKey)}~${toBase64(hash.subarray(0, 6)).replaceAll("+", "-").replaceAll("/", "_")}`;
}

function bindings(call: Call, wanted: (binding: BindingView) => boolean): (BindingView & { properties_key: string })[] {
  return call
    .vhosts()
    .flatMap(bindingViews)
    .filter(wanted)
    .map((binding) => ({ ...binding, properties_key: propertiesKey(binding.routing_key, binding.arguments) }));
}

function list(call: Call, wanted: (binding: BindingView) => boolean = () => true): ManagementResponse {
  return call.many(bindings(call, wanted), "vhost", "source", "destination", "routing_key", "properties_key");
}

function leadsTo(kind: Kind, name: string): (binding: BindingView) => boolean {
  return (binding) => binding.destination_type === kind && binding.destination === name;
}

function pairRoutes(kind: Kind): Routes {
  const path = `bindings/:vhost/e/:exchange/${kind[0]}/:destination`;
  const destination = (call: Call): string =>
    kind === "queue" ? call.parameter("destination") : call.exchangeName("destination");
  const joinsPair = (call: Call) => (binding: BindingView) =>
    binding.source === call.exchangeName() && leadsTo(kind, destination(call))(binding);
  const named = (call: Call): BindingView => {
    // Clients send the key both as it is listed and encoded once more, as the Location header has it.
    const key = call.parameter("key");
    const pair = bindings(call, joinsPair(call));
    return found(pair.find((b) => b.properties_key === key) ?? pair.find((b) => b.properties_key === quote(key)));
  };
  const change = (call: Call, action: "bind" | "unbind", key: string, args: JsonTable): void => {
    const to = { kind, name: destination(call) };
    call.vhost()[action]({ exchange: call.exchangeName(), to, key, arguments: tableFromJson(args) }, call.client);
  };

  return {
    [path]: {
      GET: (call) => list(call, joinsPair(call)),
      POST(call) {
        const body = call.body();
        const [key, args] = [body.text("routing_key"), body.table("arguments")];
        change(call, "bind", key, args);
        const location = [destination(call), propertiesKey(key, args)].map(encodeURIComponent).join("/");
        return emptyResponse(201, { location });
      },
    },
    [`${path}/:key`]: {
      GET: (call) => call.one(named(call)),
      DELETE(call) {
        const binding = named(call);
        change(call, "unbind", binding.routing_key, binding.arguments);
        return emptyResponse();
      },
    },
  };
}

export const BINDING_ROUTES: Routes = {
  bindings: { GET: (call) => list(call) },
  "bindings/:vhost": { GET: (call) => list(call) },
  ...pairRoutes("queue"),
  ...pairRoutes("exchange"),
  "queues/:vhost/:queue/bindings": { GET: (call) => list(call, leadsTo("queue", queueOf(call).name)) },
  "exchanges/:vhost/:exchange/bindings/destination": {
    GET: (call) => list(call, leadsTo("exchange", exchangeOf(call).name)),
  },
  "exchanges/:vhost/:exchange/bindings/source": {
    GET(call) {
      const { name } = exchangeOf(call);
      return list(call, (binding) => binding.source === name);
    },
  },
};
