/** Turns callbacks into something to await, for one reader. */
export class Channel<Item> {
  private readonly items: Item[] = [];
  private waiting: ((item: Item) => void) | undefined;

  push(item: Item): void {
    const { waiting } = this;
    this.waiting = undefined;
    if (waiting) waiting(item);
    else this.items.push(item);
  }

  next(): Promise<Item> {
    if (this.items.length > 0) return Promise.resolve(this.items.shift() as Item);
    return new Promise((resolve) => (this.waiting = resolve));
  }
}
