import type { HeadlessBrowser, HeadlessSandbox } from "../headless";

/** A few sandboxes in one browser. Each is opened when it is first needed, and then keeps its workers warm. */
export class Jobs {
  private readonly sandboxes: Promise<HeadlessSandbox>[] = [];

  constructor(
    private readonly browser: HeadlessBrowser,
    private readonly amount: number,
  ) {}

  async run<Result>(task: (sandbox: HeadlessSandbox) => Promise<Result>): Promise<Result> {
    return task(await this.sandbox(0));
  }

  /** Each job takes the next item as soon as it is free. */
  async each<Item>(items: Item[], task: (sandbox: HeadlessSandbox, item: Item) => Promise<void>): Promise<void> {
    const pending = items.values();
    const work = async (index: number): Promise<void> => {
      const sandbox = await this.sandbox(index);
      for (const item of pending) await task(sandbox, item);
    };
    await Promise.all(Array.from({ length: Math.min(this.amount, items.length) }, (_, index) => work(index)));
  }

  private sandbox(index: number): Promise<HeadlessSandbox> {
    return (this.sandboxes[index] ??= this.browser.openSandbox());
  }
}
