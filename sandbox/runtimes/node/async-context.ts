// What AsyncLocalStorage keeps. A context never changes, so a callback holds on to one by reference.

export type AsyncContext = ReadonlyMap<object, unknown> | undefined;

let current: AsyncContext;

export function context(): AsyncContext {
  return current;
}

/** Passes `value` on, so that it can be written around an `await`. */
export function resume<Value>(resumed: AsyncContext, value?: Value): Value | undefined {
  current = resumed;
  return value;
}

export function runIn<Result>(entered: AsyncContext, work: () => Result): Result {
  const outer = current;
  current = entered;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** For the event loop, whose callbacks start with no context. It costs nothing while there is none. */
export function inThisContext<Args extends unknown[]>(callback: (...args: Args) => void): (...args: Args) => void {
  const saved = current;
  return saved ? (...args) => runIn(saved, () => callback(...args)) : callback;
}

/** Makes promises' callbacks run in the context that attached them. The worker's baseline undoes it. */
export function followPromises(): void {
  const then = Reflect.get(Promise.prototype, "then") as (...handlers: unknown[]) => Promise<unknown>;
  const bind = (handler: unknown, saved = current): unknown =>
    typeof handler === "function" ? (value: unknown): unknown => runIn(saved, (): unknown => handler(value)) : handler;
  Reflect.set(Promise.prototype, "then", function (this: unknown, fulfilled: unknown, rejected: unknown) {
    return then.call(this, bind(fulfilled), bind(rejected));
  });
  const enqueue = queueMicrotask;
  globalThis.queueMicrotask = (callback) => enqueue(bind(callback) as () => void);
}
