import { encodeText } from "../../bytes/text";
import type { Caller, Listener } from "../../kernel/network-stack";
import { isFatal } from "../../kernel/signals";
import type { Socket } from "../../kernel/socket";
import { SIGNAL_EXIT_CODES, writeText, type Signal } from "../../kernel/streams";
import { ToolError } from "../../shell/tool-error";
import { lines } from "../../text/columns";
import type { Timer } from "../../time/clock";
import { NotSimulated } from "../errors";
import { encodeMessage } from "../http/message";
import type { Server, ServerLaunch } from "../images/image";
import { readText } from "../read-text";
import { Backend, type ProxyHost } from "./backend";
import { parseConfig, type Proxy } from "./config";
import { Session } from "./session";

export const CONFIG_FILE = "/usr/local/etc/haproxy/haproxy.cfg";
/** Containers that start together all have their names by then. */
const START_MS = 100;

/** One run of `haproxy` in a container. */
export class ProxyService implements Server, ProxyHost {
  readonly done: Promise<number>;
  readonly booting = false;
  readonly stack: ProxyHost["stack"];
  private finish: ((exitCode: number) => void) | undefined;
  private readonly listeners: Listener[] = [];
  private readonly sessions = new Set<Session>();
  private backends: Backend[] = [];
  /** Defined while it is paused. */
  private heldWork: (() => void)[] | undefined;

  constructor(private readonly launch: ServerLaunch) {
    this.done = new Promise((resolve) => (this.finish = resolve));
    this.stack = launch.container.network.stack;
    this.after(START_MS, () => {
      try {
        this.start();
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        if (error instanceof NotSimulated) launch.container.guest.lack(error.feature);
        this.log("ALERT", `config : ${error.message}`);
        this.end(1);
      }
    });
  }

  now(): number {
    return this.launch.container.clock.now();
  }

  after(delayMs: number, callback: () => void): Timer {
    if (delayMs === Infinity) return { cancel() {} };
    return this.launch.container.clock.setTimer(delayMs, () => this.whenRunning(callback));
  }

  log(level: string, text: string): void {
    writeText(this.launch.stdio.stderr, `${`[${level}]`.padEnd(10)} (1) : ${text}\n`);
  }

  signal(signal: Signal): void {
    if (isFatal(signal) && signal !== "SIGHUP") this.end(signal === "SIGKILL" ? SIGNAL_EXIT_CODES.SIGKILL : 0);
  }

  setPaused(paused: boolean): void {
    const held = this.heldWork ?? [];
    this.heldWork = paused ? held : undefined;
    for (const session of this.sessions) session.setPaused(paused);
    if (!paused) for (const work of held) this.whenRunning(work);
  }

  private whenRunning(work: () => void): void {
    if (this.heldWork) this.heldWork.push(work);
    else if (this.finish) work();
  }

  private start(): void {
    const { args, container, env, stdio } = this.launch;
    const path = args.includes("-f") ? args[args.indexOf("-f") + 1]! : CONFIG_FILE;
    const text = readText(container.guest.host.files, path);
    if (text === undefined)
      throw new ToolError(`Cannot open configuration file/directory ${path} : No such file or directory`);
    const proxies = parseConfig(text, path, env);
    this.backends = proxies.filter(({ servers }) => servers.length > 0).map((proxy) => new Backend(proxy, this));
    const frontends = proxies
      .filter(({ binds }) => binds.length > 0)
      .map((proxy) => [proxy, this.acceptorFor(proxy)] as const);
    if (args.includes("-c")) {
      writeText(stdio.stdout, "Configuration file is valid\n");
      return this.end(0);
    }
    if (frontends.length === 0)
      throw new ToolError("No enabled listener found (check for 'bind' directives) ! Exiting.");
    for (const [{ name, binds, mode }, accept] of frontends) {
      for (const { host, port } of binds) {
        const listener = this.stack.listen(
          port,
          (socket, caller) => this.whenRunning(() => accept(socket, caller)),
          host,
        );
        if (listener === "EADDRINUSE")
          throw new ToolError(
            `Binding for proxy ${name}: cannot bind socket (Address already in use) for [${host || "0.0.0.0"}:${port}]`,
          );
        this.listeners.push(listener);
      }
      if (mode === "http")
        this.log(
          "NOTICE",
          `'${name}' is in HTTP mode. The simulated HAProxy balances its connections, not its requests, and its statistics are plain text.`,
        );
    }
    for (const backend of this.backends) backend.startChecks();
    this.log("NOTICE", "Loading success.");
  }

  private acceptorFor(frontend: Proxy): (socket: Socket, caller: Caller) => void {
    const { name, defaultBackend, hasStats } = frontend;
    const backend = this.backends.find(({ proxy }) =>
      defaultBackend ? proxy.name === defaultBackend : proxy === frontend,
    );
    if (!backend && defaultBackend)
      throw new ToolError(`Proxy '${name}': unable to find required default_backend: '${defaultBackend}'.`);
    if (!backend) return (socket) => (hasStats ? this.showStats(socket) : socket.close());
    const { container } = this.launch;
    const onIdle = ({ pid }: Caller, idleMs: number): void =>
      container.engine.kernel.emit({ type: "proxy.timedOut", at: this.now(), container: container.name, pid, idleMs });
    return (socket, caller) => {
      const session: Session = new Session(socket, caller, { frontend, backend, host: this, onIdle }, () =>
        this.sessions.delete(session),
      );
      this.sessions.add(session);
      session.start();
    };
  }

  private showStats(socket: Socket): void {
    const rows = this.backends.flatMap(({ proxy, upstreams }) =>
      upstreams.map(
        ({ settings, isUp, sessions }) => `${proxy.name},${settings.name},${sessions.size},${isUp ? "UP" : "DOWN"}`,
      ),
    );
    respond(socket, lines(["# pxname,svname,scur,status", ...rows]));
  }

  private end(exitCode: number): void {
    const { finish } = this;
    this.finish = undefined;
    for (const listener of this.listeners) listener.close();
    for (const session of this.sessions) session.end();
    finish?.(exitCode);
  }
}

function respond(socket: Socket, text: string): void {
  const body = encodeText(text);
  socket.write(
    encodeMessage(
      {
        startLine: "HTTP/1.1 200 OK",
        headers: [
          ["content-length", String(body.length)],
          ["connection", "close"],
        ],
      },
      body,
    ),
  );
  socket.shutdown();
  socket.attach({ data: () => true, end: () => socket.close(), reset() {} });
}
