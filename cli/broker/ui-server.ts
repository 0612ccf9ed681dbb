import { createServer, type RequestListener } from "node:http";
import type { Broker } from "../../sandbox/broker";
import { listen, type Address, type Listener } from "./listen";
import type { Watcher } from "./watcher";

/** The port opens at once, but what answers on it is loaded by the first request: many runs never get one. */
export async function listenUi(
  broker: Broker,
  watcher: Watcher,
  address: Address,
  amqpPort: number,
): Promise<Listener> {
  let handler: Promise<RequestListener> | undefined;

  async function load(httpPort: number): Promise<RequestListener> {
    const { uiHandler } = await import("./ui-handler");
    return uiHandler({ broker, watcher, host: address.host, ports: { amqp: amqpPort, http: httpPort } });
  }

  return listen(address, "--ui-port", () =>
    createServer((request, response) => {
      handler ??= load(request.socket.localPort ?? address.port);
      void handler.then((handle) => handle(request, response));
    }),
  );
}
