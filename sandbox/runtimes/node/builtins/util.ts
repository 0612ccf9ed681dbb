import { dequal } from "dequal";
import { format, formatWithOptions, inspect, stripVTControlCharacters } from "node-inspect-extracted";
import { codedError, requireFunction } from "../errors";
import { running } from "../running";
import { parseArgs } from "./parse-args";
import { PROMISIFY } from "./timers";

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

const hasTag = (tag: string) => (value: unknown) => Object.prototype.toString.call(value) === `[object ${tag}]`;
const TAGS = `ArrayBuffer AsyncFunction DataView Date Float32Array Float64Array GeneratorFunction Int8Array Int16Array
  Int32Array Map Promise RegExp Set SharedArrayBuffer Uint8Array Uint8ClampedArray Uint16Array Uint32Array WeakMap WeakSet`.split(
  /\s+/,
);
const isBoxed = (tag: string) => (value: unknown) => typeof value === "object" && hasTag(tag)(value);
const BOXES = ["BigInt", "Boolean", "Number", "String", "Symbol"];

const types = {
  ...Object.fromEntries(TAGS.map((tag) => [`is${tag}`, hasTag(tag)])),
  ...Object.fromEntries(BOXES.map((tag) => [`is${tag}Object`, isBoxed(tag)])),
  isBoxedPrimitive: (value: unknown) => BOXES.some((tag) => isBoxed(tag)(value)),
  isNativeError: (value: unknown) => value instanceof Error || hasTag("Error")(value),
  isAnyArrayBuffer: (value: unknown) => hasTag("ArrayBuffer")(value) || hasTag("SharedArrayBuffer")(value),
  isArrayBufferView: (value: unknown) => ArrayBuffer.isView(value),
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !hasTag("DataView")(value),
  isArgumentsObject: hasTag("Arguments"),
  isGeneratorObject: hasTag("Generator"),
  isModuleNamespaceObject: hasTag("Module"),
};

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
  isDeepStrictEqual: dequal,
  parseArgs,
  parseEnv,
  promisify: Object.assign(promisify, { custom: PROMISIFY }),
  stripVTControlCharacters,
  styleText,
  toUSVString: (text: unknown) => new TextDecoder().decode(new TextEncoder().encode(String(text))),
  types,
  _extend: Object.assign,
};
