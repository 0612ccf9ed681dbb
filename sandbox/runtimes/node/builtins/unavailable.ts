// Whatever Node has and we lack is a stand-in. Importing one is harmless; calling it ends in an explanation, and tells
// the grader that the program is not to blame.

import { running } from "../running";

const ANOTHER_TERMINAL = "To run several programs at once, use child_process, or start each in a terminal of its own.";

function refuse(feature: string, advice?: string): never {
  throw running().unsupported(feature, advice);
}

/** Has every property, to any depth. */
export function standIn(name: string, advice?: string, constants: object = {}): object {
  const isMadeUp = (key: string | symbol): boolean =>
    typeof key === "string" && !/^(then|default|__esModule)$/.test(key);
  const callable = function (): never {
    refuse(name, advice);
  };
  const module: object = new Proxy(Object.assign(callable, constants), {
    has: (target, key) => key in target || isMadeUp(key),
    get: (target, key) => (key in target || !isMadeUp(key) ? (Reflect.get(target, key) as unknown) : module),
  });
  return module;
}

/** Gives `owner` each function that Node's `name` has and it lacks. */
export function addMissingFunctions(name: string, owner: object): void {
  for (const key of NODE_FUNCTIONS[name] ?? []) {
    const feature = name === "globalThis" ? key : `${name}.${key}`;
    const value = refuse.bind(null, feature, undefined);
    if (!(key in owner)) Object.defineProperty(owner, key, { value, writable: true, configurable: true });
  }
}

export const UNAVAILABLE = {
  ...Object.fromEntries(NODE_MODULES.map((name) => [name, standIn(name)])),
  cluster: standIn("cluster", ANOTHER_TERMINAL, { isPrimary: true, isMaster: true, isWorker: false }),
  worker_threads: standIn("worker_threads", ANOTHER_TERMINAL, {
    isMainThread: true,
    parentPort: null,
    workerData: null,
  }),
};
