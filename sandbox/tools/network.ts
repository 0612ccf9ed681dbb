// Commands that ask whether a host or a port can be reached.

import { ConnectionReset, readerOf } from "../containers/http/connection";
import type { NetworkStack } from "../kernel/network-stack";
import type { SocketErrorCode } from "../kernel/protocol";
import type { Socket } from "../kernel/socket";
import { ToolError } from "../shell/tool-error";
import { lines } from "../text/columns";
import type { Call, Tools } from "./call";

const REASONS: Partial<Record<SocketErrorCode, string>> = {
  ECONNREFUSED: "Connection refused",
  ENOTFOUND: "Name or service not known",
  ETIMEDOUT: "Connection timed out",
};

function stackOf(call: Call): NetworkStack {
  return call.shell.context.host.network;
}

export async function dial(call: Call, host: string, port: number, limitMs: number): Promise<Socket | SocketErrorCode> {
  const socket = stackOf(call).connect(host, port, { label: call.name });
  if (typeof socket === "string") return socket;
  const timer = call.task.after(limitMs, () => socket.fail("ETIMEDOUT"));
  const handshake = new Promise<SocketErrorCode | undefined>((resolve) => socket.whenConnected(resolve));
  return (await call.task.wait(handshake).finally(() => timer?.cancel())) ?? socket;
}

/** Sends standard input, and prints what comes back until the other side closes. */
async function converse(call: Call, socket: Socket): Promise<void> {
  const next = readerOf(socket);
  const stop = call.stdio.stdin.read((data) => (data ? socket.write(data.slice()) : socket.shutdown()));
  try {
    for (let chunk = await call.task.wait(next()); chunk; chunk = await call.task.wait(next())) call.print(chunk);
  } catch (error) {
    if (!(error instanceof ConnectionReset)) throw error;
  } finally {
    stop();
  }
}

async function nc(call: Call): Promise<number> {
  const options = call.options("z v w= 4 n N q=");
  const [host, port] = options.operands;
  if (!host || !/^\d{1,5}$/.test(port ?? "")) throw new ToolError("Usage: nc [-zv] [-w SECONDS] HOST PORT");
  const socket = await dial(call, host, Number(port), (options.number("w") || Infinity) * 1000);
  if (typeof socket === "string") {
    const reason = REASONS[socket] ?? "No route to host";
    if (options.has("v") || socket === "ENOTFOUND")
      call.warn(`nc: connect to ${host} port ${port} (tcp) failed: ${reason}`);
    return 1;
  }
  if (options.has("v")) call.warn(`Connection to ${host} (${socket.remote.address}) ${port} port [tcp/*] succeeded!`);
  try {
    if (!options.has("z")) await converse(call, socket);
  } finally {
    socket.close();
  }
  return 0;
}

function getent(call: Call): number {
  const [database, ...names] = call.args;
  if (database !== "hosts") throw new ToolError("getent: this machine has only: getent hosts NAME");
  const rows = names.flatMap((name) =>
    stackOf(call)
      .lookUp(name)
      .map((address) => `${address.padEnd(15)} ${name}`),
  );
  call.print(lines(rows));
  return rows.length > 0 ? 0 : 2;
}

async function ping(call: Call): Promise<number> {
  const options = call.options("c= W= w= q");
  const [host = ""] = options.operands;
  const stack = stackOf(call);
  const [address] = stack.lookUp(host);
  if (!host || !address) throw new ToolError(`ping: bad address '${host}'`);
  call.print(`PING ${host} (${address}): 56 data bytes\n`);
  const count = options.number("c") ?? Infinity;
  let received = 0;
  for (let sent = 0; sent < count; sent++) {
    if (sent > 0) await call.task.sleep(1000);
    const target = stack.resolve(address);
    const link = target && call.machine.network.linkState(stack, target);
    if (link?.state !== "open") continue;
    received++;
    if (!options.has("q"))
      call.print(`64 bytes from ${address}: seq=${sent} ttl=64 time=${(2 * link.latencyMs).toFixed(3)} ms\n`);
  }
  const loss = Math.round(100 - (100 * received) / count);
  call.print(
    `\n--- ${host} ping statistics ---\n${count} packets transmitted, ${received} packets received, ${loss}% packet loss\n`,
  );
  return Number(received === 0);
}

export const NETWORK_TOOLS: Tools = {
  nc,
  netcat: nc,
  getent,
  ping,
  hostname(call) {
    const options = call.options("i I s f");
    const { address, hostname } = stackOf(call);
    call.print(
      `${options.has("i") || options.has("I") ? address : options.has("s") ? hostname.split(".")[0] : hostname}\n`,
    );
  },
};
