// Modules of which programs and packages use only a corner.

import { running } from "../running";
import { evaluateAs } from "../stack";
import { net } from "./net";
import { stream } from "./stream";
import { promisify } from "./util";

type ScriptOptions = string | { filename?: string };

function runInThisContext(code: string, options: ScriptOptions = {}): unknown {
  return evaluateAs(
    (typeof options === "string" ? options : options.filename) ?? "evalmachine.<anonymous>",
    "",
    code,
    "",
  );
}

/** A worker has one global scope, so there are no other contexts. */
export const vm = {
  runInThisContext,
  compileFunction: (code: string, parameters: string[] = [], { filename = "" } = {}) =>
    evaluateAs(filename, `(function (${parameters.join()}) {`, code, "})"),
  isContext: () => false,
};

/** Only the machine knows the names of other hosts, and it tells them as a socket connects. */
function lookup(host: string, ...rest: unknown[]): void {
  const callback = rest.pop() as (error: Error | null, ...answer: unknown[]) => void;
  const address = host === "localhost" ? "127.0.0.1" : host;
  const family = net.isIP(address);
  if (!family) throw running().unsupported("Looking up a host's address", "Connect to it by its name.");
  const all = (rest[0] as { all?: boolean } | undefined)?.all;
  running().loop.complete(() => (all ? callback(null, [{ address, family }]) : callback(null, address, family)));
}

export const dnsPromises = {
  async lookup(host: string, options?: { all?: boolean }): Promise<unknown> {
    const answers = (await promisify(lookup as never)(host, { all: true })) as object[];
    return options?.all ? answers : answers[0];
  },
};

export const dns = {
  lookup,
  promises: dnsPromises,
  setDefaultResultOrder() {},
  getDefaultResultOrder: () => "verbatim",
};

export const tty = {
  isatty: (fd: number) => Object.values(running().launch.tty)[fd] ?? false,
  ReadStream: class ReadStream extends stream.Readable {},
  WriteStream: class WriteStream extends stream.Writable {
    hasColors(): boolean {
      return running().launch.tty.stdout;
    }

    getColorDepth(): number {
      return running().launch.tty.stdout ? 8 : 1;
    }
  },
};
