// These packages are ports of Node's own modules, so Node's types describe them.
// oxlint-disable import/no-nodejs-modules -- Only types are imported.

declare module "@pkgjs/parseargs" {
  export const parseArgs: typeof import("node:util").parseArgs;
}

declare module "assert/" {
  import assert = require("node:assert");
  export = assert;
}

declare module "assert/build/internal/util/comparisons.js" {
  export const isDeepStrictEqual: typeof import("node:util").isDeepStrictEqual;
}

declare module "buffer/" {
  export const Buffer: BufferConstructor;
  export const kMaxLength: number;
}

declare module "events/" {
  import EventEmitter = require("node:events");
  export = EventEmitter;
}

declare module "readable-stream" {
  import Stream = require("node:stream");
  export = Stream;
}

declare module "string_decoder/" {
  export const StringDecoder: typeof import("node:string_decoder").StringDecoder;
}

/** Filled in by scripts/build/node.ts. By path below `node_modules`. */
declare const PACKAGE_FILES: Record<string, string>;
/** Node's built-in modules, and the functions of those that we have, of `process` and of `globalThis`. */
declare const NODE_MODULES: string[];
declare const NODE_FUNCTIONS: Record<string, string[] | undefined>;
declare const HTTP_STATUS_CODES: Record<number, string>;
