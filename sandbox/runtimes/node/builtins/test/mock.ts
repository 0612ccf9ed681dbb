import { running } from "../../running";
import { MockTimers } from "./mock-timers";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  target: unknown;
  this: unknown;
}

/** The `mock` property of a mocked function. */
class MockContext {
  #calls: Call[] = [];
  readonly #once = new Map<number, AnyFunction>();
  #implementation: AnyFunction;

  constructor(
    implementation: AnyFunction,
    readonly restore: () => void,
    private readonly times: number,
  ) {
    this.#implementation = implementation;
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  resetCalls(): void {
    this.#calls = [];
  }

  mockImplementation(implementation: AnyFunction): void {
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: AnyFunction, onCall = this.#calls.length): void {
    this.#once.set(onCall, implementation);
  }

  invoke(self: unknown, args: unknown[], target?: AnyFunction): unknown {
    const implementation = this.#once.get(this.#calls.length) ?? this.#implementation;
    this.#once.delete(this.#calls.length);
    if (this.#calls.length + 1 === this.times) this.restore();
    const call: Call = { arguments: args, error: undefined, result: undefined, target, this: self };
    try {
      return (call.result = target
        ? (call.this = Reflect.construct(implementation, args))
        : implementation.apply(self, args));
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls.push(call);
    }
  }
}

function descriptorOf(owner: object | null, name: PropertyKey): PropertyDescriptor | undefined {
  return owner
    ? (Object.getOwnPropertyDescriptor(owner, name) ?? descriptorOf(Object.getPrototypeOf(owner) as object, name))
    : undefined;
}

export class MockTracker {
  readonly timers = new MockTimers();
  #contexts: MockContext[] = [];

  fn(...args: unknown[]): AnyFunction {
    const [original = function () {}, implementation = original] = args.filter(
      (each) => typeof each === "function",
    ) as AnyFunction[];
    const mocked = this.#wrap(original, implementation, args, () => mocked.mock.mockImplementation(original));
    return mocked;
  }

  method(owner: object, name: PropertyKey, ...rest: unknown[]): AnyFunction {
    const options = (rest.find((each) => typeof each === "object") ?? {}) as { getter?: boolean; setter?: boolean };
    const slot = options.getter ? "get" : options.setter ? "set" : "value";
    const descriptor = descriptorOf(owner, name) ?? {};
    const original = Reflect.get(descriptor, slot) as AnyFunction;
    if (typeof original !== "function")
      throw new TypeError(`The argument 'methodName' must be a method. Received ${String(original)}`);
    const implementation = (rest.find((each) => typeof each === "function") ?? original) as AnyFunction;
    const mocked = this.#wrap(original, implementation, rest, () => Object.defineProperty(owner, name, descriptor));
    Object.defineProperty(owner, name, { ...descriptor, [slot]: mocked });
    return mocked;
  }

  getter(owner: object, name: PropertyKey, implementation?: AnyFunction): AnyFunction {
    return this.method(owner, name, implementation, { getter: true });
  }

  setter(owner: object, name: PropertyKey, implementation?: AnyFunction): AnyFunction {
    return this.method(owner, name, implementation, { setter: true });
  }

  module(): never {
    throw running().unsupported("mock.module");
  }

  restoreAll(): void {
    for (const context of this.#contexts.toReversed()) context.restore();
  }

  reset(): void {
    this.restoreAll();
    this.timers.reset();
    this.#contexts = [];
  }

  #wrap(
    original: AnyFunction,
    implementation: AnyFunction,
    args: unknown[],
    restore: () => void,
  ): AnyFunction & { mock: MockContext } {
    const { times = Infinity } = (args.find((each) => typeof each === "object") ?? {}) as { times?: number };
    const mock = new MockContext(implementation, restore, times);
    this.#contexts.push(mock);
    return new Proxy(original, {
      apply: (_, self, given: unknown[]) => mock.invoke(self, given),
      construct: (target, given: unknown[]) => mock.invoke(undefined, given, target) as object,
      get: (target, key) => (key === "mock" ? mock : (Reflect.get(target, key) as unknown)),
    }) as AnyFunction & { mock: MockContext };
  }
}
