import type { Node } from "../../sandbox/broker";
import { UserError } from "../user-error";
import { listenAmqp } from "./amqp-server";
import type { Address, Listener } from "./listen";
import type { SecureServer } from "./tls";

const LAST_PORT = 65_535;
const FREE_RANGE_ATTEMPTS = 20;

async function listenInRow(nodes: Node[], { host, port }: Address, secure?: SecureServer): Promise<Listener[]> {
  const listeners: Listener[] = [];
  try {
    for (const node of nodes) {
      const next = listeners[0] ? listeners[0].port + listeners.length : port;
      if (next > LAST_PORT)
        throw new UserError(
          `${nodes.length} nodes need ports beyond ${LAST_PORT}. Choose a lower ${secure ? "--tls-port" : "--port"}.`,
        );
      listeners.push(await listenAmqp(node, { host, port: next }, secure));
    }
    return listeners;
  } catch (error) {
    await Promise.all(listeners.map((listener) => listener.close()));
    throw error;
  }
}

/** Gives the nodes consecutive ports, each of which is open while its node takes clients. Returns the first. */
export async function listenOnNodes(nodes: Node[], address: Address, secure?: SecureServer): Promise<number> {
  let listeners: Listener[] | undefined;
  for (let attempt = 1; !listeners; attempt++) {
    listeners = await listenInRow(nodes, address, secure).catch((error: unknown) => {
      if (address.port !== 0 || attempt === FREE_RANGE_ATTEMPTS) throw error;
      return undefined;
    });
  }
  for (const [index, node] of nodes.entries()) {
    const listener = listeners[index]!;
    // A restart is over by then, and has not closed the port.
    node.subscribe(() => queueMicrotask(() => listener.setAccepting(node.serving)));
  }
  return listeners[0]!.port;
}
