import type { ExchangeType } from "../events/broker-events";
import type { Json, JsonTable } from "../events/values";
import { matchMode } from "./routing/match-mode";
import { topicWords } from "./routing/topic-trie";

// Says why a binding does or does not take a message. The routers decide that for speed; this does it for people, and
// a property test holds the two together.

/** One word of the pattern, with the words of the key that it took. */
export interface TopicStep {
  /** Null for words of the key that the pattern does not reach. */
  pattern: string | null;
  words: string[];
  matches: boolean;
}

export interface Criterion {
  name: string;
  expected: Json;
  actual?: Json;
  matches: boolean;
  /** Names that begin with `x-` count only under `all-with-x` and `any-with-x`. */
  ignored: boolean;
}

/** `summary` is one plain sentence, with `backticks` around code. */
export type Explanation = { matches: boolean; summary: string } & (
  | { type: "fanout" | "x-consistent-hash" }
  | { type: "direct" }
  | { type: "topic"; steps: TopicStep[] }
  | { type: "headers"; mode: "all" | "any"; criteria: Criterion[] }
);

export function explainBinding(
  type: ExchangeType,
  binding: { key: string; arguments?: JsonTable },
  message: { routingKey: string; headers?: JsonTable },
): Explanation {
  if (type === "fanout")
    return { type, matches: true, summary: "A fanout exchange ignores keys: every binding matches." };
  if (type === "x-consistent-hash") {
    return {
      type,
      matches: true,
      summary: `The key is a weight: this binding has ${binding.key} of the buckets among which a hash of the message chooses.`,
    };
  }
  if (type === "headers") return explainHeaders(binding.arguments ?? {}, message.headers ?? {});
  const cc = message.headers?.CC;
  const keys = [message.routingKey, ...(Array.isArray(cc) ? cc.filter((key) => typeof key === "string") : [])];
  const [own, ...copies] = keys.map((key) => (type === "direct" ? explainDirect : explainTopic)(binding.key, key));
  const copy = own!.matches ? undefined : copies.find(({ matches }) => matches);
  return copy ? { ...copy, summary: `By a key in the \`CC\` header: ${copy.summary}` } : own!;
}

const code = (text: string): string => (text === "" ? '`""`' : `\`${text}\``);

function explainDirect(bindingKey: string, key: string): Explanation {
  const matches = bindingKey === key;
  const comparison = `The routing key ${code(key)} ${matches ? "equals" : "is not"} the binding key ${code(bindingKey)}`;
  let hint = "";
  if (!matches && bindingKey.toLowerCase() === key.toLowerCase()) hint = ": letter case counts";
  else if (!matches && /[*#]/.test(bindingKey)) hint = ": a direct exchange has no wildcards";
  return { type: "direct", matches, summary: `${comparison}${hint}.` };
}

function explainTopic(pattern: string, key: string): Explanation {
  const steps = align(topicWords(pattern), topicWords(key));
  const miss = steps.find(({ matches }) => !matches);
  const summary = miss ? describeMiss(miss) : `The key ${code(key)} fits the pattern ${code(pattern)} word for word.`;
  return { type: "topic", matches: !miss, summary, steps };
}

function describeMiss({ pattern, words }: TopicStep): string {
  if (pattern === null)
    return `The pattern ends, and ${code(words.join("."))} is left over: only \`#\` takes several words.`;
  if (words.length === 0) {
    return `The key has no word left for ${code(pattern)}${pattern === "*" ? ", which needs exactly one" : ""}.`;
  }
  const hint = /[*#]/.test(pattern) ? ": a wildcard works only as a whole word" : "";
  return `The word ${code(words[0]!)} is not ${code(pattern)}${hint}.`;
}

/** The alignment with the fewest misses, which has none exactly when the pattern matches. */
function align(pattern: string[], words: string[]): TopicStep[] {
  const fits = (p: number, w: number): boolean => w < words.length && (pattern[p] === "*" || pattern[p] === words[w]);
  // misses[p][w] is the least number of misses in aligning pattern[p..] with words[w..].
  const misses = Array.from({ length: pattern.length + 1 }, () =>
    Array.from({ length: words.length + 1 }, (_, w) => words.length - w),
  );
  for (let p = pattern.length - 1; p >= 0; p--) {
    for (let w = words.length; w >= 0; w--) {
      misses[p]![w] =
        pattern[p] === "#"
          ? Math.min(misses[p + 1]![w]!, misses[p]![w + 1] ?? Infinity)
          : Number(!fits(p, w)) + misses[p + 1]![Math.min(w + 1, words.length)]!;
    }
  }

  let w = 0;
  const steps = pattern.map((word, p): TopicStep => {
    const start = w;
    if (word === "#") while (misses[p + 1]![w] !== misses[p]![start]) w++;
    else w = Math.min(w + 1, words.length);
    return { pattern: word, words: words.slice(start, w), matches: word === "#" || fits(p, start) };
  });
  return w < words.length ? [...steps, { pattern: null, words: words.slice(w), matches: false }] : steps;
}

function explainHeaders(args: JsonTable, headers: JsonTable): Explanation {
  const { any, counts } = matchMode(args["x-match"]);
  const criteria = Object.entries(args)
    .filter(([name]) => name !== "x-match")
    .map(([name, expected]): Criterion => {
      const ignored = !counts(name);
      if (!Object.hasOwn(headers, name)) return { name, expected, matches: false, ignored };
      const actual = headers[name];
      const matches = expected === null || JSON.stringify(actual) === JSON.stringify(expected);
      return { name, expected, actual, matches, ignored };
    });
  const counted = criteria.filter(({ ignored }) => !ignored);
  // One hit settles `any`, and one miss settles `all`.
  const decisive = counted.find(({ matches }) => matches === any);
  const mode = any ? "any" : "all";
  let summary: string;
  if (decisive)
    summary = `${describeCriterion(decisive)}, and \`${mode}\` needs ${any ? "only one" : "every"} header to match.`;
  else if (counted.length === 0)
    summary = `The binding tests no header, so \`${mode}\` matches ${any ? "nothing" : "everything"}.`;
  else summary = `${any ? "No" : "Every"} header that the binding names has its value.`;
  return { type: "headers", matches: any === Boolean(decisive), summary, mode, criteria };
}

function describeCriterion({ name, expected, actual, matches }: Criterion): string {
  if (actual === undefined) return `The header ${code(name)} is missing`;
  const found = `The header ${code(name)} is ${code(JSON.stringify(actual))}`;
  return matches ? found : `${found}, not ${code(JSON.stringify(expected))}`;
}
