import { nextTask } from "./next-task";

/** Passes on the first item after a pause at once, and the rest of a burst together, at most once in each interval. */
export class Batcher<Item> {
  private items: Item[] = [];
  private sentAtMs = -Infinity;
  private scheduled = false;

  constructor(
    private readonly intervalMs: number,
    private readonly send: (items: Item[]) => void,
    private readonly maxItems: number = Infinity,
  ) {}

  add(item: Item): void {
    if (this.items.push(item) >= this.maxItems) return this.flush();
    if (this.scheduled) return;
    this.scheduled = true;
    const run = (): void => {
      this.scheduled = false;
      this.flush();
    };
    const waitMs = this.sentAtMs + this.intervalMs - performance.now();
    if (waitMs > 0) setTimeout(run, waitMs);
    else void nextTask().then(run);
  }

  flush(): void {
    if (this.items.length === 0) return;
    this.sentAtMs = performance.now();
    this.send(this.items.splice(0));
  }
}
