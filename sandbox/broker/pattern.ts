import { preconditionFailed } from "./errors";
import { BacktrackingLimit, compileExpression, type Expression } from "../text/regular-expression";

const MAX_CACHED = 1000;
const cache = new Map<string, Expression>();

/** A permission's or a policy's regular expression. RabbitMQ's are PCRE, so a leading `(?i)` is understood too. */
export function compilePattern(pattern: string): Expression {
  let compiled = cache.get(pattern);
  if (compiled) return compiled;
  const [, flags, source] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern)!;
  compiled = compileExpression(source!, flags);
  if (!compiled) throw preconditionFailed(`'${pattern}' is not a valid regular expression`);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(pattern, compiled);
  return compiled;
}

/** As in Erlang, an expression that passes the backtracking limit does not match. */
export function matchesPattern(pattern: string, name: string): boolean {
  try {
    return compilePattern(pattern).test(name);
  } catch (error) {
    if (error instanceof BacktrackingLimit) return false;
    throw error;
  }
}
