import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";

/** An indexed array, which may have gaps, or one made by `declare -A`. */
export class ShellArray {
  /** One past the highest index. */
  end = 0;
  private readonly items = new Map<string, string>();

  constructor(readonly associative = false) {}

  static of(values: readonly string[]): ShellArray {
    const array = new ShellArray();
    for (const [index, value] of values.entries()) array.set(String(index), value);
    return array;
  }

  get size(): number {
    return this.items.size;
  }

  get(key: string): string | undefined {
    return this.items.get(key);
  }

  set(key: string, value: string): void {
    if (this.size >= SHELL_LIMITS.words && !this.items.has(key)) {
      throw new ShellError(`an array holds at most ${SHELL_LIMITS.words} elements`);
    }
    this.items.set(key, value);
    if (!this.associative) this.end = Math.max(this.end, Number(key) + 1);
  }

  delete(key: string): void {
    this.items.delete(key);
    if (this.associative || Number(key) !== this.end - 1) return;
    this.end = this.items.has(String(this.end - 2)) ? this.end - 1 : Number(this.keys().at(-1) ?? -1) + 1;
  }

  keys(): string[] {
    const keys = [...this.items.keys()];
    return this.associative ? keys : keys.sort((a, b) => Number(a) - Number(b));
  }

  values(): string[] {
    return this.keys().map((key) => this.items.get(key)!);
  }

  copy(): ShellArray {
    return Object.assign(new ShellArray(), this, { items: new Map(this.items) });
  }
}
