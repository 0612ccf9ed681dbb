import { exchangeName } from "../format";
import { plural } from "../../../sandbox/text/quantities";
import type { Edge, Graph, Node } from "../scene/graph";

const VERBS: Record<Edge["kind"], string> = {
  publish: "publishes to",
  binding: "routes to",
  default: "routes by name to",
  alternate: "passes what it cannot route to",
  "dead-letter": "sends dead letters to",
  consume: "delivers to",
  get: "is polled by",
  reply: "replies directly to",
};

const nameOf = (node: Node): string => `${node.kind} ${node.kind === "exchange" ? exchangeName(node.name) : node.name}`;

/** The picture's lines in words: a sentence for each node that leads somewhere. */
export function describeGraph(graph: Graph): { summary: string; sentences: string[] } {
  const clauses = new Map<string, string[]>();
  for (const edge of graph.edges.values()) {
    const to = graph.nodes.get(edge.to);
    if (!to) continue;
    const keys =
      edge.kind === "binding" && edge.labels.length > 0 ? ` on ${edge.labels.join(" or ").replaceAll("\n", ", ")}` : "";
    clauses.set(edge.from, [...(clauses.get(edge.from) ?? []), `${VERBS[edge.kind]} ${nameOf(to)}${keys}`]);
  }
  const nodes = [...graph.nodes.values()];
  const counts = (["producer", "exchange", "queue", "consumer"] as const).map((kind) =>
    plural(nodes.filter((node) => node.kind === kind).length, kind),
  );
  return {
    summary: `Picture of ${counts.join(", ")}`,
    sentences: nodes.flatMap((node) =>
      clauses.has(node.id) ? `The ${nameOf(node)} ${clauses.get(node.id)!.join(", and ")}.` : [],
    ),
  };
}
