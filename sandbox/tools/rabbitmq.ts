// RabbitMQ's own commands. They reach whichever container is running.

import { rabbitmqctl as runRabbitmqctl } from "../admin/rabbitmqctl";
import { NODE_NAME, RABBITMQ_VERSION } from "../broker";
import { writeText } from "../kernel/streams";
import type { Call, Tools } from "./call";
import type { Container } from "../containers/container";
import { lines } from "../text/columns";
import { encodeText } from "../bytes/text";
import { ToolError } from "../shell/tool-error";

const UNAVAILABLE = 69;
const USAGE = 64;
const MANAGEMENT_PLUGINS = ["rabbitmq_management", "rabbitmq_management_agent", "rabbitmq_web_dispatch"];

function runningContainer(call: Call): Container {
  const { container, docker } = call.machine.server;
  if (container) return container;
  const stopped = [...docker.containers].at(-1);
  throw new ToolError(
    `Error: unable to perform an operation on node '${NODE_NAME}'.\n\n` +
      `RabbitMQ is not running. Start it with: ${stopped ? `docker start ${stopped.name}` : "docker compose up -d, or docker run"}`,
    UNAVAILABLE,
  );
}

function rabbitmqctl(call: Call): number {
  const container = runningContainer(call);
  if (call.args.length === 1 && /^(stop|shutdown)$/.test(call.args[0]!)) {
    call.print(`Stopping and halting node ${NODE_NAME} ...\n`);
    call.machine.server.docker.stop(call, container);
    return 0;
  }
  const { stdout, stderr, exitCode } = runRabbitmqctl(call.machine.broker.nodes[0]!, call.args, {
    read: (name) => call.files.read(call.path(name)),
    write: (name, text) => call.files.apply({ op: "write", path: call.path(name), data: encodeText(text) }),
  });
  call.print(stdout);
  writeText(call.stdio.stderr, stderr);
  return exitCode;
}

function diagnostics(call: Call): number | void {
  const options = call.args.filter((arg) => /^(-q|--quiet|-s|--silent)$/.test(arg));
  const [command = ""] = call.args.filter((arg) => !options.includes(arg));
  if (!/^check_(running|port_connectivity)$/.test(command)) return rabbitmqctl(call);
  runningContainer(call);
  if (!call.machine.broker.running) {
    throw new ToolError(
      `Error:\nRabbitMQ on node ${NODE_NAME} is not running or has not fully booted yet (check with is_booting)`,
      UNAVAILABLE,
    );
  }
  if (options.length === 0) call.print(`Checking if RabbitMQ is running on node ${NODE_NAME} ...\n`);
  call.print(`RabbitMQ on node ${NODE_NAME} is fully booted and running\n`);
}

function plugins(call: Call): void {
  const container = runningContainer(call);
  const [command, ...names] = call.options("offline online e,implicitly-enabled E,enabled q,quiet").operands;
  if (command === "list") {
    const rows = MANAGEMENT_PLUGINS.map((name, index) => {
      const marks = container.management ? `${index === 0 ? "E" : "e"}*` : "  ";
      return `[${marks}] ${name.padEnd(25)} ${RABBITMQ_VERSION}`;
    });
    const legend = [
      " Configured: E = explicitly enabled; e = implicitly enabled",
      ` | Status: * = running on ${NODE_NAME}`,
      " |/",
    ];
    return call.print(lines(['Listing plugins with pattern ".*" ...', ...legend, ...rows]));
  }
  if ((command !== "enable" && command !== "disable") || names.length === 0) {
    throw new ToolError("Usage: rabbitmq-plugins list | enable PLUGIN | disable PLUGIN", USAGE);
  }
  const other = names.find((name) => name !== MANAGEMENT_PLUGINS[0]);
  if (other)
    throw new ToolError(
      `Error: the simulated RabbitMQ has only the plugin ${MANAGEMENT_PLUGINS[0]}, not ${other}.`,
      USAGE,
    );

  const enabling = command === "enable";
  const changed = [
    `The following plugins have been ${command}d:`,
    ...MANAGEMENT_PLUGINS.map((name) => `  ${name}`),
    "",
    `${enabling ? "started" : "stopped"} ${MANAGEMENT_PLUGINS.length} plugins.`,
  ];
  const outcome = container.management === enabling ? ["Plugin configuration unchanged."] : changed;
  call.machine.server.setManagement(enabling);
  call.print(
    lines([
      `${enabling ? "Enabling" : "Disabling"} plugins on node ${NODE_NAME}:`,
      ...names,
      `Applying plugin configuration to ${NODE_NAME}...`,
      ...outcome,
    ]),
  );
}

/** For tutorials that install RabbitMQ on the machine itself: `systemctl restart rabbitmq-server` and its like. */
function service(call: Call): number | void {
  const { docker } = call.machine.server;
  const action =
    call.name === "rabbitmq-server"
      ? "start"
      : call.args.find((arg) => /^(start|stop|restart|status|enable)$/.test(arg));
  if (!action || ![call.name, ...call.args].some((arg) => arg.startsWith("rabbitmq"))) {
    throw new ToolError(`${call.name}: this simulated machine can only start, stop or restart rabbitmq-server`);
  }
  const container = docker.running ?? [...docker.containers].at(-1);
  if (!container)
    throw new ToolError(`${call.name}: here RabbitMQ runs in Docker. Use docker compose up, or docker run.`);
  if (action === "start" || action === "stop" || action === "restart") docker[action](call, container);
  const running = container.state === "running";
  if (action === "status" || call.name === "rabbitmq-server") {
    call.print(
      `● rabbitmq-server.service - RabbitMQ broker (simulated)\n     Active: ${running ? "active (running)" : "inactive (dead)"}\n`,
    );
  }
  return action === "status" && !running ? 3 : 0;
}

export const RABBITMQ_TOOLS: Tools = {
  rabbitmqctl,
  "rabbitmq-diagnostics": diagnostics,
  "rabbitmq-plugins": plugins,
  "rabbitmq-server": service,
  systemctl: service,
  service,
};
