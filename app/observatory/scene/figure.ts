// A figure in a text is whole before anything is published: it shows the producer, and each way that its messages go.

import { actingProgram, BY_HAND, programKeyOf } from "../../../sandbox/world/programs";
import { deadLetterExchangeOf, queueSetting } from "../../../sandbox/world/settings";
import type { World } from "../../../sandbox/world/world";
import { edgeId, nodeId, type EdgeKind, type Graph } from "./graph";

const VHOST = "/";

export interface Publication {
  exchange: string;
  key: string;
}

export function withPublications(graph: Graph, world: World, publications: Publication[]): Graph {
  const vhost = world.vhosts.get(VHOST);
  if (!vhost) return graph;
  const [nodes, edges] = [new Map(graph.nodes), new Map(graph.edges)];
  function link(kind: EdgeKind, from: string, to: string): void {
    const id = edgeId(from, to);
    if (nodes.has(from) && nodes.has(to)) edges.set(id, { id, kind, from, to, bindings: [], labels: [] });
  }

  const producer = nodeId("producer", programKeyOf(world, { vhost: VHOST }));
  if (publications.length > 0 && !nodes.has(producer)) {
    const program = actingProgram({ ...world, programs: new Map() }, { vhost: VHOST, at: 0 });
    nodes.set(producer, { id: producer, kind: "producer", name: BY_HAND, program });
  }
  for (const { exchange: name, key } of publications) {
    const [id, exchange] = [nodeId("exchange", name), vhost.exchanges.get(name)];
    if (exchange) nodes.set(id, { id, kind: "exchange", name, exchange });
    link("publish", producer, id);
    if (name === "") link("default", id, nodeId("queue", key));
  }
  for (const queue of vhost.queues.values()) {
    const key = deadLetterExchangeOf(queue) === "" && queueSetting(queue, "dead-letter-routing-key");
    if (typeof key === "string") link("default", nodeId("exchange", ""), nodeId("queue", key));
  }
  return { nodes, edges };
}
