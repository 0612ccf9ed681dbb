import type { Context } from "../context";
import { Deadline } from "../deadline";
import type { Node } from "./node";

// How this works: a node whose process ends is missed at once, since its sockets close. One that is paused or cut off
// only falls silent. What is sent to it waits, and arrives if it is back within Erlang's net tick time. After that the
// contact is lost, and both sides act as if the other had died.

export type Contact = "open" | "silent" | "lost";

export const NET_TICK_MS = 60_000;

interface Wire {
  contact: Contact;
  sinceMs: number;
}

const pairOf = (a: Node, b: Node): string => (a.name < b.name ? `${a.name} ${b.name}` : `${b.name} ${a.name}`);

/** Which nodes of a cluster can talk to which. */
export class Network {
  /** Every node runs and reaches every other, so that no message needs to ask. */
  calm = true;
  private readonly wires = new Map<string, Wire>();
  private readonly cuts = new Set<string>();
  private readonly tick: Deadline;

  constructor(
    private readonly context: Context,
    private readonly nodes: readonly Node[],
    private readonly onChange: () => void,
  ) {
    this.tick = new Deadline(context, onChange);
  }

  contact(a: Node, b: Node): Contact {
    if (a === b) return a.up ? (a.paused ? "silent" : "open") : "lost";
    return this.wires.get(pairOf(a, b))?.contact ?? "lost";
  }

  /** When `contact` became what it is. */
  since(a: Node, b: Node): number {
    return this.wires.get(pairOf(a, b))?.sinceMs ?? -Infinity;
  }

  reachable(from: Node, among: readonly Node[] = this.nodes): Node[] {
    return among.filter((node) => this.contact(from, node) === "open");
  }

  /** Whether the node can change the topology, which the metadata store keeps on every node. */
  hasMajority(node: Node): boolean {
    return this.calm || this.reachable(node).length * 2 > this.nodes.length;
  }

  isCut(a: Node, b: Node): boolean {
    return this.cuts.has(pairOf(a, b)) || a.cookie !== b.cookie || !a.surroundings.reaches(b);
  }

  cutPairs(): [string, string][] {
    return this.pairs().flatMap(([a, b]) => (this.isCut(a, b) ? [[a.name, b.name] as [string, string]] : []));
  }

  /** Cuts every link between the two sides. Their clients stay connected. */
  partition(side: readonly Node[], others = this.nodes.filter((node) => !side.includes(node))): void {
    for (const a of side) for (const b of others) if (a !== b) this.cuts.add(pairOf(a, b));
    this.onChange();
  }

  /** Mends what `partition` has cut. */
  heal(): void {
    this.cuts.clear();
    this.onChange();
  }

  review(): void {
    const { nowMs } = this.context;
    let nextTickMs = Infinity;
    this.calm = this.nodes.every(({ serving, paused }) => serving && !paused);
    for (const [a, b] of this.pairs()) {
      const before = this.wires.get(pairOf(a, b));
      const contact = this.nextContact(a, b, before);
      const wire = contact === before?.contact ? before : { contact, sinceMs: nowMs };
      this.wires.set(pairOf(a, b), wire);
      if (contact !== "open") this.calm = false;
      if (contact === "silent") nextTickMs = Math.min(nextTickMs, wire.sinceMs + NET_TICK_MS);
    }
    if (nextTickMs === Infinity) this.tick.cancel();
    else this.tick.set(nextTickMs);
  }

  private nextContact(a: Node, b: Node, before: Wire | undefined): Contact {
    if (!a.up || !b.up) return "lost";
    if (!a.paused && !b.paused && !this.isCut(a, b)) return "open";
    if (!before || before.contact === "lost") return "lost";
    return before.contact === "silent" && this.context.nowMs >= before.sinceMs + NET_TICK_MS ? "lost" : "silent";
  }

  private pairs(): [Node, Node][] {
    return this.nodes.flatMap((a, index) => this.nodes.slice(index + 1).map((b): [Node, Node] => [a, b]));
  }
}
