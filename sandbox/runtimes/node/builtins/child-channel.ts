// The channel between a forked child and its parent: one line of JSON for each message.

import { codedError, invalidArgument } from "../errors";
import type { Program } from "../program";
import { running } from "../running";
import { Socket } from "./net";

export const IPC_VARIABLE = "NODE_CHANNEL_FD";

/** A socket that the machine has opened, or is about to. */
export function socketNumbered(socket: number): Socket {
  return Socket.accepted({ type: "accepted", listener: 0, socket, remoteAddress: "", remotePort: 0 }, 0, {});
}

/** Gives a child, or the child's own `process`, the means to send and receive. */
export function openChannel(owner: NodeJS.EventEmitter & { connected?: boolean }, id: number): Socket {
  const socket = socketNumbered(id);
  const { loop } = running();
  /** What arrives before anybody listens is kept. */
  const early: unknown[] = [];
  let rest = "";
  socket.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    early.push(...lines.map((line) => JSON.parse(line) as unknown));
    deliver();
  });
  const deliver = (): void => {
    while (early.length > 0 && owner.listenerCount("message") > 0) owner.emit("message", early.shift());
  };
  owner.on("newListener", (event) => event === "message" && loop.nextTick(deliver));

  const disconnect = (): void => {
    if (!owner.connected) return;
    owner.connected = false;
    socket.unref().end();
    loop.nextTick(() => owner.emit("disconnect"));
  };
  socket.on("end", disconnect).on("error", disconnect);

  const send = (message: unknown, ...more: unknown[]): boolean => {
    const callback = more.find((arg) => typeof arg === "function") as ((error: Error | null) => void) | undefined;
    const text = JSON.stringify(message) as string | undefined;
    if (text === undefined)
      throw invalidArgument('"message"', "one of type string, object, number, or boolean", message);
    if (more[0] && more[0] !== callback) throw running().unsupported("Sending a socket or a server to another process");
    const error = owner.connected ? null : codedError("ERR_IPC_CHANNEL_CLOSED", "Channel closed");
    if (!error) socket.write(`${text}\n`);
    loop.nextTick(() => (callback ? callback(error) : error && owner.emit("error", error)));
    return !error;
  };
  const channel = { ref: () => void socket.ref(), unref: () => void socket.unref() };
  Object.assign(owner, { connected: true, send, disconnect, channel });
  return socket;
}

/** In a forked child, the channel keeps the program alive only while it listens. */
export function connectToParent({ process, launch, loop }: Program): void {
  const [id] = launch.channels;
  if (id === undefined || !process.env[IPC_VARIABLE]) return;
  delete process.env[IPC_VARIABLE];
  const socket = openChannel(process, id).unref();
  const update = (): void => {
    const listens = process.listenerCount("message") + process.listenerCount("disconnect") > 0;
    if (listens && socket.writable) socket.ref();
    else socket.unref();
  };
  for (const event of ["newListener", "removeListener"]) process.on(event, () => loop.nextTick(update));
}
