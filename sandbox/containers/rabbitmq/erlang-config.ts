// The Erlang terms of `enabled_plugins`, `advanced.config` and the older `rabbitmq.config`.

import { ToolError } from "../../shell/tool-error";
import { pastedTextHint } from "../../text/pasted-text";

/** Lists and tuples are both arrays. Atoms, numbers, strings and binaries are all text. */
export type Term = string | Term[];

const TOKEN = /(?:\s|%.*)*(<<"(?:\\.|[^"\\])*">>|"(?:\\.|[^"\\])*"|'[^']*'|-?\d+\.\d+|-?[\w@]+|\S|$)/y;
const CLOSERS: Record<string, string> = { "[": "]", "{": "}" };
const MAX_DEPTH = 50;

/** `text` is one term, and a full stop. */
export function parseTerm(text: string, file: string): Term {
  let end = 0;
  const peek = (): RegExpExecArray => Object.assign(TOKEN, { lastIndex: end }).exec(text)!;
  const next = (): string => {
    const [whole, token] = peek();
    end += whole.length;
    return token!;
  };
  const refuse = (token: string): never => {
    const line = text.slice(0, end).trimEnd().split("\n").length;
    const cause = token ? `syntax error before: ${token}` : "it must end with a full stop";
    throw new ToolError(`${file}: line ${line}: ${cause}${pastedTextHint(text)}`);
  };

  function term(depth: number): Term {
    const token = next();
    const closer = Object.hasOwn(CLOSERS, token) && depth < MAX_DEPTH && CLOSERS[token];
    if (!closer)
      return /^[\w"'<-]./.test(`${token} `) ? token.replace(/^(<<"|["'])(.*)(">>|["'])$/s, "$2") : refuse(token);
    const items: Term[] = [];
    if (peek()[1] === closer) next();
    else {
      for (let separator = ","; separator !== closer; separator = next()) {
        if (separator !== ",") refuse(separator);
        items.push(term(depth + 1));
      }
    }
    return items;
  }

  const whole = term(0);
  const stop = next();
  return stop === "." ? whole : refuse(stop);
}
