import { inspect } from "node-inspect-extracted";
import { StringDecoder } from "string_decoder/";
import { running } from "../running";
import { sqliteFor } from "../sqlite/load";
import { assert } from "./assert";
import { asyncHooks } from "./async-hooks";
import { buffer, emptyPool } from "./buffer";
import { childProcess } from "./child-exec";
import { crypto } from "./crypto";
import { diagnosticsChannel } from "./diagnostics-channel";
import { EventEmitter } from "./events";
import { fs } from "./fs";
import { http, https } from "./http";
import { net } from "./net";
import { os } from "./os";
import { path } from "./path";
import { performance } from "./perf-hooks";
import { Process } from "./process";
import { readline } from "./readline";
import { dns, dnsPromises, tty, vm } from "./small-modules";
import { stream, streamConsumers, streamForAmqplib, webStreams } from "./stream";
import { nodeTest } from "./test";
import { timers, timersPromises } from "./timers";
import { tls } from "./tls";
import { addMissingFunctions, UNAVAILABLE } from "./unavailable";
import { querystring, url } from "./url";
import { util } from "./util";
import { zlib, zlibForPackages } from "./zlib";

const createRequire = (parent: string | URL): unknown =>
  running().modules.requireFrom(String(parent).startsWith("file:") ? url.fileURLToPath(parent) : String(parent));

const AVAILABLE: Record<string, object> = {
  assert,
  "assert/strict": assert.strict,
  async_hooks: asyncHooks,
  buffer,
  child_process: childProcess,
  constants: { ...fs.constants, ...os.constants.signals },
  crypto,
  diagnostics_channel: diagnosticsChannel,
  dns,
  "dns/promises": dnsPromises,
  events: EventEmitter,
  fs,
  "fs/promises": fs.promises,
  http,
  https,
  module: { builtinModules: NODE_MODULES.filter((name) => !name.startsWith("node:")), createRequire, isBuiltin },
  net,
  os,
  path,
  "path/posix": path,
  perf_hooks: { performance },
  querystring,
  readline,
  "readline/promises": readline.promises,
  stream,
  "stream/consumers": streamConsumers,
  "stream/promises": stream.promises,
  "stream/web": webStreams,
  string_decoder: { StringDecoder },
  timers: { ...timers, promises: timersPromises },
  "timers/promises": timersPromises,
  tls,
  tty,
  url,
  util,
  "util/types": util.types,
  vm,
  zlib,
  "node:test": nodeTest,
};

for (const [name, module] of Object.entries(AVAILABLE)) addMissingFunctions(name, module);
addMissingFunctions("process", Process.prototype);

/** Shared by the programs that a worker runs, and put back after each. */
export const BUILTINS: Record<string, unknown> = { ...UNAVAILABLE, ...AVAILABLE };

export function isBuiltin(specifier: string): boolean {
  return Object.hasOwn(BUILTINS, specifier) || Object.hasOwn(BUILTINS, specifier.replace(/^node:/, ""));
}

export function builtinFor(specifier: string, parent: string): unknown {
  const name = specifier.replace(/^node:/, "");
  if (/^(fs|sqlite)\b/.test(name)) running().sharing.isLoaded = true;
  if (name === "sqlite") return sqliteFor(running());
  if (name === "process" || name === "console") return running()[name];
  if (name === "stream" && /\/node_modules\/amqplib\/lib\//.test(parent)) return streamForAmqplib;
  if (name === "zlib" && parent.includes("/node_modules/")) return zlibForPackages;
  return BUILTINS[name] ?? BUILTINS[specifier];
}

const { defaultMaxListeners } = EventEmitter;
const inspectOptions = { ...inspect.defaultOptions };

/** The state that the baseline cannot see. */
export function resetBuiltins(): void {
  emptyPool();
  EventEmitter.defaultMaxListeners = defaultMaxListeners;
  inspect.defaultOptions = inspectOptions;
}
