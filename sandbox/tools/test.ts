import { COMPARISONS, testBinary, testUnary } from "../shell/conditions";
import { ToolError } from "../shell/tool-error";
import type { Call } from "./call";

function evaluate(call: Call, args: string[]): boolean {
  const [first = "", second = "", third = ""] = args;
  if (args.length <= 1) return first !== "";
  if (args.length === 3 && COMPARISONS.has(second)) return testBinary(first, second, third);
  if (first === "(" && args.indexOf(")") === args.length - 1) return evaluate(call, args.slice(1, -1));
  for (const connective of ["-o", "-a"]) {
    const at = args.indexOf(connective, 1);
    if (at < 0 || at === args.length - 1) continue;
    const sides = [evaluate(call, args.slice(0, at)), evaluate(call, args.slice(at + 1))];
    return connective === "-o" ? sides.includes(true) : !sides.includes(false);
  }
  if (first === "!") return !evaluate(call, args.slice(1));
  if (args.length > 3) throw new ToolError("bash: test: too many arguments", 2);
  return args.length === 2 ? testUnary(first, second, call.files, call.cwd) : testBinary(first, second, third);
}

export function test(call: Call): number {
  if (call.name === "[" && call.args.at(-1) !== "]") throw new ToolError("bash: [: missing `]'", 2);
  return Number(!evaluate(call, call.name === "[" ? call.args.slice(0, -1) : call.args));
}
