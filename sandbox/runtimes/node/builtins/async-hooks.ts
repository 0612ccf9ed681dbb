import { context, resume, runIn } from "../async-context";
import { requireFunction } from "../errors";
import { running } from "../running";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

export class AsyncResource {
  readonly #context = context();

  static bind(original: AnyFunction, _type?: string, thisArgument?: unknown): AnyFunction {
    return new AsyncResource().bind(original, thisArgument);
  }

  runInAsyncScope(work: AnyFunction, thisArgument?: unknown, ...args: unknown[]): unknown {
    return runIn(this.#context, () => work.apply(thisArgument, args));
  }

  bind(original: AnyFunction, thisArgument?: unknown): AnyFunction {
    requireFunction(original, "fn");
    const saved = this.#context;
    function bound(this: unknown, ...args: unknown[]): unknown {
      return runIn(saved, () => original.apply(thisArgument ?? this, args));
    }
    return Object.defineProperty(bound, "length", { value: original.length });
  }

  emitDestroy(): this {
    return this;
  }

  // Node numbers resources only for hooks, which cannot be enabled here.
  asyncId(): number {
    return 0;
  }

  triggerAsyncId(): number {
    return 0;
  }
}

class AsyncLocalStorage {
  /** Disabling takes a new key, which no context has. */
  #key = {};

  static bind(original: AnyFunction): AnyFunction {
    return AsyncResource.bind(original);
  }

  static snapshot(): AnyFunction {
    return AsyncResource.bind((work, ...args) => (work as AnyFunction)(...args));
  }

  getStore(): unknown {
    return context()?.get(this.#key);
  }

  enterWith(store: unknown): void {
    if (!running().modules.carriesContext) {
      throw running().unsupported(
        "AsyncLocalStorage in a file that is loaded by a computed name",
        "Name it in the main file.",
      );
    }
    resume(new Map(context()).set(this.#key, store));
  }

  run(store: unknown, work: AnyFunction, ...args: unknown[]): unknown {
    return runIn(context(), () => {
      this.enterWith(store);
      return work(...args);
    });
  }

  exit(work: AnyFunction, ...args: unknown[]): unknown {
    return this.run(undefined, work, ...args);
  }

  disable(): void {
    this.#key = {};
  }
}

function createHook(): object {
  const hook = {
    enable(): never {
      throw running().unsupported("async_hooks.createHook", "Use AsyncLocalStorage instead.");
    },
    disable: () => hook,
  };
  return hook;
}

export const asyncHooks = {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => 0,
  triggerAsyncId: () => 0,
};
