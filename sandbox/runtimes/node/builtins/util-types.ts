// `util.types`. The `assert` package gets this file when it asks for `util`.

export { inspect } from "node-inspect-extracted";

const hasTag = (tag: string) => (value: unknown) => Object.prototype.toString.call(value) === `[object ${tag}]`;
const TAGS = `ArrayBuffer AsyncFunction DataView Date Float32Array Float64Array GeneratorFunction Int8Array Int16Array
  Int32Array Map Promise RegExp Set SharedArrayBuffer Uint8Array Uint8ClampedArray Uint16Array Uint32Array WeakMap WeakSet`.split(
  /\s+/,
);
const isBoxed = (tag: string) => (value: unknown) => typeof value === "object" && hasTag(tag)(value);
const BOXES = ["BigInt", "Boolean", "Number", "String", "Symbol"];

export const types = {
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
