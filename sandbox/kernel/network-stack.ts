import type { Network } from "./network";
import type { SocketErrorCode } from "./protocol";
import { Socket } from "./socket";

export const LOOPBACK_ADDRESS = "127.0.0.1";
const LOOPBACK = /^(localhost\.?|127(\.(1?\d?\d|2[0-4]\d|25[0-5])){3}|::1|\[::1\])$/i;
const ANY_ADDRESS = /^(0\.0\.0\.0|::|\[::\]|)$/;
/** IPv4 or IPv6. A host with a port or a scheme in it is only a name that nobody has. */
const ADDRESS = /^((1?\d?\d|2[0-4]\d|25[0-5])(\.(?!$)|$)){4}$|^\[?([\da-f]*:){2,}[\da-f.]*\]?$/i;
const FIRST_FREE_PORT = 49_152;
/** Linux gives up on a handshake after six retries. */
const HANDSHAKE_TIMEOUT_MS = 127_000;

/** The program that dialled. */
export interface Caller {
  pid?: number;
  label?: string;
}

export interface Listener {
  port: number;
  close(): void;
}

type Accept = (socket: Socket, caller: Caller) => void;

/** A port is a server's, or is published: it leads to a port of another host. */
type Binding = { accept: Accept; loopbackOnly: boolean } | { stack: NetworkStack; port: number };

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host) || ANY_ADDRESS.test(host);
}

/** One host's ports, and its view of the network. */
export class NetworkStack {
  /** As in `/etc/hosts`. A name stands for an address, or for another host wherever that is. */
  readonly knownHosts = new Map<string, string | NetworkStack>();
  private readonly bindings = new Map<number, Binding>();
  private portsTaken = 0;

  constructor(
    private readonly network: Network,
    readonly hostname: string,
  ) {}

  /** On its first bridge. */
  get address(): string {
    return this.network.bridgesOf(this)[0]?.members.get(this)?.address ?? LOOPBACK_ADDRESS;
  }

  /** Port 0 takes any free one. A server on a loopback address takes no calls from other hosts. */
  listen(port: number, accept: Accept, address = ""): Listener | "EADDRINUSE" {
    return this.bind(port, { accept, loopbackOnly: LOOPBACK.test(address) });
  }

  publish(port: number, stack: NetworkStack, targetPort: number): Listener | "EADDRINUSE" {
    return this.bind(port, { stack, port: targetPort });
  }

  /** Whom the port takes calls from, if anybody. */
  listensOn(port: number): "loopback" | "anywhere" | undefined {
    const binding = this.bindings.get(port);
    return binding && ("accept" in binding && binding.loopbackOnly ? "loopback" : "anywhere");
  }

  /** The addresses of a name: none if it is unknown, and several for replicas. */
  lookUp(host: string): string[] {
    const name = host.toLowerCase().replace(/\.$/, "");
    if (isLoopback(name)) return [LOOPBACK_ADDRESS];
    if (ADDRESS.test(name)) return [name];
    const known = this.knownHosts.get(name);
    if (typeof known === "string") return [known];
    if (known) {
      const bridge = this.network.bridgeBetween(this, known);
      return bridge ? [bridge.members.get(known)?.address ?? bridge.gateway] : [];
    }
    if (name === this.hostname.toLowerCase()) return [this.address];
    for (const bridge of this.network.bridgesOf(this)) {
      const addresses = bridge.addressesOf(name);
      if (addresses.length > 0) return addresses;
    }
    return [];
  }

  /** The host that a name or an address stands for, if there is a way to it. */
  resolve(host: string): NetworkStack | undefined {
    const [address] = this.lookUp(host);
    if (address === undefined) return undefined;
    if (isLoopback(address)) return this;
    const bridges = this.network.bridgesOf(this);
    if (bridges.some(({ gateway, internal }) => gateway === address && !internal)) return this.network.gateway;
    return bridges.map((bridge) => bridge.memberAt(address)).find(Boolean);
  }

  /** Over a slow or frozen link the outcome comes later: see `Socket.whenConnected`. */
  connect(host: string, port: number, caller: Caller = {}): Socket | SocketErrorCode {
    const [address] = this.lookUp(host);
    if (address === undefined) return "ENOTFOUND";
    const next = this.resolve(address);
    if (!next) return "ENETUNREACH";
    const binding = next.bindings.get(port);
    const published = binding && "stack" in binding ? binding : undefined;
    const path = [...new Set([this, next]), ...(published ? [published.stack] : [])];
    const [server, before = server] = [path.at(-1)!, path.at(-2)];
    const serverPort = published?.port ?? port;
    const bridge = before === server ? undefined : this.network.bridgeBetween(before, server);
    if (before !== server && !bridge) return "ECONNREFUSED";
    if (this.network.linkAlong(path).state === "cut") return "EHOSTUNREACH";

    const from = bridge ? (bridge.members.get(before)?.address ?? bridge.gateway) : address;
    const wire = path.length > 1 ? this.network.layWire(path) : undefined;
    const [client, accepted] = Socket.pair({ address: from, port: this.freePort() }, { address, port }, wire);
    // Docker Desktop lets containers reach even the loopback interface of the computer.
    const mayUseLoopback = !published && (isLoopback(address) || server === this.network.gateway);
    const send = (arrive: () => void): void => (wire ? wire.carry(arrive) : arrive());
    const timeOut =
      wire?.isClear === false && this.network.clock.setTimer(HANDSHAKE_TIMEOUT_MS, () => client.fail("ETIMEDOUT"));
    let refused = false;
    send(() => {
      if (timeOut) timeOut.cancel();
      if (accepted.isClosed) return;
      const accept = server.acceptorOf(serverPort, mayUseLoopback);
      refused = !accept;
      send(() => (accept ? client.establish() : client.fail("ECONNREFUSED")));
      accept?.(accepted, caller);
    });
    return refused ? "ECONNREFUSED" : client;
  }

  /** For the stack that dials. */
  acceptorOf(port: number, mayUseLoopback: boolean): Accept | undefined {
    const binding = this.bindings.get(port);
    return binding && "accept" in binding && (mayUseLoopback || !binding.loopbackOnly) ? binding.accept : undefined;
  }

  private bind(wanted: number, binding: Binding): Listener | "EADDRINUSE" {
    const port = wanted || this.freePort();
    if (this.bindings.has(port)) return "EADDRINUSE";
    this.bindings.set(port, binding);
    return {
      port,
      close: () => {
        if (this.bindings.get(port) === binding) this.bindings.delete(port);
      },
    };
  }

  private freePort(): number {
    const port = FIRST_FREE_PORT + (this.portsTaken++ % (65_536 - FIRST_FREE_PORT));
    return this.bindings.has(port) ? this.freePort() : port;
  }
}
