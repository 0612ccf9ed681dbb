import type { Destination } from "../../../sandbox/events/broker-events";
import { formatJson } from "../format";
import { alternateExchangeOf, deadLetterExchangeOf } from "../../../sandbox/world/settings";
import { bindingsIn, consumersIn, isBuiltIn, isDirectReply } from "../../../sandbox/world/world";
import type { Binding, Exchange, Program, Queue, World } from "../../../sandbox/world/world";

export type Node = { id: string; name: string; /** Shown only until its last message has landed. */ gone?: true } & (
  | { kind: "producer" | "consumer"; program: Program }
  | { kind: "exchange"; exchange: Exchange }
  | { kind: "queue"; queue: Queue }
);

export type EdgeKind = "publish" | "binding" | "default" | "alternate" | "dead-letter" | "consume" | "get" | "reply";

export interface Edge {
  id: string;
  kind: EdgeKind;
  from: string;
  to: string;
  /** All bindings between the same two nodes share an edge. */
  bindings: Binding[];
  /** That of a headers binding has a line for each argument. */
  labels: string[];
  /** Nothing can pass now: its program has ended or has stopped consuming. */
  idle?: boolean;
}

export interface Graph {
  nodes: Map<string, Node>;
  edges: Map<string, Edge>;
}

export const nodeId = (kind: Node["kind"], name: string): string => `${kind} ${name}`;
export const destinationId = (to: Destination): string => nodeId(to.kind, to.name);
export const edgeId = (from: string, to: string): string => `${from}\n${to}`;

function bindingLabel(binding: Binding, exchange: Exchange): string | undefined {
  const { exchangeType } = exchange.declared;
  if (exchangeType === "fanout") return undefined;
  if (exchangeType !== "headers") return binding.key === "" ? "''" : binding.key;
  const { "x-match": mode = "all", ...criteria } = binding.arguments;
  const pairs = Object.entries(criteria).map(([name, value]) => `${name}=${formatJson(value)}`);
  // With a single header, `all` and `any` mean the same.
  return [...(pairs.length > 1 ? [`x-match=${formatJson(mode)}`] : []), ...pairs].join("\n") || "no headers";
}

/** The replicas of a service follow the first of them, in the order of their numbers. */
function withReplicasTogether(programs: Program[]): Program[] {
  const groups = new Map<string | Program, Program[]>();
  for (const program of programs) {
    const key = program.service ?? program;
    groups.set(key, [...(groups.get(key) ?? []), program]);
  }
  return [...groups.values()].flatMap((group) =>
    group.toSorted((a, b) => a.label.localeCompare(b.label, "en", { numeric: true })),
  );
}

/** What there is to draw of one vhost. A built-in exchange appears once it is bound or used. */
export function graphOf(world: World, vhostName: string): Graph {
  const graph: Graph = { nodes: new Map(), edges: new Map() };
  const vhost = world.vhosts.get(vhostName);
  if (!vhost) return graph;

  function show(node: Node): string {
    graph.nodes.set(node.id, node);
    return node.id;
  }
  function showExchange(name: string | undefined): string | undefined {
    const exchange = name === undefined ? undefined : vhost?.exchanges.get(name);
    return exchange && show({ id: nodeId("exchange", name!), kind: "exchange", name: name!, exchange });
  }
  const showProgram = (kind: "producer" | "consumer", program: Program): string =>
    show({ id: nodeId(kind, program.key), kind, name: program.label, program });
  function link(kind: EdgeKind, from: string | undefined, to: string | undefined, idle = false): Edge | undefined {
    if (from === undefined || to === undefined) return undefined;
    const id = edgeId(from, to);
    if (!graph.edges.has(id)) graph.edges.set(id, { id, kind, from, to, bindings: [], labels: [], idle });
    return graph.edges.get(id);
  }

  for (const [name, exchange] of vhost.exchanges) if (exchange.used || !isBuiltIn(name)) showExchange(name);
  for (const [name, queue] of vhost.queues) show({ id: nodeId("queue", name), kind: "queue", name, queue });

  for (const binding of bindingsIn(world, vhostName)) {
    const to = binding.to.kind === "queue" ? destinationId(binding.to) : showExchange(binding.to.name);
    const edge = link("binding", showExchange(binding.exchange), to);
    if (!edge) continue;
    edge.bindings.push(binding);
    const label = bindingLabel(binding, vhost.exchanges.get(binding.exchange)!);
    if (label !== undefined) edge.labels.push(label);
  }
  for (const [name, exchange] of vhost.exchanges) {
    const alternate = showExchange(alternateExchangeOf(exchange));
    if (alternate) link("alternate", showExchange(name), alternate)?.labels.push("alternate");
  }
  for (const [name, queue] of vhost.queues) {
    link("dead-letter", nodeId("queue", name), showExchange(deadLetterExchangeOf(queue)));
    if (queue.addressed) link("default", showExchange(""), nodeId("queue", name));
  }

  const consuming = new Set(consumersIn(world, vhostName).map((each) => `${each.connection} ${each.queue}`));
  for (const program of withReplicasTogether([...world.programs.values()])) {
    if (program.vhost !== vhostName) continue;
    const hasEnded = program.connection === undefined;
    for (const name of program.writes) link("publish", showProgram("producer", program), showExchange(name), hasEnded);
    for (const [name, how] of program.reads) {
      if (vhost.queues.has(name)) {
        const isIdle = hasEnded || (how === "consume" && !consuming.has(`${program.connection} ${name}`));
        link(how, nodeId("queue", name), showProgram("consumer", program), isIdle);
      } else if (isDirectReply(name)) link("reply", showExchange(""), showProgram("consumer", program));
    }
  }
  return graph;
}

/** The nodes whose names hold `text`, with their neighbours. */
export function filterGraph(graph: Graph, text: string): Graph {
  const wanted = text.trim().toLowerCase();
  if (wanted === "") return graph;
  const found = new Set(
    [...graph.nodes.values()].filter((node) => node.name.toLowerCase().includes(wanted)).map((node) => node.id),
  );
  const edges = [...graph.edges].filter(([, edge]) => found.has(edge.from) || found.has(edge.to));
  for (const [, edge] of edges) found.add(edge.from).add(edge.to);
  return { nodes: new Map([...graph.nodes].filter(([id]) => found.has(id))), edges: new Map(edges) };
}

const MAX_NODES_OF_A_KIND = 200;
const MAX_EDGES = 1_000;

/** As much as a page can draw. The same graph if that is all of it. */
export function limitGraph(graph: Graph): Graph {
  const counts = { producer: 0, exchange: 0, queue: 0, consumer: 0 };
  const nodes = new Map([...graph.nodes].filter(([, node]) => counts[node.kind]++ < MAX_NODES_OF_A_KIND));
  if (nodes.size === graph.nodes.size && graph.edges.size <= MAX_EDGES) return graph;
  const edges = [...graph.edges].filter(([, { from, to }]) => nodes.has(from) && nodes.has(to));
  return { nodes, edges: new Map(edges.slice(0, MAX_EDGES)) };
}

const ROWS_ABOVE_A_NOTE = { producer: 3, exchange: 2, queue: 3, consumer: 3 };

/** Whether it needs more height than a lesson's pane has left above a whole note from the coach. */
export function isTall({ nodes }: Graph): boolean {
  const room = { ...ROWS_ABOVE_A_NOTE };
  return [...nodes.values()].some(({ kind }) => --room[kind] < 0);
}
