import { timersPromises } from "../timers";

type Handler = (...args: unknown[]) => void;

interface MockTimer {
  dueMs: number;
  everyMs?: number;
  fire(): void;
}

/** `mock.timers`: time that passes only when a test says so. */
export class MockTimers {
  #nowMs = 0;
  readonly #pending = new Set<MockTimer>();
  readonly #undo: (() => void)[] = [];

  enable({
    apis = ["setTimeout", "setInterval", "setImmediate", "Date"],
    now = 0,
  }: { apis?: string[]; now?: number | Date } = {}): void {
    this.#nowMs = Number(now);
    for (const api of apis) {
      if (api === "Date") this.#replace(globalThis, api, this.#mockDate());
      else if (api.startsWith("set")) this.#mockScheduler(api);
    }
  }

  tick(byMs = 1): void {
    const endMs = this.#nowMs + byMs;
    for (let next = this.#next(); next && next.dueMs <= endMs; next = this.#next()) {
      this.#nowMs = Math.max(this.#nowMs, next.dueMs);
      if (next.everyMs === undefined) this.#pending.delete(next);
      else next.dueMs += next.everyMs;
      next.fire();
    }
    this.#nowMs = endMs;
  }

  runAll(): void {
    this.tick(Math.max(this.#nowMs, ...[...this.#pending].map(({ dueMs }) => dueMs)) - this.#nowMs);
  }

  setTime(nowMs: number): void {
    this.#nowMs = nowMs;
  }

  reset(): void {
    for (const undo of this.#undo.splice(0).toReversed()) undo();
    this.#pending.clear();
  }

  #next(): MockTimer | undefined {
    return [...this.#pending].toSorted((a, b) => a.dueMs - b.dueMs)[0];
  }

  #mockScheduler(api: string): void {
    const schedule = (handler: Handler, ...args: unknown[]): MockTimer => {
      const delayMs = api === "setImmediate" ? 0 : Math.max(1, Number(args.shift()) || 1);
      const everyMs = api === "setInterval" ? delayMs : undefined;
      const timer = {
        dueMs: this.#nowMs + delayMs,
        everyMs,
        fire: () => handler(...args),
        ref: () => timer,
        unref: () => timer,
      };
      this.#pending.add(timer);
      return timer;
    };
    const clear = Reflect.get(globalThis, api.replace("set", "clear")) as Handler;
    this.#replace(globalThis, api, schedule);
    this.#replace(
      globalThis,
      api.replace("set", "clear"),
      (timer: MockTimer) => this.#pending.delete(timer) || clear(timer),
    );
    if (api !== "setTimeout") return;
    this.#replace(
      timersPromises,
      api,
      (delayMs: number, value: unknown) => new Promise((resolve) => schedule(resolve, delayMs, value)),
    );
  }

  #mockDate(): DateConstructor {
    return new Proxy(Date, {
      construct: (target, args, newTarget) =>
        Reflect.construct(target, args.length > 0 ? args : [this.#nowMs], newTarget) as Date,
      get: (target, key) => (key === "now" ? () => this.#nowMs : (Reflect.get(target, key) as unknown)),
    });
  }

  #replace(owner: object, name: string, value: unknown): void {
    const original: unknown = Reflect.get(owner, name);
    this.#undo.push(() => Reflect.set(owner, name, original));
    Reflect.set(owner, name, value);
  }
}
