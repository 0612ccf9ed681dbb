import type { Caller, NetworkStack } from "../../kernel/network-stack";
import type { Socket } from "../../kernel/socket";
import { ToolError } from "../../shell/tool-error";
import type { Timer } from "../../time/clock";
import type { Proxy, ServerSettings } from "./config";

/** What a running proxy has around it. Its timers stand still while it is paused, and end with it. */
export interface ProxyHost {
  stack: NetworkStack;
  now(): number;
  after(delayMs: number, callback: () => void): Timer;
  log(level: "NOTICE" | "WARNING" | "ALERT", text: string): void;
}

export class Upstream {
  /** Each ends one session. */
  readonly sessions = new Set<() => void>();
  /** Rises with each choice that passes it over, and falls when it is chosen. */
  credit = 0;
  /** It is up from `rise` on. It starts just there, so that one failed check takes it down. */
  private health: number;
  private readonly address: string | undefined;

  constructor(
    readonly settings: ServerSettings,
    private readonly host: ProxyHost,
  ) {
    this.health = settings.rise;
    [this.address] = host.stack.lookUp(settings.host);
  }

  get isKnown(): boolean {
    return this.address !== undefined;
  }

  get isUp(): boolean {
    return this.health >= this.settings.rise && !this.settings.disabled;
  }

  /** Calls back with the socket once it is open, or with nothing. */
  dial(port: number, withinMs: number, caller: Caller, done: (socket?: Socket) => void): void {
    const { host, settings } = this;
    const address = settings.followsDns ? settings.host : this.address;
    const socket = address === undefined ? "ENOTFOUND" : host.stack.connect(address, port, caller);
    if (typeof socket === "string") return done();
    const timer = host.after(withinMs, () => {
      socket.reset();
      done();
    });
    socket.whenConnected((error) => {
      timer.cancel();
      done(error ? undefined : socket);
    });
  }

  /** Says whether that changed its state. */
  record(hasAnswered: boolean): boolean {
    const { rise, fall } = this.settings;
    const wasUp = this.isUp;
    if (hasAnswered) this.health = this.health + 1 >= rise ? rise + fall - 1 : this.health + 1;
    else this.health = this.health > rise ? this.health - 1 : 0;
    return this.isUp !== wasUp;
  }
}

/** A group of servers: which are healthy, and whose turn it is. */
export class Backend {
  readonly upstreams: Upstream[];

  constructor(
    readonly proxy: Proxy,
    private readonly host: ProxyHost,
  ) {
    this.upstreams = proxy.servers.map((settings) => new Upstream(settings, host));
    for (const { isKnown, settings } of this.upstreams) {
      if (isKnown || settings.mayBeUnknown) continue;
      throw new ToolError(
        `'server ${proxy.name}/${settings.name}' : could not resolve address '${settings.host}'. That container must be running, on the same network, before HAProxy starts.`,
      );
    }
  }

  startChecks(): void {
    for (const upstream of this.upstreams) if (upstream.settings.check) this.host.after(0, () => this.check(upstream));
  }

  choose(avoided?: Upstream): Upstream | undefined {
    const usable = this.usable();
    const others = usable.filter((upstream) => upstream !== avoided);
    let candidates = others.length > 0 ? others : usable;
    if (this.proxy.balance === "first") return candidates[0];
    if (this.proxy.balance === "leastconn") {
      const loadOf = ({ sessions, settings }: Upstream): number => sessions.size / settings.weight;
      const least = Math.min(...candidates.map(loadOf));
      candidates = candidates.filter((upstream) => loadOf(upstream) === least);
    }
    for (const upstream of candidates) upstream.credit += upstream.settings.weight;
    const [chosen] = candidates.toSorted((a, b) => b.credit - a.credit);
    if (chosen) chosen.credit -= candidates.reduce((sum, { settings }) => sum + settings.weight, 0);
    return chosen;
  }

  /** Backups count only while no other server is up, and then only the first, unless `allbackups` is on. */
  private usable(): Upstream[] {
    const up = this.upstreams.filter(({ isUp, settings }) => isUp && settings.weight > 0);
    const active = up.filter(({ settings }) => !settings.backup);
    return active.length > 0 ? active : up.slice(0, this.proxy.options.has("allbackups") ? undefined : 1);
  }

  private check(upstream: Upstream): void {
    const { checkPort, port, intervalMs } = upstream.settings;
    upstream.dial(checkPort ?? port, intervalMs, { label: "haproxy" }, (socket) => {
      socket?.reset();
      if (upstream.record(socket !== undefined)) this.announce(upstream);
      this.host.after(intervalMs, () => this.check(upstream));
    });
  }

  private announce({ isUp, settings, sessions }: Upstream): void {
    const count = (backup: boolean): number =>
      this.upstreams.filter((each) => each.isUp && each.settings.backup === backup).length;
    const state = isUp ? "UP, reason: Layer4 check passed" : "DOWN, reason: Layer4 connection problem";
    const title = `${settings.backup ? "Backup " : ""}Server ${this.proxy.name}/${settings.name}`;
    this.host.log(
      "WARNING",
      `${title} is ${state}. ${count(false)} active and ${count(true)} backup servers ${isUp ? "online" : "left"}.`,
    );
    if (this.usable().length === 0) this.host.log("ALERT", `backend '${this.proxy.name}' has no server available!`);
    if (!isUp && settings.shutsSessions) for (const end of sessions) end();
  }
}
