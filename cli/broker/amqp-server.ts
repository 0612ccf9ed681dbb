import { createServer, type Socket } from "node:net";
import type { Node, Peer, PeerTls, Transport } from "../../sandbox/broker";
import { isLoopback, listen, type Address, type Listener } from "./listen";
import { ReadPacer } from "./read-pacer";
import type { SecureServer } from "./tls";

/** How long a client may take to read the broker's last words and close its own side. */
const LINGER_MS = 10_000;

function transportOver(socket: Socket): Transport {
  return {
    write: (bytes) => socket.write(bytes),
    writeShared(parts) {
      socket.cork();
      for (const part of parts) socket.write(part);
      socket.uncork();
      // A corked write always reports a full buffer, though the system may since have taken it all.
      return socket.writableLength < socket.writableHighWaterMark;
    },
    end() {
      socket.end().resume();
      const linger = setTimeout(() => socket.destroy(), LINGER_MS).unref();
      socket.once("close", () => clearTimeout(linger));
    },
    // A TLS socket, or one that has begun to close, refuses a reset, and would stay open.
    reset: () => (socket.writable && !("encrypted" in socket) ? socket.resetAndDestroy() : socket.destroy()),
    setReading: (reading) => (reading ? socket.resume() : socket.pause()),
  };
}

function peerOf({ remoteAddress = "", remotePort = 0 }: Socket): Peer {
  return { host: remoteAddress.replace(/^::ffff:/, ""), port: remotePort, loopback: isLoopback(remoteAddress) };
}

type Server = Pick<Node, "accept">;

function attach(server: Server, socket: Socket, tls?: PeerTls): void {
  // Every error is followed by `close`, which is what the broker needs to hear.
  socket.on("error", () => {});
  const client = server.accept(transportOver(socket), { ...peerOf(socket), tls });
  const pacer = new ReadPacer();
  socket.on("data", (bytes) => {
    const written = socket.bytesWritten;
    pacer.before();
    client.receive(bytes);
    pacer.after(bytes.length, socket.bytesWritten - written);
  });
  socket.on("drain", () => client.drained());
  socket.on("close", () => client.closed());
}

/** Puts a node, or a broker's first, on TCP. */
export function listenAmqp(server: Server, address: Address = { port: 0 }, secure?: SecureServer): Promise<Listener> {
  if (secure) return listen(address, "--tls-port", () => secure((socket, tls) => attach(server, socket, tls)));
  return listen(address, "--port", () => createServer({ noDelay: true }, (socket) => attach(server, socket)));
}
