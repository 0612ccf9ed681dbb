import { type Command, Option } from "commander";
import { readFileSync } from "node:fs";
import {
  Broker,
  CERTIFICATE_LOGIN_PLUGIN,
  DEFAULT_LIMITS,
  DEFAULT_RELEASE,
  type Node,
  numberedNodes,
  RELEASES,
} from "../../sandbox/broker";
import { PLUGINS, withDependencies } from "../../sandbox/containers/rabbitmq/plugins";
import type { ReleaseName } from "../../sandbox/events/broker-events";
import { wallClock } from "../../sandbox/host/shared/wall-clock";
import { Random } from "../../sandbox/time/random";
import { returnMemoryAfterBacklogs } from "../broker/memory-return";
import { listenOnNodes } from "../broker/node-ports";
import { announceBroker, DEFAULT_UI_PORT } from "../broker/running-brokers";
import { secureServerOf, TLS_OPTIONS, type TlsOptions } from "../broker/tls";
import { listenUi } from "../broker/ui-server";
import { Watcher } from "../broker/watcher";
import { parsePort, wholeNumber } from "../options";
import { UserError } from "../user-error";

interface BrokerOptions extends TlsOptions {
  port: number;
  uiPort: number;
  host?: string;
  definitions?: string;
  nodes?: number;
  plugins: string[];
  rabbitmq: ReleaseName;
}

const ENVIRONMENT_HELP = `
As with RabbitMQ's Docker image, RABBITMQ_DEFAULT_USER, RABBITMQ_DEFAULT_PASS and RABBITMQ_DEFAULT_VHOST
replace guest, guest and /. With a user or password of your own, the picture asks for it.`;

async function loadDefinitions(broker: Broker, file: string): Promise<void> {
  const { importDefinitions } = await import("../../sandbox/admin/definitions/import");
  try {
    importDefinitions(broker, readFileSync(file));
  } catch (error) {
    throw new UserError(`cannot load ${file}: ${(error as Error).message}`);
  }
}

function hostInUrl(host: string | undefined): string {
  if (host === undefined || host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}

function createBroker(count: number | undefined, release: ReleaseName, defaultUser: string): Broker {
  const broker = new Broker({
    clock: wallClock,
    random: new Random(Math.floor(Math.random() * 2 ** 31)),
    nodes: count === undefined ? undefined : numberedNodes(count),
    release,
    // A real client's own round trip is delay enough. Only real clients are quick enough to need flow control.
    limits: { replicationMs: 0, fastConsumersPerSecond: 10_000 },
    defaultUser,
    defaultPassword: process.env["RABBITMQ_DEFAULT_PASS"] || undefined,
    defaultVhost: process.env["RABBITMQ_DEFAULT_VHOST"] || undefined,
  });
  // A node that has left the cluster can still be named, and `node2` stands for `rabbit@node2`.
  const nodes = [...broker.nodes];
  const find = (wanted: string): Node | undefined =>
    nodes.find(({ name }) => name === wanted || name === `rabbit@${wanted.split("@")[0]}`);
  for (const node of nodes) node.surroundings = { find, reaches: () => true };
  return broker;
}

/** As 5671 is just below 5672, a cluster's TLS ports end just below its plain ones. */
function tlsPortOf({ tlsPort, port, nodes = 1 }: BrokerOptions): number {
  if (tlsPort && port && Math.abs(tlsPort - port) < nodes)
    throw new UserError(`--tls-port ${tlsPort} overlaps the ports from --port ${port}. Choose another.`);
  return tlsPort ?? Math.max(port - nodes, 0);
}

async function runBroker(options: BrokerOptions): Promise<void> {
  const { port, uiPort, host, definitions, nodes, plugins, rabbitmq } = options;
  const secure = secureServerOf(options);
  const tlsPort = tlsPortOf(options);
  // An empty host would mean every address, which nobody asked for.
  if (host?.trim() === "") throw new UserError("--host is empty. Give an address, or leave the option out.");
  if (port !== 0 && port === uiPort) throw new UserError(`--port and --ui-port are both ${port}. They must differ.`);
  if (port !== 0 && uiPort > port && uiPort < port + (nodes ?? 1)) {
    throw new UserError(`--ui-port ${uiPort} is the port of node ${uiPort - port + 1}. Choose another.`);
  }
  const defaultUser = process.env["RABBITMQ_DEFAULT_USER"] || "guest";
  const broker = createBroker(nodes, rabbitmq, defaultUser);
  for (const node of broker.nodes) {
    node.plugins = new Set(withDependencies(options.tlsCa ? [...plugins, CERTIFICATE_LOGIN_PLUGIN] : plugins));
    node.mechanisms = [...node.mechanisms, "EXTERNAL"];
  }
  const watcher = new Watcher(broker);
  returnMemoryAfterBacklogs(broker.memory);
  if (definitions !== undefined) await loadDefinitions(broker, definitions);

  const firstPort = await listenOnNodes(broker.nodes, { host, port });
  const firstTlsPort = secure && (await listenOnNodes(broker.nodes, { host, port: tlsPort }, secure));
  const ui = await listenUi(broker, watcher, { host, port: uiPort }, firstPort);
  announceBroker(ui.port);
  const url = (index: number): string => `amqp://${hostInUrl(host)}:${firstPort + index}`;
  const nodeLines = nodes === undefined ? [] : broker.nodes.map(({ name }, index) => `Node:    ${name} ${url(index)}`);
  const tlsLines = firstTlsPort
    ? broker.nodes.map((_, index) => `TLS:     amqps://${hostInUrl(host)}:${firstTlsPort + index}`)
    : [];
  console.log(
    [`Broker:  ${url(0)}`, `Picture: http://${hostInUrl(host)}:${ui.port}/`, ...nodeLines, ...tlsLines].join("\n"),
  );
  console.error(
    `This simulates RabbitMQ ${broker.release.version} and keeps nothing on disk: all is lost when it stops (Ctrl+C).`,
  );
  console.error(
    defaultUser === "guest"
      ? "The user guest may log in from this machine only. For others, set RABBITMQ_DEFAULT_USER and RABBITMQ_DEFAULT_PASS."
      : `Log in as ${defaultUser}.`,
  );

  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      // Tells each client why, as RabbitMQ does.
      broker.stop();
      setImmediate(() => process.exit(0));
    });
  }
}

export function register(program: Command): void {
  const command = program
    .command("broker")
    .description("run the simulator on TCP, with its live picture")
    .option("--port <port>", "the AMQP port; 0 takes a free one", parsePort, 5672)
    .option("--ui-port <port>", "the port of the picture and the management API", parsePort, DEFAULT_UI_PORT)
    .option(
      "--nodes <count>",
      "run a cluster, whose nodes listen on consecutive ports",
      wholeNumber(1, DEFAULT_LIMITS.nodes),
    )
    .addOption(
      new Option("--rabbitmq <release>", "the release to simulate")
        .choices(Object.keys(RELEASES))
        .default(DEFAULT_RELEASE.name),
    )
    .addOption(
      new Option("--plugins <name...>", "enable these plugins").choices(Object.keys(PLUGINS)).default([], "none"),
    )
    .option("--host <address>", "listen here instead of on loopback; the picture then asks for a login")
    .option("--definitions <file>", "load a RabbitMQ definitions file at start")
    .addHelpText("after", ENVIRONMENT_HELP)
    .action(runBroker);
  for (const option of TLS_OPTIONS) command.addOption(option);
}
