import { splitOnce } from "../text/split-once";
import { ToolError } from "../shell/tool-error";

/** A command line, read as `getopt_long` reads it. */
export class Options {
  readonly operands: string[] = [];
  /** In the order given, each under the first of its names. */
  readonly given: { name: string; value: string }[] = [];

  /**
   * `spec` lists the options: `"n,lines= q,quiet"` has `-n 3` or `--lines=3`, and the flag `-q` or `--quiet`.
   * With `stopAtOperand`, what follows the first operand belongs to it.
   */
  constructor(
    private readonly command: string,
    args: readonly string[],
    private readonly spec: string,
    { stopAtOperand = false } = {},
  ) {
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
      if (arg === "--") break;
      if (arg.startsWith("--")) this.readLong(arg.slice(2), rest);
      else if (arg.startsWith("-") && arg !== "-") this.readShort(arg.slice(1), rest);
      else if (this.operands.push(arg) && stopAtOperand) break;
    }
    for (const arg of rest.toReversed()) this.operands.push(arg);
  }

  has(name: string): boolean {
    return this.given.some((option) => option.name === name);
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  values(name: string): string[] {
    return this.given.filter((option) => option.name === name).map((option) => option.value);
  }

  number(name: string): number | undefined {
    const text = this.value(name);
    if (text === undefined) return undefined;
    if (!/^[-+]?(\d+\.?\d*|\.\d+)$/.test(text)) throw new ToolError(`${this.command}: invalid number: '${text}'`, 2);
    return Number(text);
  }

  private readLong(text: string, rest: string[]): void {
    const [spelling, attached] = splitOnce(text, "=");
    const { name, takesValue } = this.find(`--${spelling}`);
    this.given.push({ name, value: attached ?? (takesValue ? this.next(`--${spelling}`, rest) : "") });
  }

  private readShort(letters: string, rest: string[]): void {
    for (let index = 0; index < letters.length; index++) {
      const spelling = `-${letters[index]}`;
      const { name, takesValue } = this.find(spelling);
      this.given.push({ name, value: takesValue ? letters.slice(index + 1) || this.next(spelling, rest) : "" });
      if (takesValue) return;
    }
  }

  private next(spelling: string, rest: string[]): string {
    const value = rest.pop();
    if (value === undefined) throw new ToolError(`${this.command}: option '${spelling}' requires an argument`, 2);
    return value;
  }

  private find(spelling: string): { name: string; takesValue: boolean } {
    const known = this.spec
      .split(/\s+/)
      .filter(Boolean)
      .map((entry) => ({ names: entry.replace(/=$/, "").split(","), takesValue: entry.endsWith("=") }));
    const option = known.find(({ names }) => names.some((name) => spell(name) === spelling));
    if (option) return { name: option.names[0]!, takesValue: option.takesValue };
    const offered = known.map(({ names }) => spell(names[0]!)).join(" ");
    throw new ToolError(
      `${this.command}: unknown option '${spelling}'\nIn this simulated machine, ${this.command} has ${offered || "no options"}`,
      2,
    );
  }
}

function spell(name: string): string {
  return name.length === 1 ? `-${name}` : `--${name}`;
}
