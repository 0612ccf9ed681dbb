// The tree of tests behind `node:test`. They run one at a time, in the order in which they were declared.

import { perProgram, running } from "../../running";
import { assert } from "../assert";
import { uptimeMs } from "../perf-hooks";
import { timers } from "../timers";
import { MockTracker } from "./mock";
import { Reporter, type Outcome } from "./reporter";

export type Body = (context: object, done: (error?: unknown) => void) => unknown;
export type HookName = "before" | "after" | "beforeEach" | "afterEach";

export interface TestOptions {
  skip?: boolean | string;
  todo?: boolean | string;
  only?: boolean;
  timeout?: number;
  plan?: number;
}

export const HOOK_NAMES: HookName[] = ["before", "after", "beforeEach", "afterEach"];

/** Takes `([name][, options][, body])`. */
export function readDeclaration(args: unknown[]): [name: string, options: TestOptions, body: Body | undefined] {
  const body = args.find((argument) => typeof argument === "function") as Body | undefined;
  const options = args.find((argument) => typeof argument === "object") as TestOptions | undefined;
  return [typeof args[0] === "string" ? args[0] : body?.name || "<anonymous>", options ?? {}, body];
}

export class Test {
  readonly hooks: Record<HookName, Body[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** Fails the body that is running. */
  interrupt: ((error: unknown) => void) | undefined;
  private readonly mock = new MockTracker();
  private readonly controller = new AbortController();
  private readonly context = this.makeContext();
  private readonly outcome: Outcome;
  private queue: Promise<void>;
  private release = (): void => {};
  private assertions = 0;

  constructor(
    name: string,
    readonly kind: "test" | "suite" | "root",
    private readonly options: TestOptions,
    private readonly parent?: Test,
  ) {
    this.outcome = { name, isSuite: kind === "suite", children: [], diagnostics: [], durationMs: 0, ...options };
    // A suite's tests wait for its turn, and the first of all for the rest of its file.
    this.queue = new Promise((resolve) => (this.release = resolve));
    if (kind === "root") timers.setImmediate(this.release);
  }

  declare(kind: "test" | "suite", name: string, options: TestOptions, body?: Body): Promise<void> {
    const child = new Test(name, kind, { timeout: this.options.timeout, todo: this.options.todo, ...options }, this);
    const { pattern } = testRun();
    const built = kind === "suite" && !options.skip ? child.build(body) : undefined;
    if (kind === "test" && this.kind !== "test" && pattern && !child.matches(pattern)) return Promise.resolve();
    return (this.queue = this.queue.then(async () => {
      await this.runHooks(this.hooks.before.splice(0), this);
      await built;
      await child.run(kind === "test" ? body : undefined);
      if (kind === "suite" && pattern && child.outcome.children.length === 0) return;
      this.outcome.children.push(child.outcome);
      if (this.kind === "root") testRun().reporter.report(child.outcome);
    }));
  }

  /** Waits for the tests below this one, and runs its last hooks. */
  async finish(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.queue;) await (awaited = this.queue);
    await this.runHooks([...this.hooks.before.splice(0), ...this.hooks.after.splice(0)], this);
    if (this.kind === "root" && this.outcome.failure) testRun().reporter.report({ ...this.outcome, children: [] });
  }

  private matches(pattern: RegExp): boolean {
    return pattern.test(this.outcome.name) || (this.parent?.parent !== undefined && this.parent.matches(pattern));
  }

  private async build(body?: Body): Promise<void> {
    const run = testRun();
    const outer = run.declaring;
    run.declaring = this;
    try {
      const built = body?.(this.context, () => {});
      run.declaring = outer;
      await built;
    } catch (error) {
      this.outcome.failure = { error };
    } finally {
      if (run.declaring === this) run.declaring = outer;
    }
  }

  private async run(body?: Body): Promise<void> {
    const { outcome, options } = this;
    if (options.skip) return;
    const startMs = uptimeMs();
    const ancestors = this.kind === "test" ? this.ancestors() : [];
    if (ancestors.some((each) => each.kind !== "test" && each.outcome.failure)) {
      outcome.failure = { error: "test did not finish before its parent and was cancelled", isCancelled: true };
      return;
    }
    await this.runHooks(
      ancestors.toReversed().flatMap(({ hooks }) => hooks.beforeEach),
      this,
    );
    this.release();
    if (!outcome.failure && body) await this.attempt(body, this, options.timeout);
    await this.finish();
    if (options.plan !== undefined && options.plan !== this.assertions) {
      outcome.failure ??= { error: `plan expected ${options.plan} assertions but received ${this.assertions}` };
    }
    await this.runHooks(
      ancestors.flatMap(({ hooks }) => hooks.afterEach),
      this,
    );
    const failed = outcome.children.filter(({ failure, todo }) => failure && !todo).length;
    if (failed > 0)
      outcome.failure ??= { error: `${failed} subtest${failed > 1 ? "s" : ""} failed`, isInherited: true };
    outcome.durationMs = uptimeMs() - startMs;
    this.controller.abort();
    this.mock.reset();
  }

  private ancestors(): Test[] {
    return this.parent ? [this.parent, ...this.parent.ancestors()] : [];
  }

  private async runHooks(hooks: Body[], subject: Test): Promise<void> {
    for (const hook of hooks) await this.attempt(hook, subject);
  }

  private async attempt(body: Body, { context, outcome }: Test, timeoutMs?: number): Promise<void> {
    const run = testRun();
    const outer = run.active;
    let timer: ReturnType<typeof timers.setTimeout> | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        run.active = Object.assign(this, { interrupt: reject });
        if (timeoutMs)
          timer = timers
            .setTimeout(() => reject(new Cancelled(`test timed out after ${timeoutMs}ms`)), timeoutMs)
            .unref();
        const result = body(context, (error) => (error ? reject(error) : resolve()));
        if (body.length < 2) Promise.resolve(result).then(() => resolve(), reject);
      });
    } catch (error) {
      outcome.failure ??= error instanceof Cancelled ? { error: error.message, isCancelled: true } : { error };
    } finally {
      timer?.close();
      run.active = outer;
    }
  }

  private makeContext(): object {
    const counted = Object.entries(assert).map(([name, check]: [string, unknown]) => [
      name,
      (...args: unknown[]): unknown => (this.assertions++, Reflect.apply(check as () => void, undefined, args)),
    ]);
    const outcome = (): Outcome => this.outcome;
    return {
      get name() {
        return outcome().name;
      },
      signal: this.controller.signal,
      mock: this.mock,
      assert: Object.fromEntries(counted) as object,
      ...Object.fromEntries(HOOK_NAMES.map((name) => [name, (hook: Body) => void this.hooks[name].push(hook)])),
      test: (...args: unknown[]) => (this.assertions++, this.declare("test", ...readDeclaration(args))),
      plan: (count: number) => void (this.options.plan = count),
      skip: (why?: string) => void (this.outcome.skip = why ?? true),
      todo: (why?: string) => void (this.outcome.todo = why ?? true),
      diagnostic: (text: string) => void this.outcome.diagnostics.push(text),
      runOnly() {},
    };
  }
}

class Cancelled extends Error {}

interface TestRun {
  root: Test;
  /** The suite whose body is running. */
  declaring: Test;
  active?: Test;
  reporter: Reporter;
  pattern?: RegExp;
}

function optionNamed(name: string): string | undefined {
  const { execArgv } = running().process;
  const at = execArgv.findIndex((word) => word.split("=")[0] === name);
  return at < 0 ? undefined : execArgv[at]!.slice(name.length + 1) || execArgv[at + 1];
}

export const testRun: () => TestRun = perProgram(() => {
  const { process, launch } = running();
  const root = new Test("<root>", "root", { timeout: Number(optionNamed("--test-timeout")) || undefined });
  const pattern = optionNamed("--test-name-pattern");
  const reporter = new Reporter(optionNamed("--test-reporter") ?? (launch.tty.stdout ? "spec" : "tap"));
  const run: TestRun = { root, declaring: root, reporter, pattern: pattern ? new RegExp(pattern) : undefined };

  const onStrayError = (error: unknown): void => {
    if (run.active) return run.active.interrupt?.(error);
    reporter.report({
      name: "An error outside any test",
      children: [],
      diagnostics: [],
      durationMs: 0,
      failure: { error },
    });
  };
  // The last hooks often close what keeps the program alive, so they cannot wait for its end.
  timers.setImmediate(() => void root.finish());
  process.on("uncaughtException", onStrayError).on("unhandledRejection", onStrayError);
  process.on("beforeExit", () => {
    const { active } = run;
    if (!active) return;
    active.interrupt?.(new Cancelled("Promise resolution is still pending but the event loop has already resolved"));
    timers.setImmediate(() => {});
  });
  process.on("exit", () => {
    if (!reporter.summarise(uptimeMs())) process.exitCode = 1;
  });
  return run;
});
