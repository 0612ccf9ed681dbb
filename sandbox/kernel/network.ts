import type { Refusal } from "../events/container-events";
import type { Clock } from "../time/clock";
import { Bridge } from "./bridge";
import { NetworkStack } from "./network-stack";
import { OPEN_LINK, Wire, type Link } from "./wire";

const FIRST_SUBNET = 17;
const FROZEN_LINK: Link = { state: "frozen", latencyMs: 0 };
const SEVERITY = ["open", "frozen", "cut"] as const;

interface Fault extends Link {
  one: NetworkStack;
  /** Absent for every other host. */
  other: NetworkStack | undefined;
}

/** All that lies between hosts: the bridges that join them, and the faults of their links. */
export class Network {
  /** The learner's own computer. It is every bridge's gateway, and reaches members only through published ports. */
  readonly gateway: NetworkStack;
  readonly bridges = new Set<Bridge>();
  /** Whoever makes hosts may know why a connection failed. The answer goes into the event log. */
  explain: (from: NetworkStack, host: string, port: number) => Refusal | undefined = () => undefined;
  private faults: Fault[] = [];
  private readonly wires = new Map<Wire, NetworkStack[]>();
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly clock: Clock,
    hostname: string,
  ) {
    this.gateway = new NetworkStack(this, hostname);
  }

  addBridge(name: string, { internal = false, prefix = this.freePrefix() } = {}): Bridge {
    const bridge = new Bridge(name, prefix, internal);
    this.bridges.add(bridge);
    return bridge;
  }

  attach(stack: NetworkStack, bridge: Bridge, names: string[], address = bridge.freeAddress()): void {
    bridge.members.set(stack, { address, names: names.map((name) => name.toLowerCase()) });
    this.changed();
  }

  /** Like pulling a cable: connections that have no other way are frozen. */
  detach(stack: NetworkStack, bridge: Bridge): void {
    if (bridge.members.delete(stack)) this.changed();
  }

  bridgesOf(stack: NetworkStack): Bridge[] {
    return [...this.bridges].filter(({ members }) => members.has(stack));
  }

  /** The bridge by which two hosts reach each other. */
  bridgeBetween(one: NetworkStack, other: NetworkStack): Bridge | undefined {
    const reaches = (bridge: Bridge, stack: NetworkStack): boolean =>
      stack === this.gateway ? !bridge.internal : bridge.members.has(stack);
    return [...this.bridges].find((bridge) => reaches(bridge, one) && reaches(bridge, other));
  }

  /** Cuts, freezes or slows the link between two hosts, or with no `other` all links of one. `{}` mends it. */
  setLink(one: NetworkStack, other: NetworkStack | undefined, link: Partial<Link>): void {
    const isReplaced = (fault: Fault): boolean =>
      other ? joins(fault, one, other) && fault.other !== undefined : fault.one === one || fault.other === one;
    this.faults = this.faults.filter((fault) => !isReplaced(fault));
    const fault = { ...OPEN_LINK, ...link, one, other };
    if (fault.state !== "open" || fault.latencyMs > 0) this.faults.push(fault);
    this.changed();
  }

  /** Hosts that share no bridge have a frozen link. */
  linkState(one: NetworkStack, other: NetworkStack): Link {
    if (one === other) return OPEN_LINK;
    const faults = this.faults.filter((fault) => joins(fault, one, other));
    return inSeries(this.bridgeBetween(one, other) ? faults : [FROZEN_LINK, ...faults]);
  }

  linkAlong(path: NetworkStack[]): Link {
    return inSeries(path.slice(1).map((stack, index) => this.linkState(path[index]!, stack)));
  }

  /** Hears of every change to a link or to a bridge's members. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  layWire(path: NetworkStack[]): Wire {
    const wire: Wire = new Wire(this.clock, this.linkAlong(path), () => this.wires.delete(wire));
    this.wires.set(wire, path);
    return wire;
  }

  private freePrefix(): string {
    const taken = new Set([...this.bridges].map(({ prefix }) => prefix));
    for (let number = FIRST_SUBNET; ; number++) if (!taken.has(`172.${number}`)) return `172.${number}`;
  }

  private changed(): void {
    for (const [wire, path] of this.wires) wire.follow(this.linkAlong(path));
    for (const listener of this.listeners) listener();
  }
}

function joins(fault: Fault, one: NetworkStack, other: NetworkStack): boolean {
  const isFrom = (from: NetworkStack, to: NetworkStack): boolean => fault.one === from && (fault.other ?? to) === to;
  return isFrom(one, other) || isFrom(other, one);
}

function inSeries(links: Link[]): Link {
  return {
    state: SEVERITY[Math.max(0, ...links.map(({ state }) => SEVERITY.indexOf(state)))]!,
    latencyMs: links.reduce((sum, { latencyMs }) => sum + latencyMs, 0),
  };
}
