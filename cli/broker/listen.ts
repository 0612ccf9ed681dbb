import { once } from "node:events";
import { BlockList, isIPv6, type AddressInfo, type Server, type Socket } from "node:net";
import { UserError } from "../user-error";

export interface Address {
  port: number;
  /** Both loopback addresses when absent, because clients differ on which one `localhost` means. */
  host?: string;
}

export interface Listener {
  port: number;
  /** While false, new clients are refused and the others stay. */
  setAccepting(accepting: boolean): void;
  /** Stops listening and drops every connection. */
  close(): Promise<void>;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT"];
const FREE_PORT_ATTEMPTS = 5;

export function isLoopback(address: string): boolean {
  return LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

async function listenOn(host: string, port: number, createServer: () => Server): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer().on("connection", (socket: Socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });
  await once(server.listen(port, host), "listening");
  // Running out of file descriptors refuses one client; it must not end the broker.
  server.on("error", (error) => console.error(`A connection could not be accepted: ${error.message}`));
  const taken = (server.address() as AddressInfo).port;
  let accepting = true;
  return {
    port: taken,
    setAccepting(wanted) {
      if (wanted && !accepting) server.listen(taken, host);
      if (accepting && !wanted) server.close();
      accepting = wanted;
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}

async function listenOnLoopback(port: number, createServer: () => Server): Promise<Listener> {
  for (let attempt = 1; ; attempt++) {
    const v4 = await listenOn("127.0.0.1", port, createServer);
    try {
      const v6 = await listenOn("::1", v4.port, createServer);
      return {
        port: v4.port,
        setAccepting: (wanted) => [v4, v6].forEach((each) => each.setAccepting(wanted)),
        close: () => v4.close().then(() => v6.close()),
      };
    } catch (error) {
      if (NO_IPV6.includes(codeOf(error))) return v4;
      await v4.close();
      if (port !== 0 || attempt === FREE_PORT_ATTEMPTS) throw error;
    }
  }
}

/** Makes a server for each address. `option` is the command-line option that chooses the port, for error messages. */
export async function listen({ host, port }: Address, option: string, createServer: () => Server): Promise<Listener> {
  try {
    return await (host === undefined ? listenOnLoopback(port, createServer) : listenOn(host, port, createServer));
  } catch (error) {
    const notOurs = `${host} is not an address of this machine.`;
    const causes: Record<string, string> = {
      EADDRINUSE: `port ${port} is in use. Is RabbitMQ or another Warren running? Stop it, or choose another port with ${option}.`,
      EACCES: `you may not listen on port ${port}. Choose one above 1023 with ${option}.`,
      EADDRNOTAVAIL: notOurs,
      ENOTFOUND: notOurs,
      EAI_AGAIN: notOurs,
    };
    const cause = causes[codeOf(error)];
    throw cause ? new UserError(cause) : error;
  }
}
