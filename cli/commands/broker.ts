import type { Command } from "commander";
import { readFileSync } from "node:fs";
import { Broker, RABBITMQ_VERSION } from "../../sandbox/broker";
import { wallClock } from "../../sandbox/host/wall-clock";
import { Random } from "../../sandbox/time/random";
import { listenAmqp } from "../broker/amqp-server";
import { listenUi } from "../broker/ui-server";
import { Watcher } from "../broker/watcher";
import { parsePort } from "../options";
import { UserError } from "../user-error";

interface BrokerOptions {
  port: number;
  uiPort: number;
  host?: string;
  definitions?: string;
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

async function runBroker({ port, uiPort, host, definitions }: BrokerOptions): Promise<void> {
  // An empty host would mean every address, which nobody asked for.
  if (host?.trim() === "") throw new UserError("--host is empty. Give an address, or leave the option out.");
  if (port !== 0 && port === uiPort) throw new UserError(`--port and --ui-port are both ${port}. They must differ.`);
  const defaultUser = process.env["RABBITMQ_DEFAULT_USER"] || "guest";
  const broker = new Broker({
    clock: wallClock,
    random: new Random(Math.floor(Math.random() * 2 ** 31)),
    defaultUser,
    defaultPassword: process.env["RABBITMQ_DEFAULT_PASS"] || undefined,
    defaultVhost: process.env["RABBITMQ_DEFAULT_VHOST"] || undefined,
  });
  const watcher = new Watcher(broker);
  if (definitions !== undefined) await loadDefinitions(broker, definitions);

  const amqp = await listenAmqp(broker, { host, port });
  const ui = await listenUi(broker, watcher, { host, port: uiPort }, amqp.port);
  console.log(`Broker:  amqp://${hostInUrl(host)}:${amqp.port}\nPicture: http://${hostInUrl(host)}:${ui.port}/`);
  console.error(
    `This simulates RabbitMQ ${RABBITMQ_VERSION} and keeps nothing on disk: all is lost when it stops (Ctrl+C).`,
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
  program
    .command("broker")
    .description("run the simulator on TCP, with its live picture")
    .option("--port <port>", "the AMQP port; 0 takes a free one", parsePort, 5672)
    .option("--ui-port <port>", "the port of the picture and the management API", parsePort, 15_672)
    .option("--host <address>", "listen here instead of on loopback; the picture then asks for a login")
    .option("--definitions <file>", "load a RabbitMQ definitions file at start")
    .addHelpText("after", ENVIRONMENT_HELP)
    .action(runBroker);
}
