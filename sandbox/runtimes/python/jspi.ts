// JavaScript Promise Integration, by which a WebAssembly stack waits for a promise.

interface Jspi {
  Suspending: new (callee: unknown) => unknown;
  promising<Args extends unknown[], Result>(callee: (...args: Args) => Result): (...args: Args) => Promise<Result>;
}
const jspi = WebAssembly as unknown as Partial<Jspi>;

/** Lets WebAssembly call an asynchronous function. The build runs under Node, which has no JSPI and never waits. */
export function suspending(callee: (...args: never[]) => Promise<unknown>): unknown {
  return jspi.Suspending ? new jspi.Suspending(callee) : callee;
}

/** Runs an exported function on a stack of its own, which may be suspended. */
export function suspendable<Args extends unknown[], Result>(
  callee: (...args: Args) => Result,
): (...args: Args) => Promise<Result> {
  return jspi.promising!(callee);
}
