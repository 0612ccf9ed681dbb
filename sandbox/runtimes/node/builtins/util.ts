import { parseArgs } from "@pkgjs/parseargs";
import { isDeepStrictEqual } from "assert/build/internal/util/comparisons.js";
import { format, formatWithOptions, inspect, stripVTControlCharacters } from "node-inspect-extracted";
import { codedError, requireFunction } from "../errors";
import { running } from "../running";
import { PROMISIFY } from "./timers";
import { types } from "./util-types";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

export function promisify(original: AnyFunction & { [PROMISIFY]?: AnyFunction }): AnyFunction {
  requireFunction(original, "original");
  return (
    original[PROMISIFY] ??
    function (...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: Error | null, value: unknown) => (error ? reject(error) : resolve(value)));
      });
    }
  );
}

function callbackify(original: AnyFunction): AnyFunction {
  return function (...args) {
    const callback = args.pop() as AnyFunction;
    const { nextTick } = running().process;
    (original.apply(this, args) as Promise<unknown>).then(
      (value) => nextTick(callback, null, value),
      (error: unknown) => nextTick(callback, error),
    );
  };
}

function inherits(child: AnyFunction, parent: AnyFunction): void {
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype as object);
}

function styleText(styles: string | string[], text: string): string {
  return [styles].flat().reduceRight((inner, style) => {
    const codes = Reflect.get(inspect.colors, style) as [on: number, off: number] | undefined;
    if (!codes)
      throw codedError("ERR_INVALID_ARG_VALUE", `The argument 'format' is invalid. Received '${style}'`, {}, TypeError);
    return running().launch.tty.stdout ? `\x1b[${codes[0]}m${inner}\x1b[${codes[1]}m` : inner;
  }, text);
}

const ENV_LINE = /^[ \t\uFEFF]*(?:export +)?([\w.-]+)[ \t]*=[ \t]*("[^"]*"|'[^']*'|`[^`]*`|[^#\n]*)/gm;

function parseEnv(text: string): Record<string, string> {
  const variables = text.replaceAll(/\r\n?/g, "\n").matchAll(ENV_LINE);
  const valueOf = (raw: string): string =>
    (raw.startsWith('"') ? raw.replaceAll("\\n", "\n") : raw).replace(/^(["'`])(.*)\1$/s, "$2");
  return Object.fromEntries([...variables].map(([, name, raw]) => [name!, valueOf(raw!.trim())]));
}

export const util = {
  TextDecoder,
  TextEncoder,
  callbackify,
  debuglog: () => Object.assign(() => {}, { enabled: false }),
  deprecate: (original: AnyFunction) => original,
  format,
  formatWithOptions,
  inherits,
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual,
  parseArgs,
  parseEnv,
  promisify: Object.assign(promisify, { custom: PROMISIFY }),
  stripVTControlCharacters,
  styleText,
  toUSVString: (text: unknown) => new TextDecoder().decode(new TextEncoder().encode(String(text))),
  types,
  _extend: Object.assign,
};
