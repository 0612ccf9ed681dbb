import { dequal } from "dequal";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { apiPath } from "../observatory/management";

interface Defined {
  name?: string;
  user?: string;
  vhost?: string;
  source?: string;
  destination?: string;
  destination_type?: string;
  routing_key?: string;
  arguments?: unknown;
}

export type Definitions = Record<string, Defined[] | undefined>;

/** The file can be edited in a terminal, so it may hold anything. */
function listIn(topology: unknown, part: string): Defined[] {
  try {
    return (JSON.parse(topology as string) as Definitions)[part]!.filter(Boolean);
  } catch {
    return [];
  }
}

async function unbind(feed: BrokerFeed, binding: Defined): Promise<void> {
  const { vhost = "", source = "", destination_type: type, destination = "" } = binding;
  const path = apiPath("bindings", vhost, "e", source, type === "queue" ? "q" : "e", destination);
  const { status, body } = await feed.manage({ method: "GET", path });
  const between = status === 200 ? (JSON.parse(body) as (Defined & { properties_key: string })[]) : [];
  const found = between.find(
    (each) => each.routing_key === binding.routing_key && dequal(each.arguments, binding.arguments),
  );
  if (found) await feed.manage({ method: "DELETE", path: `${path}/${encodeURIComponent(found.properties_key)}` });
}

/** Deletes from the broker what the topology file held `before`, and holds no longer. */
export async function removeDropped(feed: BrokerFeed, before: unknown, after: unknown): Promise<void> {
  for (const part of ["bindings", "policies", "queues", "exchanges", "vhosts"]) {
    const kept = new Set(listIn(after, part).map((each) => JSON.stringify(each)));
    for (const dropped of listIn(before, part).filter((each) => !kept.has(JSON.stringify(each)))) {
      if (part === "bindings") await unbind(feed, dropped);
      else if (part !== "vhosts" || dropped.name !== "/") {
        await feed.manage({
          method: "DELETE",
          path: apiPath(part, ...[dropped.vhost, dropped.name].filter((name) => name !== undefined)),
        });
      }
    }
  }
}
