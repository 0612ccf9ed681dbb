// A real RabbitMQ to compare with. It has its own ports, name and folders, and listens on loopback alone.

import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

export interface RabbitOptions {
  management?: boolean;
  /** Beside the management plugin. */
  plugins?: string[];
  /** A free port is chosen when absent. */
  port?: number;
  /** Further lines for rabbitmq.conf. */
  config?: string[];
  /** What the nodes of a cluster have in common. */
  cluster?: { epmdPort: number; cookie: string };
}

export interface RealRabbit {
  port: number;
  url: string;
  /** Such as `http://127.0.0.1:40001`; it answers only with the `management` option. */
  managementUrl: string;
  nodeName: string;
  /** The Erlang machine's process. */
  pid: number;
  rabbitmqctl(...args: string[]): Promise<{ stdout: string; stderr: string; exitCode: number }>;
  stop(): Promise<void>;
}

const HOST = "127.0.0.1";
const BOOT_LIMIT_MS = 240_000;

function findInstallation(): string {
  const folders = (process.env["PATH"] ?? "").split(path.delimiter);
  const folder = folders.find((candidate) => existsSync(path.join(candidate, "rabbitmq-server")));
  if (folder) return folder;
  throw new Error(
    "rabbitmq-server is not on the PATH. Install it with\n\n" +
      "  micromamba create -y -p DIR -c conda-forge rabbitmq-server=4.2.5\n\nand add DIR/bin to the PATH.",
  );
}

/** Holds all the ports at once, so that they differ. 0 stands for any free port. */
export async function checkPorts(wanted: number[]): Promise<number[]> {
  const servers = wanted.map((port) => createServer().listen(port, HOST));
  try {
    await Promise.all(servers.map((server) => once(server, "listening")));
    return servers.map((server) => (server.address() as AddressInfo).port);
  } catch (error) {
    throw new Error(`RabbitMQ was not started: its port is taken (${String(error)}).`, { cause: error });
  } finally {
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  }
}

/** The program dies when its standard input closes, so it cannot outlive us, however we end. */
function spawnTethered(command: string[], env: NodeJS.ProcessEnv): ChildProcess {
  const script = 'exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';
  return spawn("sh", ["-c", script, "sh", ...command], { env, detached: true });
}

async function stopTethered(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.stdin!.end();
  await once(child, "exit");
}

function booted(server: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = "";
    const fail = (why: string): void => reject(new Error(`RabbitMQ ${why}:\n${log}`));
    setTimeout(() => fail("did not start in time"), BOOT_LIMIT_MS).unref();
    server.once("exit", () => fail("ended while starting"));
    for (const stream of [server.stdout!, server.stderr!]) {
      stream.on("data", (text) => {
        log += String(text);
        if (/completed with \d+ plugins/.test(log)) resolve();
      });
    }
  });
}

export async function startRabbitMq(options: RabbitOptions = {}): Promise<RealRabbit> {
  const bin = findInstallation();
  const [port, managementPort, epmdPort, distributionPort] = await checkPorts([options.port ?? 0, 0, 0, 0]);
  const home = mkdtempSync(path.join(tmpdir(), "warren-rabbitmq-"));
  const nodeName = `warren${port}@localhost`;
  const write = (name: string, text: string): string => {
    writeFileSync(path.join(home, name), `${text}\n`, { mode: 0o600 });
    return path.join(home, name);
  };
  const config = [
    `listeners.tcp.1 = ${HOST}:${port}`,
    ...(options.management ? [`management.tcp.ip = ${HOST}`, `management.tcp.port = ${managementPort}`] : []),
    ...(options.config ?? []),
  ];
  const plugins = [...(options.management ? ["rabbitmq_management"] : []), ...(options.plugins ?? [])];
  write(".erlang.cookie", options.cluster?.cookie ?? crypto.randomUUID());
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("RABBITMQ_"))),
    PATH: `${bin}${path.delimiter}${process.env["PATH"]}`,
    HOME: home,
    LANG: "C.UTF-8",
    ERL_EPMD_ADDRESS: HOST,
    ERL_EPMD_PORT: String(options.cluster?.epmdPort ?? epmdPort),
    ERL_AFLAGS: "-kernel inet_dist_use_interface {127,0,0,1}",
    ERL_CRASH_DUMP: path.join(home, "crash.dump"),
    RABBITMQ_NODENAME: nodeName,
    RABBITMQ_DIST_PORT: String(distributionPort),
    RABBITMQ_CONFIG_FILE: write("rabbitmq.conf", config.join("\n")),
    RABBITMQ_ENABLED_PLUGINS_FILE: write("plugins", `[${plugins.join(",")}].`),
    RABBITMQ_MNESIA_BASE: path.join(home, "data"),
    RABBITMQ_LOG_BASE: path.join(home, "log"),
    // Makes the start script become the Erlang machine, instead of starting it as a child.
    RUNNING_UNDER_SYSTEMD: "true",
  };

  const epmd = spawnTethered(["epmd"], env);
  const server = spawnTethered(["rabbitmq-server"], env);
  const stop = async (): Promise<void> => {
    await stopTethered(server);
    await stopTethered(epmd);
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    await booted(server);
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    port: port!,
    url: `amqp://guest:guest@${HOST}:${port}`,
    managementUrl: `http://${HOST}:${managementPort}`,
    nodeName,
    pid: server.pid!,
    stop,
    rabbitmqctl: (...args) =>
      new Promise((resolve) => {
        const tool = execFile("rabbitmqctl", args, { env, maxBuffer: 2 ** 26 }, (_error, stdout, stderr) =>
          resolve({ stdout, stderr, exitCode: tool.exitCode ?? 1 }),
        );
        tool.stdin!.end();
      }),
  };
}
