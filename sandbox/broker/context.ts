import type { Actor, BrokerEvent } from "../events/broker-events";
import type { SourceLocation } from "../events/values";
import type { Clock, Timer } from "../time/clock";
import type { Random } from "../time/random";
import { Fifo } from "./fifo";
import type { Limits } from "./limits";
import { Memory } from "./memory";

// How this works: everything that the broker does happens in a *round*, begun by bytes from a client, a timer or an
// administrator. Work that one queue causes in another, such as a dead letter, is deferred until the current method is
// done, so no queue is ever re-entered. Output gathers during the round, and each connection gets one write at its end.

type Unstamped<Event> = Event extends unknown ? Omit<Event, "at" | "source"> : never;
export type EventDraft = Unstamped<BrokerEvent>;
export type Listener = (event: BrokerEvent) => void;

export const NOBODY: Actor = {};
const NAME_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** The last id of each kind. Brokers whose events go to one log share them. */
export type Ids = Record<"connection" | "binding" | "consumer" | "message", number>;
export const newIds = (): Ids => ({ connection: 0, binding: 0, consumer: 0, message: 0 });

/** What all the parts of one broker share. */
export class Context {
  /** Read once per round. */
  nowMs: number;
  /** Counts rounds. What a client sends in one write has one number. */
  roundNumber = 0;
  actor = NOBODY;
  source: SourceLocation | undefined;
  /** Undefined while nobody listens, so that `emit?.({ ... })` builds nothing. */
  emit: ((event: EventDraft) => void) | undefined;
  /** The same for `message.*` and `get.empty`, which can be turned off on their own. */
  emitMessage: Context["emit"];
  readonly memory: Memory;

  private listeners: Listener[] = [];
  private readonly deferred = new Fifo<() => void>();
  private readonly finishers = new Fifo<() => void>();
  private readonly writes = new Fifo<() => void>();
  private inRound = false;
  private wantsMessageEvents = true;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
    readonly limits: Limits,
    private readonly lastIds: Ids,
    onAlarmChange: () => void,
  ) {
    this.nowMs = clock.now();
    this.memory = new Memory(limits.memoryBytes, () => this.round(onAlarmChange));
  }

  get messageEvents(): boolean {
    return this.wantsMessageEvents;
  }

  set messageEvents(wanted: boolean) {
    this.wantsMessageEvents = wanted;
    this.emitMessage = wanted ? this.emit : undefined;
  }

  nextId(kind: keyof Ids): number {
    return ++this.lastIds[kind];
  }

  /** The random part of a name such as `amq.gen-...`. */
  token(): string {
    return this.random.text(22, NAME_ALPHABET);
  }

  subscribe(listener: Listener): () => void {
    const own: Listener = (event) => listener(event);
    this.setListeners([...this.listeners, own]);
    return () => this.setListeners(this.listeners.filter((other) => other !== own));
  }

  round<Result>(work: () => Result): Result {
    if (this.inRound) return work();
    this.inRound = true;
    this.roundNumber++;
    this.nowMs = this.clock.now();
    try {
      return work();
    } finally {
      this.endRound();
    }
  }

  /** Runs `task` once the current method is done. */
  defer(task: () => void): void {
    this.deferred.push(task);
  }

  /** Runs `task` when the round's other work is done, but before its output goes. */
  beforeOutput(task: () => void): void {
    this.finishers.push(task);
  }

  atRoundEnd(write: () => void): void {
    this.writes.push(write);
  }

  runDeferred(): void {
    while (this.deferred.length > 0) this.deferred.shift()!();
    this.memory.review();
  }

  setTimer(delayMs: number, callback: () => void): Timer {
    return this.clock.setTimer(delayMs, () => this.round(callback));
  }

  private endRound(): void {
    try {
      for (;;) {
        this.runDeferred();
        this.actor = NOBODY;
        this.source = undefined;
        const task = this.finishers.shift() ?? this.writes.shift();
        if (!task) break;
        task();
      }
    } finally {
      this.inRound = false;
    }
  }

  private setListeners(listeners: Listener[]): void {
    this.listeners = listeners;
    this.emit = listeners.length > 0 ? (draft) => this.publish(draft as BrokerEvent) : undefined;
    this.messageEvents = this.wantsMessageEvents;
  }

  private publish(event: BrokerEvent): void {
    event.at = this.nowMs;
    if (this.source) event.source = this.source;
    for (const listener of this.listeners) listener(event);
  }
}
