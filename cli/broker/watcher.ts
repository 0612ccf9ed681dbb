// Watches the broker from its start, for the coach and for viewers.
//
// Describing every message costs more than moving it, so message events have a budget. When it runs out the broker
// stops making them, and queue depths are polled in their place until the traffic calms. Everything else (connections,
// topology, errors) is always reported.

import type { Broker } from "../../sandbox/broker";
import { Coach } from "../../sandbox/coach/coach";
import type { BrokerEvent } from "../../sandbox/events/broker-events";
import type { Note } from "../../sandbox/events/note";
import type { FeedUpdate } from "../../sandbox/host/shared/feed-protocol";
import { ClientTally } from "./client-tally";
import { DepthPoller } from "./depth-poller";

/** A message that is published, queued, delivered and acknowledged makes four events. */
export const BURST_EVENTS = 10_000;
const EVENTS_PER_SECOND = 2000;
const CALM_OPERATIONS_PER_SECOND = 500;
const BODY_CHARACTERS_PER_EVENT = 512;

const FLUSH_MS = 30;
const DEPTH_POLL_MS = 200;
const SETTLE_MS = 1000;

export class Watcher {
  private readonly listeners = new Set<(update: FeedUpdate) => void>();
  private readonly depths: DepthPoller;
  private readonly clients: ClientTally;
  private readonly coach = new Coach((notes) => this.notesChanged(notes), { isLive: true });
  private pending: FeedUpdate | undefined;
  private budget = BURST_EVENTS;
  private operationsSeen = 0;

  constructor(private readonly broker: Broker) {
    this.depths = new DepthPoller(broker);
    this.clients = new ClientTally(broker);
    this.restartCoach();
    broker.subscribe((event) => this.observe(event));
    this.every(SETTLE_MS, () => this.settle());
  }

  /** The present state. Updates that were still waiting go out first, so that none is told twice. */
  snapshot(): FeedUpdate {
    this.flush();
    return { events: this.broker.snapshot(), notes: this.coach.notes };
  }

  listen(listener: (update: FeedUpdate) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private observe(event: BrokerEvent): void {
    this.coach.observe(event);
    for (const last of this.clients.observe(event)) this.tell(last);
    this.tell(event);
    if (!event.type.startsWith("message.") && event.type !== "get.empty") return;
    this.budget -= event.type === "message.published" ? 1 + event.body.length / BODY_CHARACTERS_PER_EVENT : 1;
    if (this.budget < 0 && this.broker.messageEvents) this.stopMessageEvents();
  }

  private stopMessageEvents(): void {
    this.broker.messageEvents = false;
    this.depths.startOver();
    // The broker is in mid-step. Until a snapshot is safe, a coach that knows nothing draws no wrong conclusions.
    this.restartCoach([]);
    queueMicrotask(() => this.restartCoach());
    this.every(
      DEPTH_POLL_MS,
      () => this.pollDepths(),
      () => !this.broker.messageEvents,
    );
  }

  private settle(): void {
    const { publish, deliver, deliverNoAck, get, getNoAck, getEmpty, ack } = this.broker.stats;
    const operations = publish + deliver + deliverNoAck + get + getNoAck + getEmpty + ack;
    const calm = operations - this.operationsSeen < CALM_OPERATIONS_PER_SECOND;
    this.operationsSeen = operations;
    this.budget = Math.min(BURST_EVENTS, Math.max(0, this.budget) + EVENTS_PER_SECOND);

    if (this.broker.messageEvents) {
      this.coach.settle(this.broker.clock.now());
    } else if (calm) {
      this.pollDepths();
      this.restartCoach();
      this.broker.messageEvents = true;
    }
  }

  private restartCoach(state = this.broker.snapshot()): void {
    this.coach.startOver();
    for (const event of state) this.coach.observe(event);
  }

  private notesChanged(notes: Note[]): void {
    if (this.listeners.size > 0) this.nextUpdate().notes = notes;
  }

  private pollDepths(): void {
    for (const event of [...this.depths.poll(), ...this.clients.poll()]) this.tell(event);
  }

  private tell(event: BrokerEvent): void {
    if (this.listeners.size > 0) (this.nextUpdate().events ??= []).push(event);
  }

  private nextUpdate(): FeedUpdate {
    if (!this.pending) this.broker.clock.setTimer(FLUSH_MS, () => this.flush());
    return (this.pending ??= {});
  }

  private flush(): void {
    const update = this.pending;
    this.pending = undefined;
    if (update) for (const listener of this.listeners) listener(update);
  }

  private every(intervalMs: number, work: () => void, goesOn = () => true): void {
    this.broker.clock.setTimer(intervalMs, () => {
      if (!goesOn()) return;
      work();
      this.every(intervalMs, work, goesOn);
    });
  }
}
