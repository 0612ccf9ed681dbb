import { requireFunction } from "../errors";
import { perProgram, running } from "../running";

type Name = string | symbol;
type Subscriber = (message: unknown, name: Name) => void;
type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;
type Trace = { result?: unknown; error?: unknown };

interface Store {
  run(value: unknown, work: () => unknown): unknown;
}

const channels = perProgram(() => new Map<Name, Channel>());

class Channel {
  #subscribers: Subscriber[] = [];
  readonly #stores = new Map<Store, (message: unknown) => unknown>();

  constructor(readonly name: Name) {}

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber: Subscriber): void {
    requireFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  bindStore(store: Store, transform = (message: unknown) => message): void {
    this.#stores.set(store, transform);
  }

  unbindStore(store: Store): boolean {
    return this.#stores.delete(store);
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        running().loop.nextTick(() => running().onException(error));
      }
    }
  }

  runStores(message: unknown, work: AnyFunction, thisArgument?: unknown, ...args: unknown[]): unknown {
    const innermost = (): unknown => {
      this.publish(message);
      return work.apply(thisArgument, args);
    };
    return [...this.#stores].reduce(
      (inner, [store, transform]) =>
        () =>
          store.run(transform(message), inner),
      innermost,
    )();
  }
}

export function channel(name: Name): Channel {
  if (!channels().has(name)) channels().set(name, new Channel(name));
  return channels().get(name)!;
}

const EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
type ByEvent<Value> = Record<(typeof EVENTS)[number], Value>;

class TracingChannel implements ByEvent<Channel> {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(source: string | ByEvent<Channel>) {
    for (const event of EVENTS)
      this[event] = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source[event];
  }

  get hasSubscribers(): boolean {
    return EVENTS.some((event) => this[event].hasSubscribers);
  }

  subscribe(handlers: Partial<ByEvent<Subscriber>>): void {
    for (const event of EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  unsubscribe(handlers: Partial<ByEvent<Subscriber>>): boolean {
    return EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  traceSync(work: AnyFunction, trace: Trace = {}, thisArgument?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return work.apply(thisArgument, args);
    return this.#around(trace, () => (trace.result = work.apply(thisArgument, args)));
  }

  tracePromise(work: AnyFunction, trace: Trace = {}, thisArgument?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return work.apply(thisArgument, args);
    const settle = (): void => [this.asyncStart, this.asyncEnd].forEach((each) => each.publish(trace));
    const fulfil = (result: unknown): unknown => {
      trace.result = result;
      settle();
      return result;
    };
    const reject = (error: unknown): never => {
      this.#fail(trace, error);
      settle();
      throw error;
    };
    return this.#around(trace, () => Promise.resolve(work.apply(thisArgument, args)).then(fulfil, reject));
  }

  traceCallback(
    work: AnyFunction,
    position = -1,
    trace: Trace = {},
    thisArgument?: unknown,
    ...args: unknown[]
  ): unknown {
    if (!this.hasSubscribers) return work.apply(thisArgument, args);
    const callback = args.at(position) as AnyFunction;
    requireFunction(callback);
    const traced = (...outcome: unknown[]): unknown => {
      if (outcome[0]) this.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return this.asyncStart.runStores(trace, () => {
        try {
          return callback(...outcome);
        } finally {
          this.asyncEnd.publish(trace);
        }
      });
    };
    return this.#around(trace, () => work.apply(thisArgument, args.with(position, traced)));
  }

  #fail(trace: Trace, error: unknown): void {
    trace.error = error;
    this.error.publish(trace);
  }

  #around(trace: Trace, work: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return work();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }
}

export const diagnosticsChannel = {
  Channel,
  channel,
  hasSubscribers: (name: Name) => channel(name).hasSubscribers,
  subscribe: (name: Name, subscriber: Subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name: Name, subscriber: Subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel: (source: string | ByEvent<Channel>) => new TracingChannel(source),
};
