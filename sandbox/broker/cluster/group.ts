import type { Obstacle, Placement } from "../../events/broker-events";
import { Deadline } from "../deadline";
import type { Queue } from "../queues/queue";
import { type Contact, NET_TICK_MS, type Network } from "./network";
import type { Node } from "./node";

// How this works: a queue's messages are kept once, and its group says who would have them on real nodes. The queue
// works while its leader reaches a majority of the members. A member that the leader cannot reach falls behind, and
// catches up when it is back. A new leader needs the votes of a majority that is no further ahead than it is, and what
// it lacks is gone. There is no Raft here: only its rules, and its waits. A classic queue is a group of one, its home.

/** How long the members bear a leader's silence. RabbitMQ's failure detector takes 5 to 10 s. */
const PATIENCE_MS = { classic: Infinity, quorum: 7000, stream: NET_TICK_MS };
const ELECTION_MS = 200;

/** The nodes that hold a queue. */
export class Group {
  /** The last one elected, whether or not it still runs. */
  leader: Node;
  term = 1;
  working = true;
  /** The position up to which each member has the queue's log, for those that are not in step. */
  private behind: Map<Node, number> | undefined;
  private failedAtMs = 0;
  private election: Deadline | undefined;

  constructor(
    private readonly queue: Queue,
    private readonly network: Network,
    /** The first is the first leader. */
    public members: Node[],
  ) {
    this.leader = members[0]!;
  }

  get majority(): number {
    return Math.floor(this.members.length / 2) + 1;
  }

  get placement(): Placement {
    const names = (nodes: Node[]): string[] => nodes.map(({ name }) => name);
    const { leader, members, working } = this;
    return { leader: leader.name, members: names(members), reached: names(this.reachedBy(leader)), working };
  }

  /** Whether a client of that node can use the queue now. */
  serves(node: Node): boolean {
    return this.working && (this.network.calm || this.network.contact(node, this.leader) === "open");
  }

  contactWith(node: Node): Contact {
    return this.network.contact(node, this.leader);
  }

  /** A call to a quorum queue's silent leader hangs until that node is back or lost, though another leads by then. */
  silentLeader(from: Node): Node | undefined {
    return this.queue.type === "quorum" && this.contactWith(from) === "silent" ? this.leader : undefined;
  }

  /** Since when the leader has not heard from a node. */
  lostSince(node: Node): number {
    return this.network.since(node, this.leader);
  }

  /** Whether the node knows that there is no member left to ask. */
  isLostTo(node: Node): boolean {
    return this.members.every((member) => !this.takesPart(member) || this.network.contact(node, member) === "lost");
  }

  takesPart(member: Node): boolean {
    return member.up && !(member.draining && this.queue.type === "quorum");
  }

  reachedBy(node: Node): Node[] {
    if (node === this.leader && !this.takesPart(node)) return [];
    return this.network.reachable(node, this.members).filter((member) => this.takesPart(member));
  }

  /** Why it does not serve the node. */
  obstacle(node: Node): Obstacle {
    const [reached, members] = [this.reachedBy(node).length, this.members.length];
    if (members > 1 && reached < this.majority) return { reason: "no-majority", reached, members };
    return { reason: members === 1 || this.working ? "unreachable" : "election", reached, members };
  }

  positionOf(member: Node): number {
    return this.behind?.get(member) ?? this.queue.position;
  }

  /** The members that could take over at once. */
  successors(): Node[] {
    const start = this.members.indexOf(this.leader) + 1;
    return [...this.members.slice(start), ...this.members.slice(0, start)].filter((member) => this.canWin(member));
  }

  review(): void {
    const wasWorking = this.working;
    this.working = this.members.includes(this.leader) && this.reachedBy(this.leader).length >= this.majority;
    if (wasWorking && !this.working) this.failedAtMs = this.queue.vhost.context.nowMs;
    if (this.working) this.election?.cancel();
    else this.holdElection();

    const inStep = this.working ? this.reachedBy(this.leader) : [];
    const lagging = this.members.filter((member) => !inStep.includes(member));
    this.behind = lagging.length > 0 ? new Map(lagging.map((member) => [member, this.positionOf(member)])) : undefined;
  }

  /** Call `Queue.review` afterwards, as after the two below. */
  elect(leader: Node): void {
    const position = this.positionOf(leader);
    this.leader = leader;
    this.term++;
    this.working = true;
    if (position < this.queue.position) this.queue.forgetFrom(position);
  }

  add(member: Node): void {
    this.members = [...this.members, member];
    this.behind = new Map(this.behind).set(member, 0);
  }

  remove(member: Node): void {
    this.members = this.members.filter((other) => other !== member);
  }

  dispose(): void {
    this.election?.cancel();
  }

  private canWin(candidate: Node): boolean {
    const position = this.positionOf(candidate);
    const voters = this.reachedBy(candidate).filter((member) => this.positionOf(member) <= position);
    return voters.includes(candidate) && voters.length >= this.majority;
  }

  private holdElection(): void {
    const [winner] = this.successors();
    if (!winner) return this.election?.cancel();
    const { queue, leader } = this;
    const { context } = queue.vhost;
    const orderly = !this.members.includes(leader) || (!this.takesPart(leader) && leader.state !== "killed");
    const waitMs = this.contactWith(winner) === "silent" ? PATIENCE_MS[queue.type] : orderly ? 0 : ELECTION_MS;
    if (context.nowMs >= this.failedAtMs + waitMs) return this.elect(winner);
    this.election ??= new Deadline(context, () => queue.vhost.broker.reviewSoon());
    this.election.set(this.failedAtMs + waitMs);
  }
}
