// Node's event loop: timers, then input, then immediates.
//
// After each callback Node empties the `nextTick` queue and the promise queue, and then looks for rejections that nobody
// handled. A script cannot empty the promise queue, so we let the browser do it, by hopping to a new task. The browser
// reports rejections in a task of their own, which a second hop lets through.

import TinyQueue from "tinyqueue";
import type { Input } from "../../kernel/protocol";
import type { ProcessLink } from "../process-link";
import { inThisContext, resume } from "./async-context";

/** A program that is never idle must still hear of input, and let the others run. */
const BUSY_ROUNDS_PER_TURN = 50;
/** So must one whose rounds are few and long, or it would miss the broker's heartbeats. */
const BUSY_MS_PER_TURN = 50;
/** Bounds the wait for a browser promise that itself waits for the program, such as the text of its own stream. */
const BROWSER_WORK_MS = 1000;

const browserTimeout = setTimeout.bind(globalThis);
const hopChannel = new MessageChannel();
let hopsLeft = 0;
let afterHops = (): void => {};
hopChannel.port1.onmessage = () => (--hopsLeft > 0 ? hopChannel.port2.postMessage(null) : afterHops());

function hopTwice(): Promise<void> {
  hopsLeft = 2;
  hopChannel.port2.postMessage(null);
  return new Promise((resolve) => (afterHops = resolve));
}

export type Callback = () => void;

/** A timer or an immediate. Its owner cancels it by dropping the callback. */
export interface Task {
  callback: Callback | undefined;
}

interface TimerTask extends Task {
  due: number;
  order: number;
}

export interface LoopOwner {
  readonly ended: boolean;
  onInput(input: Input): void;
  onException(error: unknown): void;
  /** The turn goes on when this settles. */
  onWoken(): Promise<void> | undefined;
  onKilled(): void;
}

export class EventLoop {
  /** Whatever keeps the program alive: referenced timers, immediates, sockets and standard input. */
  readonly handles = new Set<object>();
  /** The time at the start of the turn, or when the program last asked. */
  lastReading: number;
  /** When the program last got its input. It knows nothing of what has happened since. */
  wokeAt: number;

  private readonly timers = new TinyQueue<TimerTask>([], (a, b) => a.due - b.due || a.order - b.order);
  private timersMade = 0;
  private ticks: Callback[] = [];
  private immediates: Task[] = [];
  private completions: Callback[] = [];
  private readonly browserWork = new Set<Promise<unknown>>();

  private busyRounds = 0;
  private busyTurns = 0;
  private yieldWanted = false;

  constructor(
    private readonly link: ProcessLink,
    private readonly owner: LoopOwner,
  ) {
    this.lastReading = this.wokeAt = link.launch.now;
  }

  get isAlive(): boolean {
    return this.handles.size > 0 || this.completions.length > 0;
  }

  get hasBrowserWork(): boolean {
    return this.browserWork.size > 0;
  }

  /** The clock, as the program reads it. */
  now(): number {
    return (this.lastReading = this.link.now());
  }

  nextTick(callback: Callback): void {
    this.ticks.push(inThisContext(callback));
  }

  addTimer(delayMs: number, callback: Callback): Task {
    const task = { due: this.peekClock() + delayMs, order: this.timersMade++, callback: inThisContext(callback) };
    this.timers.push(task);
    return task;
  }

  addImmediate(callback: Callback): Task {
    const task = { callback: inThisContext(callback) };
    this.immediates.push(task);
    return task;
  }

  /** Runs in the next round's input phase, as the callback of a finished file operation does. */
  complete(callback: Callback): void {
    this.completions.push(inThisContext(callback));
  }

  /** Work that the browser does, such as `response.json()`, takes no time on the program's clock. */
  waitForBrowser(work: Promise<unknown>): void {
    const done = (): boolean => this.browserWork.delete(watched);
    const watched: Promise<unknown> = work.then(done, done);
    this.browserWork.add(watched);
  }

  /** Ends the turn in this round, even if the program has more to do. */
  yieldSoon(): void {
    this.yieldWanted = true;
  }

  /** Runs a callback and all that it queues. An ES module starts within a promise, so its promises precede its ticks. */
  async dispatch(callback: () => void | "promises first"): Promise<void> {
    if (this.owner.ended) return;
    if (this.guard(callback) !== "promises first") this.runTicks();
    await this.settle();
  }

  async settle(): Promise<void> {
    do {
      await hopTwice();
    } while (this.runTicks() || (this.hasBrowserWork && (await this.finishBrowserWork())));
  }

  /** Returns once nothing keeps the program alive, or it has ended. */
  async run(): Promise<void> {
    // Starting takes Node over a millisecond, so there `setTimeout(f, 0)` comes before the first immediate.
    let headStartMs = 1;
    let finished: Callback[] = [];
    while (!this.owner.ended && (this.isAlive || finished.length > 0)) {
      await this.runTimers(this.peekClock() + headStartMs);
      headStartMs = 0;
      for (const input of await this.poll(finished.length > 0)) await this.dispatch(() => this.owner.onInput(input));
      for (const callback of finished) await this.dispatch(callback);
      for (const task of this.immediates.splice(0)) if (task.callback) await this.dispatch(task.callback);
      finished = this.completions.splice(0);
    }
  }

  /** Gives up the turn. */
  async wait(until: number | null): Promise<Input[]> {
    this.busyRounds = 0;
    this.yieldWanted = false;
    const inputs = await this.link.wait(until);
    const ready = inputs === "killed" ? undefined : this.owner.onWoken();
    if (ready) await ready;
    this.wokeAt = this.now();
    if (inputs !== "killed") return inputs;
    this.owner.onKilled();
    return [];
  }

  /** The virtual clock moves when it is read very often, and only the program's own readings should count. */
  private peekClock(): number {
    return this.link.launch.virtualTime ? this.lastReading : this.link.now();
  }

  private async runTimers(now: number): Promise<void> {
    const madeBefore = this.timersMade;
    for (let task = this.nextTimer(); task && task.due <= now && task.order < madeBefore; task = this.nextTimer()) {
      this.timers.pop();
      this.link.flush();
      await this.dispatch(task.callback!);
    }
  }

  private nextTimer(): TimerTask | undefined {
    while (this.timers.length > 0 && !this.timers.peek()!.callback) this.timers.pop();
    return this.timers.peek();
  }

  private async poll(hasFinishedWork: boolean): Promise<Input[]> {
    if (this.owner.ended) return [];
    const nextDue = this.nextTimer()?.due ?? null;
    if (!hasFinishedWork && this.immediates.length === 0 && this.completions.length === 0) {
      this.busyTurns = 0;
      return this.isAlive ? this.wait(nextDue) : [];
    }
    if (this.yieldWanted || this.peekClock() - this.wokeAt >= BUSY_MS_PER_TURN) return this.wait(this.peekClock());
    if (++this.busyRounds < BUSY_ROUNDS_PER_TURN) {
      this.link.flush();
      return [];
    }
    // Virtual time must pass for a busy program too: slowly at first, then fast enough to reach a far timer.
    const stepMs = this.link.launch.virtualTime ? Math.ceil((++this.busyTurns / 50) ** 3) : 0;
    return this.wait(Math.min(this.peekClock() + stepMs, nextDue ?? Infinity));
  }

  private async finishBrowserWork(): Promise<boolean> {
    const timeout = new Promise<false>((resolve) => browserTimeout(() => resolve(false), BROWSER_WORK_MS));
    return !this.owner.ended && Promise.race([Promise.race(this.browserWork).then(() => true), timeout]);
  }

  /** Whether there were any. */
  private runTicks(): boolean {
    const hadTicks = this.ticks.length > 0;
    while (this.ticks.length > 0) {
      const batch = this.ticks;
      this.ticks = [];
      for (const tick of batch) if (!this.owner.ended) this.guard(tick);
    }
    return hadTicks;
  }

  private guard<Result>(callback: () => Result): Result | undefined {
    resume(undefined);
    try {
      return callback();
    } catch (error) {
      this.owner.onException(error);
      return undefined;
    }
  }
}
