import { join } from "pathe";
import {
  configuredRelease,
  PROMETHEUS_PLUGIN,
  releaseFor,
  USUAL_MECHANISMS,
  type PeerTls,
  type Broker,
  type Node,
  type Release,
} from "../../broker";
import type { BrokerEvent } from "../../events/broker-events";
import { FileError } from "../../kernel/file-system";
import { isLoopback, LOOPBACK_ADDRESS, type Caller, type Listener } from "../../kernel/network-stack";
import { isFatal } from "../../kernel/signals";
import type { Socket } from "../../kernel/socket";
import { SIGNAL_EXIT_CODES, writeText, type Signal } from "../../kernel/streams";
import { TlsServer } from "../../kernel/tls/server";
import { ToolError } from "../../shell/tool-error";
import type { Timer } from "../../time/clock";
import type { Container } from "../container";
import { NotSimulated } from "../errors";
import { serveManagement, serveMetrics } from "../http/management-port";
import type { Server, ServerLaunch } from "../images/image";
import { serveAmqp } from "./amqp-port";
import { cookieOf, discoverPeers, surroundingsOf } from "./clustering";
import { formatLogLine, logEntryOf, type Level } from "./log";
import { MANAGEMENT_PLUGIN, readPlugins, withDependencies } from "./plugins";
import { adjustDefaults, loadDefinitions } from "./seed";
import { AMQP_PORT, DATA_FOLDER, readSettings, Settings, type ListenerAddress } from "./settings";
import { dialOver } from "./shovel-link";
import { checkTlsSettings, tlsOptionsOf } from "./tls-port";

/** When a node has read its settings, and when it opens its ports. A little under five seconds, so that `sleep 5` is enough. */
const BOOT = { settingsMs: 1000, readyMs: 4800 };

interface Port extends ListenerAddress {
  /** As the log calls it. */
  title: string;
  accept(socket: Socket, caller: Caller): void;
}

/** One run of `rabbitmq-server` in a container. */
export class RabbitService implements Server {
  readonly done: Promise<number>;
  readonly container: Container;
  readonly env: Record<string, string>;
  /** RabbitMQ keeps its data under this name, so a container with a new host name finds none. */
  readonly nodeName: string;
  readonly status: NonNullable<Server["status"]> = {};
  /** Undefined until it has opened its data. */
  node: Node | undefined;
  settings = new Settings();
  /** With those that they need. */
  plugins: string[] = [];
  private hasBooted = false;
  private paused = false;
  private timer: Timer | undefined;
  private afterPause: (() => void)[] = [];
  private finish: ((exitCode: number) => void) | undefined;
  private readonly listeners = new Map<string, Listener>();
  private readonly clients = new Set<number>();
  private logged: { broker: Broker; stop(): void } | undefined;
  private unsubscribe: (() => void) | undefined;

  constructor(private readonly launch: ServerLaunch) {
    const { container, env } = launch;
    [this.container, this.env] = [container, env];
    this.done = new Promise((resolve) => (this.finish = resolve));
    const name = env.RABBITMQ_NODENAME || "rabbit";
    this.nodeName = name.includes("@") ? name : `${name}@${container.network.stack.hostname.split(".")[0]}`;
    container.engine.rabbitNodes.services.add(this);
    this.after(BOOT.settingsMs, () => {
      this.configure();
      this.after(BOOT.readyMs - BOOT.settingsMs, () => this.boot());
    });
  }

  get booting(): boolean {
    return !this.node && this.finish !== undefined;
  }

  private get release(): Release {
    return configuredRelease(releaseFor(this.container.spec.image.base.tag), (key) => this.settings.values.get(key));
  }

  signal(signal: Signal): void {
    if (!this.finish || !isFatal(signal) || signal === "SIGHUP") return;
    // Clients of a killed broker get no goodbye.
    if (signal === "SIGKILL") this.node?.kill();
    else {
      this.write("notice", `${signal} received - shutting down`);
      this.node?.halt();
    }
    this.end(signal === "SIGKILL" ? SIGNAL_EXIT_CODES.SIGKILL : 0);
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.node?.setPaused(paused);
    if (!paused) for (const resume of this.afterPause.splice(0)) resume();
  }

  /** Takes up a change to `enabled_plugins`. */
  reloadPlugins(): void {
    this.plugins = withDependencies(readPlugins(this.container.guest.host.files, this.env));
    if (this.node) this.node.plugins = new Set(this.plugins);
    this.listen();
  }

  private after(delayMs: number, step: () => void): void {
    const attempt = (): void => {
      try {
        if (this.finish) step();
      } catch (error) {
        if (!(error instanceof ToolError || error instanceof FileError)) throw error;
        if (error instanceof NotSimulated) this.container.guest.lack(error.feature);
        writeText(this.launch.stdio.stderr, `\nBOOT FAILED\n===========\n${error.message}\n`);
        this.node?.halt();
        this.end(1);
      }
    };
    if (this.container.spec.builtIn && this.container.engine.rabbitNodes.builtInBootAtOnce) attempt();
    else this.timer = this.container.clock.setTimer(delayMs, () => this.unlessPaused(attempt));
  }

  private unlessPaused(run: () => void): void {
    if (this.paused) this.afterPause.push(run);
    else run();
  }

  private configure(): void {
    this.settings = readSettings(this.container.guest.host.files, this.env);
    checkTlsSettings(this.settings, this.container.guest.host.files);
    this.reloadPlugins();
    this.write("info", `Starting RabbitMQ ${this.release.version} (simulated)`);
    this.write("info", `node           : ${this.nodeName}`);
  }

  private boot(): void {
    const { settings, container } = this;
    const { files } = container.guest.host;
    const { node, isBlank } = this.openNode();
    const { rabbitNodes } = container.engine;
    const { usualLimits } = rabbitNodes;
    Object.assign(node, { release: this.release, cookie: cookieOf(this), surroundings: surroundingsOf(this) });
    rabbitNodes.house(node, container);
    if (isBlank) discoverPeers(this, node, (level, text) => this.write(level, text));
    this.node = node;
    node.broker.clusterName = settings.values.get("cluster_name") ?? node.broker.clusterName;
    const memoryBytes = Math.min(settings.limits.memoryBytes ?? Infinity, usualLimits.memoryBytes);
    Object.assign(node.broker.limits, usualLimits, settings.limits, { memoryBytes });
    node.plugins = new Set(this.plugins);
    node.mechanisms = [...(settings.mechanisms?.values() ?? USUAL_MECHANISMS)];
    node.dial = dialOver(container.network.stack);
    node.start();
    node.setMemoryLimit(memoryBytes);
    if (!node.running)
      this.write("info", "Waiting for Khepri leader: a majority of the cluster's nodes must be running");
    const later = this.plugins.includes(MANAGEMENT_PLUGIN) ? settings.laterDefinitions : undefined;
    for (const path of [settings.definitions, later]) if (path !== undefined) loadDefinitions(node.broker, files, path);
    this.unsubscribe = node.subscribe(() => this.follow());
    rabbitNodes.notice(node.broker);
    this.follow();
    if (!node.running) container.announce();
  }

  /** As in the real image, the default user and virtual host count only when the node starts with no data. */
  private openNode(): { node: Node; isBlank: boolean } {
    const { env, settings, nodeName, container } = this;
    const { files } = container.guest.host;
    const nodes = container.engine.rabbitNodes;
    const path = env.RABBITMQ_MNESIA_DIR || join(env.RABBITMQ_MNESIA_BASE || join(DATA_FOLDER, "mnesia"), nodeName);
    this.write("info", `data dir       : ${path}`);
    files.apply({ op: "mkdir", path });
    const folder = files.find(path)!;
    const stored = nodes.find(folder);
    if (stored?.alive) throw new ToolError(`Another node is running with the data in ${path}.`);
    if (stored) return { node: stored, isBlank: false };
    const node = nodes.create(folder, nodeName, settings.defaults);
    adjustDefaults(node.broker, settings);
    if (settings.definitions !== undefined) {
      this.write("info", "Will not seed default virtual host and user: have definitions to load...");
      this.status.defaultUserSkipped = settings.defaults.defaultUser;
    }
    return { node, isBlank: true };
  }

  /** Keeps up with the node, which `rabbitmqctl` may stop, start, halt or move to another cluster. */
  private follow(): void {
    const node = this.node!;
    if (this.logged?.broker !== node.broker) {
      this.logged?.stop();
      this.logged = { broker: node.broker, stop: node.broker.subscribe((event) => this.record(event)) };
    }
    const wasListening = this.listeners.size > 0;
    this.listen();
    if (node.running && (!this.hasBooted || (!wasListening && this.listeners.size > 0))) {
      this.hasBooted = true;
      this.write("info", `Server startup complete; ${this.plugins.length} plugins started.`);
      this.container.announce();
    }
    // Not now, since a node's listener may change nothing, and a restart is about to start it again.
    this.container.clock.setTimer(0, () => this.container.engine.rabbitNodes.review());
    if (node.state === "halted") this.end(0);
  }

  private ports(node: Node): Port[] {
    const { amqpListeners, management } = this.settings;
    const serve = (socket: Socket, caller: Caller, tls?: PeerTls): void => {
      this.container.engine.rabbitNodes.visit(node.broker);
      serveAmqp(node, socket, { ...this.peerOf(socket), ...caller, tls });
    };
    const secure = (socket: Socket, caller: Caller): TlsServer => {
      const { engine, guest } = this.container;
      const log = (text: string): void => this.write("notice", text);
      const options = tlsOptionsOf(this.settings, guest.host.files, log, (tls) => serve(socket, caller, tls));
      return new TlsServer(engine.kernel, socket, caller, options);
    };
    const amqp = [
      ...[...(amqpListeners?.values() ?? [{ address: "", port: AMQP_PORT }])].map((address): Port => ({
        ...address,
        title: "TCP listener",
        accept: serve,
      })),
      ...[...this.settings.tls.listeners.values()].map((address): Port => ({
        ...address,
        title: "TLS (SSL) listener",
        accept: (socket, caller) => this.unlessPaused(() => secure(socket, caller)),
      })),
    ];
    const http: Port = {
      ...management,
      title: "management HTTP listener",
      accept: (socket) => this.unlessPaused(() => void serveManagement(node, socket, this.peerOf(socket).loopback)),
    };
    const metrics: Port = {
      ...this.settings.metrics,
      title: "Prometheus metrics HTTP listener",
      accept: (socket) => this.unlessPaused(() => void serveMetrics(node, socket, this.settings.metricsPerObject)),
    };
    const ifEnabled = (plugin: string, port: Port): Port[] =>
      node.running && this.plugins.includes(plugin) ? [port] : [];
    return [
      ...ifEnabled(MANAGEMENT_PLUGIN, http),
      ...ifEnabled(PROMETHEUS_PLUGIN, metrics),
      ...(node.serving ? amqp : []),
    ];
  }

  /** The broker asks `loopback` only to learn whether `guest` may log in. */
  private peerOf({ remote }: Socket): { host: string; port: number; loopback: boolean } {
    const isFromComputer = this.container.spec.builtIn && remote.address.endsWith(".0.1");
    const loopback = isLoopback(remote.address) || this.settings.guestFromAnywhere;
    return { host: isFromComputer ? LOOPBACK_ADDRESS : remote.address, port: remote.port, loopback };
  }

  private listen(): void {
    const ports = this.node && this.finish ? this.ports(this.node) : [];
    const wanted = new Map(ports.map((port) => [`${port.title} on ${port.address || "[::]"}:${port.port}`, port]));
    for (const [title, listener] of this.listeners) {
      if (wanted.has(title)) continue;
      listener.close();
      this.listeners.delete(title);
      if (this.node?.state !== "killed") this.write("info", `stopped ${title}`);
    }
    for (const [title, port] of wanted) {
      if (this.listeners.has(title)) continue;
      const listener = this.container.network.stack.listen(
        port.port,
        (socket, caller) => port.accept(socket, caller),
        port.address,
      );
      if (listener !== "EADDRINUSE") this.listeners.set(title, listener);
      if (listener === "EADDRINUSE") this.write("error", `failed to start ${title}: address already in use`);
      else this.write("info", `started ${title}`);
    }
  }

  /** A cluster has one log of events, and each node writes down only its own clients. */
  private record(event: BrokerEvent): void {
    const entry = logEntryOf(event);
    if (!entry || !("connection" in event)) return;
    const { connection } = event as { connection: number };
    if (event.type === "connection.opened" && this.node!.connections.some(({ id }) => id === connection))
      this.clients.add(connection);
    if (this.clients.has(connection) || this.node!.broker.nodes.length === 1) this.write(...entry);
    if (event.type === "connection.closed") this.clients.delete(connection);
  }

  private write(level: Level, text: string): void {
    writeText(this.launch.stdio.stdout, formatLogLine(this.container.clock.now(), level, text));
  }

  private end(exitCode: number): void {
    const { finish } = this;
    this.finish = undefined;
    this.timer?.cancel();
    this.unsubscribe?.();
    this.logged?.stop();
    this.listen();
    this.container.engine.rabbitNodes.services.delete(this);
    finish?.(exitCode);
  }
}
