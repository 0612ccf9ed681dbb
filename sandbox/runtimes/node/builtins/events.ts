// The `events` package, with what Node has gained since.

import EventEmitter from "events/";
import { Readable } from "readable-stream";
import { abortError } from "../errors";

interface Options {
  signal?: AbortSignal;
}

const unhandled = new WeakMap<object, string>();

/** The class of the emitter, if the error was thrown because nobody listened for `error`. */
export function emitterOfUnhandled(error: object): string | undefined {
  return unhandled.get(error);
}

const errorMonitor = Symbol("events.errorMonitor");
const emit = Reflect.get(EventEmitter.prototype, "emit");
EventEmitter.prototype.emit = function (this: EventEmitter, ...args: [string | symbol, ...unknown[]]) {
  if (args[0] === "error" && args[1] instanceof Error && this.listenerCount("error") === 0) {
    unhandled.set(args[1], this.constructor.name);
  }
  if (args[0] === "error") emit.call(this, errorMonitor, ...args.slice(1));
  return emit.apply(this, args);
};

const onceWithoutSignal = Reflect.get(EventEmitter, "once");

function once(emitter: EventEmitter, name: string, { signal }: Options = {}): Promise<unknown[]> {
  if (!signal) return onceWithoutSignal(emitter, name);
  return new Promise((resolve, reject) => {
    if (signal.aborted) return reject(abortError(signal));
    signal.addEventListener("abort", () => reject(abortError(signal)), { once: true });
    onceWithoutSignal(emitter, name).then(resolve, reject);
  });
}

function on(
  emitter: EventEmitter,
  name: string,
  options: Options & { close?: string[] } = {},
): AsyncIterable<unknown[]> {
  const events = new Readable({ objectMode: true, read() {}, signal: options.signal });
  const listen = (event: string, listener: (...args: unknown[]) => void): void => {
    emitter.on(event, listener);
    events.once("close", () => emitter.off(event, listener));
  };
  listen(name, (...args) => events.push(args));
  listen("error", (error) => events.destroy(error as Error));
  for (const event of options.close ?? []) listen(event, () => events.push(null));
  return events[Symbol.asyncIterator]();
}

function setMaxListeners(count: number, ...emitters: Partial<EventEmitter>[]): void {
  if (emitters.length === 0) EventEmitter.defaultMaxListeners = count;
  for (const emitter of emitters) emitter.setMaxListeners?.(count);
}

Object.assign(EventEmitter, {
  once,
  on,
  setMaxListeners,
  errorMonitor,
  getMaxListeners: (emitter: Partial<EventEmitter>) => emitter.getMaxListeners?.() ?? EventEmitter.defaultMaxListeners,
  addAbortListener(signal: AbortSignal, listener: () => void) {
    if (signal.aborted) queueMicrotask(listener);
    else signal.addEventListener("abort", listener, { once: true });
    return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
  },
  getEventListeners: (emitter: EventEmitter, name: string) => emitter.listeners(name),
});

export { EventEmitter };
