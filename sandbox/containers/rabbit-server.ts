import type { Broker } from "../broker";
import type { Caller, Listener, NetworkStack } from "../kernel/network-stack";
import type { Socket } from "../kernel/socket";
import { AMQP_PORT, MANAGEMENT_PORT } from "./container-spec";
import type { Container } from "./container";
import { DockerEngine } from "./engine";
import { serveManagement } from "./http/management-port";

/** Puts the broker on the machine's network, at the ports that its container publishes. */
export class RabbitServer {
  readonly docker: DockerEngine;
  private readonly listeners: Listener[] = [];

  constructor(
    private readonly broker: Broker,
    private readonly network: NetworkStack,
    initially: "running" | "stopped",
  ) {
    this.docker = new DockerEngine(broker, network, () => this.listen());
    if (initially === "running") this.docker.adoptBroker();
    else broker.stop();
    // `rabbitmqctl stop_app` closes the ports, though the container goes on.
    broker.subscribe(
      ({ type }) => (type === "broker.started" || type === "broker.stopped") && this.listen(type === "broker.started"),
    );
  }

  /** The container that is running. */
  get container(): Container | undefined {
    return this.docker.running;
  }

  /** Stops and starts the broker, as `docker restart` does. With no container running, there is nothing to restart. */
  restart(): void {
    if (!this.container) return;
    this.broker.stop();
    this.broker.start();
  }

  setManagement(enabled: boolean): void {
    if (this.container) this.container.management = enabled;
    this.listen();
  }

  private listen(open = this.broker.running): void {
    for (const listener of this.listeners.splice(0)) listener.close();
    const { container } = this;
    if (!container || !open) return;
    const services = new Map([[AMQP_PORT, (socket: Socket, caller: Caller) => this.acceptAmqp(socket, caller)]]);
    if (container.management) services.set(MANAGEMENT_PORT, (socket) => void serveManagement(this.broker, socket));
    for (const port of container.ports) {
      const accept = services.get(port.container);
      const listener = accept && this.network.listen(port.host, accept);
      if (typeof listener === "object") this.listeners.push(listener);
    }
  }

  private acceptAmqp(socket: Socket, caller: Caller): void {
    const connection = this.broker.accept(
      {
        write: (bytes) => socket.write(bytes),
        end: () => socket.close(),
        reset: () => socket.reset(),
        setReading: (reading) => socket.setReading(reading),
      },
      { host: "127.0.0.1", port: socket.remote.port, loopback: true, ...caller },
    );
    socket.attach({
      data(bytes, source) {
        connection.receive(bytes, source);
        return true;
      },
      end() {
        connection.closed();
        socket.close();
      },
      reset: () => connection.closed(),
      drain: () => connection.drained(),
    });
  }
}
