import { decodeText, encodeText } from "../../bytes/text";
import type { Caller } from "../../kernel/network-stack";
import type { Socket } from "../../kernel/socket";
import type { Timer } from "../../time/clock";
import type { Backend, ProxyHost, Upstream } from "./backend";
import type { Proxy } from "./config";

/** Between two tries of one server. */
const TURNAROUND_MS = 1000;

const HTTP_REQUEST = /^[A-Z]+ /;
const BAD_REQUEST = "HTTP/1.1 400 Bad request\r\nContent-length: 0\r\nConnection: close\r\n\r\n";

export interface Route {
  frontend: Proxy;
  backend: Backend;
  host: ProxyHost;
  onIdle: (caller: Caller, idleMs: number) => void;
}

/** One client's connection, and the one that the proxy makes for it. */
export class Session {
  private server: Socket | undefined;
  private upstream: Upstream | undefined;
  private timer: Timer | undefined;
  private lastActiveMs = 0;

  constructor(
    private readonly client: Socket,
    private readonly caller: Caller,
    private readonly route: Route,
    private readonly onEnd: () => void,
  ) {}

  start(): void {
    this.connect(this.route.backend.choose(), this.route.backend.proxy.retries);
  }

  readonly end = (): void => {
    this.timer?.cancel();
    this.upstream?.sessions.delete(this.end);
    this.client.close();
    this.server?.close();
    this.onEnd();
  };

  setPaused(paused: boolean): void {
    if (this.server) for (const socket of [this.client, this.server]) socket.setReading(!paused);
  }

  private connect(upstream: Upstream | undefined, retries: number): void {
    const { backend, host } = this.route;
    const { timeouts, options } = backend.proxy;
    this.upstream?.sessions.delete(this.end);
    this.upstream = upstream;
    if (!upstream) return this.end();
    upstream.sessions.add(this.end);
    upstream.dial(upstream.settings.port, timeouts["connect"] ?? Infinity, this.caller, (server) => {
      if (this.client.isClosed) return server?.close();
      if (server) return this.relay(server);
      if (retries === 0) return this.end();
      // Round robin has no reason to stay with a server, so it moves on at once. Others do for their last try.
      const movesOn =
        options.has("redispatch") && (retries === 1 || backend.proxy.balance === "roundrobin" || !upstream.isUp);
      const next = movesOn ? backend.choose(upstream) : upstream;
      const delayMs = next === upstream ? Math.min(TURNAROUND_MS, timeouts["connect"] ?? Infinity) : 0;
      this.timer = host.after(delayMs, () => this.connect(next, retries - 1));
    });
  }

  private relay(server: Socket): void {
    const { client } = this;
    const { host, frontend, backend } = this.route;
    const { tunnel, server: serverMs = Infinity } = backend.proxy.timeouts;
    // In HTTP mode, which many examples have in their defaults, AMQP is a bad request.
    let isUnread = frontend.mode === "http";
    this.server = server;
    this.lastActiveMs = host.now();
    this.watch(tunnel ?? Math.min(frontend.timeouts["client"] ?? Infinity, serverMs));
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const) {
      from.attach({
        data: (bytes, source) => {
          this.lastActiveMs = host.now();
          if (!isUnread || from !== client) return to.write(bytes, source);
          isUnread = false;
          if (HTTP_REQUEST.test(decodeText(bytes.subarray(0, 16)))) return to.write(bytes, source);
          client.write(encodeText(BAD_REQUEST));
          this.end();
          return true;
        },
        end: this.end,
        reset: this.end,
        drain: () => to.drained(),
      });
    }
  }

  /** Bytes in either direction keep both sides alive. */
  private watch(idleMs: number): void {
    const { host, onIdle } = this.route;
    const leftMs = this.lastActiveMs + idleMs - host.now();
    if (leftMs > 0) return void (this.timer = host.after(leftMs, () => this.watch(idleMs)));
    onIdle(this.caller, idleMs);
    this.end();
  }
}
