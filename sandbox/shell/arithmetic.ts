import { parse, type ArithmeticExpression, type ArithmeticWord, type ParsedScript, type WordPart } from "unbash";
import { ShellError } from "./errors";

const MAX_INDIRECTIONS = 10;
/** A variable, or an element of an array. */
const TARGET = /^[A-Za-z_]\w*(\[(?:[^[\]]|\[[^[\]]*\])+\])?$/;

/** Where the values inside an expression come from. */
interface Operands {
  load(target: string): Promise<string | undefined>;
  store(target: string, value: string): Promise<void>;
  join(parts: readonly WordPart[]): Promise<string>;
  substitute(script: ParsedScript | undefined): Promise<string>;
}

type Operation = (left: bigint, right: bigint) => bigint | boolean;

const OPERATIONS: Record<string, Operation> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / divisor(b),
  "%": (a, b) => a % divisor(b),
  "**": power,
  "<<": (a, b) => a << (b & 63n),
  ">>": (a, b) => a >> (b & 63n),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  ",": (_, b) => b,
};

function divisor(value: bigint): bigint {
  if (value === 0n) throw new ShellError("division by 0");
  return value;
}

function power(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw new ShellError("exponent less than 0");
  if (exponent === 0n) return 1n;
  return wrap(power(wrap(base * base), exponent / 2n) * (exponent % 2n ? base : 1n));
}

function wrap(value: bigint | boolean): bigint {
  return BigInt.asIntN(64, BigInt(value));
}

/** `$((...))`, on 64-bit integers. */
export class Arithmetic {
  constructor(
    private readonly operands: Operands,
    private readonly indirections = 0,
  ) {}

  async evaluate(node: ArithmeticExpression | undefined): Promise<bigint> {
    switch (node?.type) {
      case undefined:
        return 0n;
      case "ArithmeticGroup":
        return this.evaluate(node.expression);
      case "ArithmeticTernary":
        return this.evaluate((await this.evaluate(node.test)) ? node.consequent : node.alternate);
      case "ArithmeticCommandExpansion":
        return this.evaluateText(await this.operands.substitute(node.script));
      case "ArithmeticWord":
        return this.evaluateText(await this.textOf(node));
      case "ArithmeticUnary":
        return this.unary(node.operator, node.operand, node.prefix);
      case "ArithmeticBinary":
        return this.binary(node.operator, node.left, node.right);
    }
  }

  async evaluateText(source: string): Promise<bigint> {
    const text = source.trim();
    if (/^(?:[1-9]\d{0,30}|0x[\da-f]{1,16}|)$/i.test(text)) return wrap(BigInt(text));
    if (/^0[0-7]{0,30}$/.test(text)) return wrap(BigInt(`0o${text}`));
    if (/^10#\d{1,30}$/.test(text)) return wrap(BigInt(text.slice(3)));
    if (/^\d*\.\d+$/.test(text)) throw new ShellError(`${text}: syntax error: arithmetic takes only whole numbers`);
    if (this.indirections >= MAX_INDIRECTIONS) throw new ShellError(`${text}: syntax error in expression`);

    const inner = new Arithmetic(this.operands, this.indirections + 1);
    const target = TARGET.test(text) ? text : /^\$(\w+|[#?])$/.exec(text)?.[1];
    if (target) return inner.evaluateText((await this.operands.load(target)) ?? "");
    const script = parse(`((${text}))`);
    const command = script.commands[0]?.command;
    if (script.errors || command?.type !== "ArithmeticCommand") throw new ShellError(`${text}: syntax error`);
    return inner.evaluate(command.expression);
  }

  private async unary(operator: string, operand: ArithmeticExpression, prefix: boolean): Promise<bigint> {
    const value = await this.evaluate(operand);
    if (operator === "++" || operator === "--") {
      const changed = await this.assign(operand, wrap(value + (operator === "++" ? 1n : -1n)));
      return prefix ? changed : value;
    }
    return wrap({ "-": -value, "~": ~value, "!": value === 0n }[operator] ?? value);
  }

  private async binary(operator: string, left: ArithmeticExpression, right: ArithmeticExpression): Promise<bigint> {
    if (left.pos === left.end || right.pos === right.end) throw new ShellError("syntax error: operand expected");
    if (operator === "=") return this.assign(left, await this.evaluate(right));
    const first = await this.evaluate(left);
    if (operator === "&&") return wrap(first !== 0n && (await this.evaluate(right)) !== 0n);
    if (operator === "||") return wrap(first !== 0n || (await this.evaluate(right)) !== 0n);
    const second = await this.evaluate(right);
    const operation = OPERATIONS[operator];
    if (operation) return wrap(operation(first, second));
    return this.assign(left, wrap(OPERATIONS[operator.slice(0, -1)]!(first, second)));
  }

  private async textOf({ parts, value }: ArithmeticWord): Promise<string> {
    return parts ? this.operands.join(parts) : value;
  }

  private async assign(node: ArithmeticExpression, value: bigint): Promise<bigint> {
    const target = node.type === "ArithmeticWord" ? await this.textOf(node) : "";
    if (!TARGET.test(target)) throw new ShellError("attempted assignment to non-variable");
    await this.operands.store(target, String(value));
    return value;
  }
}
