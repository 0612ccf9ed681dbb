// Regular expressions that users write. Nothing can interrupt a match, so none may be allowed to take long.
//
// RE2 matches in linear time, but has no lookahead and no backreference, and RabbitMQ's own manual recommends
// `^(?!amq\.)`. Such an expression goes to JavaScript's backtracking engine, if its worst case on that text is small.

import { RE2JS } from "re2js";

export interface Expression {
  test(text: string): boolean;
  matchAll(text: string): Iterable<RegExpMatchArray>;
}

export class BacktrackingLimit extends Error {}

const MAX_STEPS = 20_000_000;
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\((?:\?:|\?<\w+>)?|(?:[*+?]|\{\d+,?\d*\})\??|./gs;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;

/** At most how many ways there are to match from one place, and how many steps it takes to try them all. */
interface Cost {
  ways: number;
  steps: number;
}

function repeated({ ways, steps }: Cost, quantifier: string, length: number): Cost {
  const [least = 0, bound = length] = quantifier.match(/\d+/g)?.map(Number) ?? [];
  const most = quantifier.startsWith("?") ? 1 : quantifier.includes(",}") ? least + length : Math.max(least, bound);
  const paths = (most + 1) * ways ** most;
  return { ways: paths, steps: paths * steps };
}

/** Takes tokens off the end of `tokens`, which are in reverse order, up to the close of the present group. */
function worstCase(tokens: string[], length: number): Cost {
  const total = { ways: 0, steps: 0 };
  let ways = 1;
  for (let token = tokens.pop(); token && token !== ")"; token = tokens.pop()) {
    if (token === "|") {
      total.ways += ways;
      ways = 1;
      continue;
    }
    let item = token.startsWith("(") ? worstCase(tokens, length) : { ways: 1, steps: 1 };
    // A lookaround is never tried a second way.
    if (/^\(.+[=!]$/.test(token)) item.ways = 1;
    if (QUANTIFIER.test(tokens.at(-1) ?? "")) item = repeated(item, tokens.pop()!, length);
    total.steps += ways * (item.steps + 1);
    ways *= item.ways;
  }
  return { ways: total.ways + ways, steps: total.steps + 1 };
}

function hasAlternatives(tokens: string[]): boolean {
  let depth = 0;
  return tokens.some((token) => {
    depth += Number(token.startsWith("(")) - Number(token === ")");
    return token === "|" && depth === 0;
  });
}

function backtracking(source: string, flags: string): Expression {
  const expression = new RegExp(source, `${flags}g`);
  const tokens = source.match(TOKEN)!.reverse();
  const anchored = source.startsWith("^") && !flags.includes("m") && !hasAlternatives(tokens);
  const afford = (text: string): string => {
    const starts = anchored ? 1 : text.length + 1;
    if (starts * worstCase([...tokens], text.length).steps <= MAX_STEPS) return text;
    throw new BacktrackingLimit("the regular expression could pass the backtracking limit");
  };
  return {
    test: (text) => afford(text).search(expression) >= 0,
    matchAll: (text) => afford(text).matchAll(expression),
  };
}

/** `flags` are any of `i`, `m` and `s`. Undefined if `source` is not valid. */
export function compileExpression(source: string, flags = ""): Expression | undefined {
  try {
    return RE2JS.compile(flags ? `(?${flags})${source}` : source, RE2JS.LOOKBEHINDS);
  } catch {
    try {
      return backtracking(source, flags);
    } catch {
      return undefined;
    }
  }
}
