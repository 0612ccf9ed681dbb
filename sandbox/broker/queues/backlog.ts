import TinyQueue from "tinyqueue";
import { Fifo } from "../fifo";
import type { Entry } from "./queue";

/** A queue's ready messages, in the order in which they will be delivered. */
export interface Backlog {
  add(entry: Entry): void;
  /** Takes back an entry that was delivered. */
  restore(entry: Entry): void;
  head(): Entry | undefined;
  take(): Entry | undefined;
  /** The next entries, which stay where they are. */
  first(count: number): Entry[];
}

const bySequence = (a: Entry, b: Entry): number => a.sequence - b.sequence;

/** Entries in the order of their publishing, whatever the order in which they come back. */
class Lane {
  private readonly fresh = new Fifo<Entry>();
  // A closed channel returns its deliveries in order, which needs no heap.
  private readonly returnedInOrder = new Fifo<Entry>();
  private readonly returnedOutOfOrder = new TinyQueue<Entry>([], bySequence);

  add(entry: Entry): void {
    this.fresh.push(entry);
  }

  restore(entry: Entry): void {
    const last = this.returnedInOrder.at(this.returnedInOrder.length - 1);
    (last && last.sequence > entry.sequence ? this.returnedOutOfOrder : this.returnedInOrder).push(entry);
  }

  head(): Entry | undefined {
    const inOrder = this.returnedInOrder.at(0);
    // The heap holds only entries older than the last one of the run, so it empties first.
    if (!inOrder) return this.fresh.at(0);
    const stray = this.returnedOutOfOrder.peek();
    return stray && stray.sequence < inOrder.sequence ? stray : inOrder;
  }

  take(): Entry | undefined {
    if (this.returnedInOrder.length === 0) return this.fresh.shift();
    return this.head() === this.returnedInOrder.at(0) ? this.returnedInOrder.shift() : this.returnedOutOfOrder.pop();
  }

  first(count: number): Entry[] {
    const returned = this.returnedInOrder.first(count).concat(this.returnedOutOfOrder.data).sort(bySequence);
    return returned.concat(this.fresh.first(count)).slice(0, count);
  }
}

/** Strict priorities, and a returned message regains its place. */
export class ClassicBacklog implements Backlog {
  private readonly lanes: (Lane | undefined)[] = [];
  /** No lane above this one holds anything. */
  private top = 0;

  constructor(
    private readonly maxPriority: number,
    private readonly defaultPriority = 0,
  ) {}

  add(entry: Entry, priority = entry.message.properties.priority): void {
    this.laneFor(priority).add(entry);
  }

  restore(entry: Entry): void {
    this.laneFor(entry.message.properties.priority).restore(entry);
  }

  head(): Entry | undefined {
    return this.topLane()?.head();
  }

  take(): Entry | undefined {
    return this.topLane()?.take();
  }

  first(count: number): Entry[] {
    return this.lanes
      .toReversed()
      .flatMap((lane) => lane?.first(count) ?? [])
      .slice(0, count);
  }

  private laneFor(wanted: number | undefined): Lane {
    const priority = Math.min(wanted ?? this.defaultPriority, this.maxPriority);
    if (priority > this.top) this.top = priority;
    return (this.lanes[priority] ??= new Lane());
  }

  private topLane(): Lane | undefined {
    while (this.top > 0 && !this.lanes[this.top]?.head()) this.top--;
    return this.lanes[this.top];
  }
}

const HIGHEST_NORMAL_PRIORITY = 4;
const HIGHEST_QUORUM_PRIORITY = 31;

export interface QuorumOrder extends Backlog {
  /** Adds it behind those that have no priority of their own. */
  addAsNormal(entry: Entry): void;
}

/** Returned messages first, as they came back. Then strictly by priority. */
export class StrictQuorumBacklog implements QuorumOrder {
  private readonly returned = new Fifo<Entry>();
  private readonly fresh = new ClassicBacklog(HIGHEST_QUORUM_PRIORITY, HIGHEST_NORMAL_PRIORITY);

  add(entry: Entry): void {
    this.fresh.add(entry);
  }

  addAsNormal(entry: Entry): void {
    this.fresh.add(entry, HIGHEST_NORMAL_PRIORITY);
  }

  restore(entry: Entry): void {
    this.returned.push(entry);
  }

  head(): Entry | undefined {
    return this.returned.at(0) ?? this.fresh.head();
  }

  take(): Entry | undefined {
    return this.returned.shift() ?? this.fresh.take();
  }

  first(count: number): Entry[] {
    return this.returned.first(count).concat(this.fresh.first(count)).slice(0, count);
  }
}

/** Returned messages first, as they came back. Then two of high priority for each normal one. */
export class QuorumBacklog implements QuorumOrder {
  private readonly returned = new Fifo<Entry>();
  private readonly high = new Fifo<Entry>();
  private readonly normal = new Fifo<Entry>();
  private taken = 0;

  add(entry: Entry): void {
    ((entry.message.properties.priority ?? 0) > HIGHEST_NORMAL_PRIORITY ? this.high : this.normal).push(entry);
  }

  addAsNormal(entry: Entry): void {
    this.normal.push(entry);
  }

  restore(entry: Entry): void {
    this.returned.push(entry);
  }

  head(): Entry | undefined {
    return this.nextLane().at(0);
  }

  take(): Entry | undefined {
    const lane = this.nextLane();
    if (lane !== this.returned && lane.length > 0) this.taken = (this.taken + 1) % 3;
    return lane.shift();
  }

  first(count: number): Entry[] {
    const copy = new QuorumBacklog();
    copy.taken = this.taken;
    for (const lane of ["returned", "high", "normal"] as const) {
      for (const entry of this[lane].first(count)) copy[lane].push(entry);
    }
    const entries: Entry[] = [];
    while (entries.length < count && copy.head()) entries.push(copy.take()!);
    return entries;
  }

  private nextLane(): Fifo<Entry> {
    if (this.returned.length > 0) return this.returned;
    const high = this.high.at(0);
    const normal = this.normal.at(0);
    const normalIsDue = normal && high && this.taken === 2 && normal.sequence < high.sequence;
    return high && !normalIsDue ? this.high : this.normal;
  }
}
