import { NetworkStack, type Listener } from "../kernel/network-stack";
import type { Container } from "./container";
import type { Endpoint, PortMapping } from "./container-spec";
import { daemonError } from "./errors";

export const DEFAULT_NETWORK = "bridge";

/** A container's networks and published ports. It has them only while it runs. */
export class ContainerNetwork {
  readonly stack: NetworkStack;
  /** By network. */
  readonly endpoints = new Map<string, Endpoint>();
  /** Each with the port that it was given. */
  published: PortMapping[] = [];
  private listeners: Listener[] = [];

  constructor(private readonly container: Container) {
    const { engine, spec, shortId } = container;
    const { network } = engine.kernel;
    if (spec.sharesNetwork === "host") this.stack = network.gateway;
    else if (spec.sharesNetwork) this.stack = engine.get(spec.sharesNetwork.replace("container:", "")).network.stack;
    else this.stack = new NetworkStack(network, spec.hostname ?? shortId);
    for (const endpoint of spec.endpoints) this.endpoints.set(engine.networkNamed(endpoint.network).name, endpoint);
  }

  /** All that other containers may call it. */
  get names(): string[] {
    return [...new Set([this.container.name, ...[...this.endpoints.values()].flatMap((one) => this.namesAt(one))])];
  }

  plugIn(): void {
    const { engine, spec } = this.container;
    if (spec.sharesNetwork) return;
    const { gateway } = engine.kernel.network;
    try {
      for (const port of spec.ports) this.publish(port);
      for (const endpoint of this.endpoints.values()) this.attach(endpoint);
    } catch (error) {
      this.unplug();
      throw error;
    }
    for (const [name, value] of Object.entries({ "host.docker.internal": "host-gateway", ...spec.extraHosts })) {
      const linked = value.startsWith("container:") ? engine.find(value.replace("container:", "")) : undefined;
      this.stack.knownHosts.set(
        name.toLowerCase(),
        linked?.network.stack ?? (value === "host-gateway" ? gateway : value),
      );
    }
  }

  unplug(): void {
    const { network } = this.container.engine.kernel;
    for (const listener of this.listeners.splice(0)) listener.close();
    this.published = [];
    if (this.container.spec.sharesNetwork) return;
    for (const bridge of network.bridgesOf(this.stack)) network.detach(this.stack, bridge);
  }

  connect(endpoint: Endpoint): void {
    const { name, spec, engine, isUp } = this.container;
    engine.networkNamed(endpoint.network);
    if (spec.sharesNetwork) {
      throw daemonError(
        "container sharing network namespace with another container or host cannot be connected to any other network",
      );
    }
    if (this.endpoints.has(endpoint.network)) {
      throw daemonError(`endpoint with name ${name} already exists in network ${endpoint.network}`);
    }
    if (isUp) this.attach(endpoint);
    this.endpoints.set(endpoint.network, endpoint);
  }

  disconnect(name: string): void {
    const { engine, id } = this.container;
    const bridge = engine.networkNamed(name);
    if (!this.endpoints.delete(name)) throw daemonError(`container ${id} is not connected to network ${name}`);
    engine.kernel.network.detach(this.stack, bridge);
  }

  /** Docker's own first network has no names. */
  private namesAt({ network, aliases }: Endpoint): string[] {
    const own = [this.container.name, this.container.shortId, this.stack.hostname, ...aliases];
    return network === DEFAULT_NETWORK ? [] : own.flatMap((name) => [name, `${name}.${network}`]);
  }

  private attach(endpoint: Endpoint): void {
    const { engine } = this.container;
    const bridge = engine.networkNamed(endpoint.network);
    if (endpoint.address && bridge.memberAt(endpoint.address)) throw daemonError("Address already in use");
    engine.kernel.network.attach(this.stack, bridge, this.namesAt(endpoint), endpoint.address);
  }

  private publish(port: PortMapping): void {
    const { engine } = this.container;
    const { gateway } = engine.kernel.network;
    let host = port.host || engine.nextFreePort();
    while (host < port.lastHost && gateway.listensOn(host)) host++;
    const listener = gateway.publish(host, this.stack, port.container);
    if (listener === "EADDRINUSE") {
      throw daemonError(
        `failed to set up container networking: Bind for ${port.address}:${host} failed: port is already allocated`,
      );
    }
    this.listeners.push(listener);
    this.published.push({ ...port, host });
  }
}
