// The operators of `test`, `[` and `[[ ]]`.

import { resolve } from "pathe";
import type { FileSystem } from "../kernel/file-system";
import { ToolError } from "./tool-error";

export const COMPARISONS = new Map<string, (left: string, right: string) => boolean>([
  ["=", (a, b) => a === b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["<", (a, b) => a < b],
  [">", (a, b) => a > b],
  ["-eq", (a, b) => integer(a) === integer(b)],
  ["-ne", (a, b) => integer(a) !== integer(b)],
  ["-lt", (a, b) => integer(a) < integer(b)],
  ["-le", (a, b) => integer(a) <= integer(b)],
  ["-gt", (a, b) => integer(a) > integer(b)],
  ["-ge", (a, b) => integer(a) >= integer(b)],
]);

function integer(text: string): bigint {
  if (!/^\s*[-+]?\d+\s*$/.test(text)) throw new ToolError(`bash: test: ${text}: integer expression expected`, 2);
  return BigInt(text);
}

export function testBinary(left: string, operator: string, right: string): boolean {
  const comparison = COMPARISONS.get(operator);
  if (!comparison) throw new ToolError(`bash: test: ${operator}: binary operator expected`, 2);
  return comparison(left, right);
}

export function testUnary(operator: string, operand: string, files: FileSystem, cwd: string): boolean {
  if (operator === "-z" || operator === "-n") return (operand === "") === (operator === "-z");
  if (!/^-[defrswxLh]$/.test(operator)) throw new ToolError(`bash: test: ${operator}: unary operator expected`, 2);
  if (!operand) return false;
  const path = resolve(cwd, operand);
  if (operator === "-L" || operator === "-h") return files.find(path, false)?.kind === "symlink";
  if (files.isFolder(path)) return operator !== "-f";
  return files.isFile(path) && operator !== "-d" && (operator !== "-s" || files.read(path)!.length > 0);
}
