// RabbitMQ's own commands. In a container they reach its node, and on the learner's computer the one that is in use.

import { rabbitmqctl, type AdminTool, type CommandResult } from "../admin/rabbitmqctl";
import { NODE_NAME } from "../broker";
import { encodeText } from "../bytes/text";
import type { Container } from "../containers/container";
import { rabbitmqImage } from "../containers/rabbitmq/image";
import type { RabbitService } from "../containers/rabbitmq/service";
import { writeText } from "../kernel/streams";
import { ToolError } from "../shell/tool-error";
import type { Call, Tool, Tools } from "./call";

const UNAVAILABLE = 69;
const RETRY_MS = 1000;

function latestContainer(call: Call): Container | undefined {
  return [...call.machine.docker.containers].findLast(({ spec }) => spec.image.base.kind === rabbitmqImage);
}

export function findService(call: Call): RabbitService | undefined {
  const { host } = call.shell.context;
  const { services, current } = call.machine.docker.rabbitNodes;
  return host === call.machine.host ? current : [...services].find(({ container }) => container.guest.host === host);
}

export function unavailable(call: Call, service: RabbitService | undefined): ToolError {
  const stopped = latestContainer(call);
  const start = stopped ? `docker start ${stopped.name}` : "docker compose up -d, or docker run";
  let cause = `RabbitMQ is not running. Start it with: ${start}`;
  if (service) cause = "RabbitMQ has not fully booted yet. Wait for it with: rabbitmqctl await_startup";
  else if (call.shell.context.host !== call.machine.host) cause = "RabbitMQ is not running in this container.";
  const problem = `Error: unable to perform an operation on node '${service?.nodeName ?? NODE_NAME}'.`;
  return new ToolError(`${problem}\n\n${cause}`, UNAVAILABLE);
}

async function bootedService(call: Call): Promise<RabbitService> {
  const { docker } = call.machine;
  const waits = call.args.some((arg) => arg === "await_startup" || arg === "wait");
  // A script may ask in the same breath in which it starts the server.
  if (waits && !findService(call)) await call.task.sleep(RETRY_MS);
  const service = findService(call);
  if (waits && service) await call.task.wait(docker.until(() => !service.booting));
  if (!service?.node) throw unavailable(call, service);
  return service;
}

function adminTool(tool: AdminTool): Tool {
  return async (call) => {
    const { node } = await bootedService(call);
    // `wait` takes a pid file, which only says which node is meant.
    const args = tool === "rabbitmqctl" && call.args.includes("wait") ? ["await_startup"] : call.args;
    const attempt = (): CommandResult =>
      rabbitmqctl(
        node!,
        args,
        {
          read: (name) => call.files.read(call.path(name)),
          write: (name, text) => call.files.apply({ op: "write", path: call.path(name), data: encodeText(text) }),
        },
        tool,
      );
    let result = attempt();
    for (let waitedMs = 0; waitedMs < (result.retryForMs ?? 0); waitedMs += RETRY_MS) {
      await call.task.sleep(RETRY_MS);
      result = attempt();
    }
    call.print(result.stdout);
    writeText(call.stdio.stderr, result.stderr);
    return result.exitCode;
  };
}

/** For tutorials that install RabbitMQ on the machine itself: `systemctl restart rabbitmq-server` and its like. */
async function systemService(call: Call): Promise<number> {
  const { docker } = call.machine;
  const action =
    call.name === "rabbitmq-server"
      ? "start"
      : call.args.find((arg) => /^(start|stop|restart|status|enable)$/.test(arg));
  if (!action || ![call.name, ...call.args].some((arg) => arg.startsWith("rabbitmq"))) {
    throw new ToolError(`${call.name}: this simulated machine can only start, stop or restart rabbitmq-server`);
  }
  const container = findService(call)?.container ?? latestContainer(call);
  if (!container) {
    throw new ToolError(`${call.name}: here RabbitMQ runs in Docker. Use docker compose up, or docker run.`);
  }
  if (action === "stop" || action === "restart") await call.task.wait(container.stop());
  if (action === "start" || action === "restart") {
    docker.start(call, container);
    await call.task.wait(docker.until(() => !container.server?.booting));
  }
  if (action === "status" || call.name === "rabbitmq-server") {
    const state = container.isUp ? "active (running)" : "inactive (dead)";
    call.print(`● rabbitmq-server.service - RabbitMQ broker (simulated)\n     Active: ${state}\n`);
  }
  return action === "status" && !container.isUp ? 3 : 0;
}

export const RABBITMQ_TOOLS: Tools = {
  rabbitmqctl: adminTool("rabbitmqctl"),
  "rabbitmq-diagnostics": adminTool("rabbitmq-diagnostics"),
  "rabbitmq-queues": adminTool("rabbitmq-queues"),
  "rabbitmq-upgrade": adminTool("rabbitmq-upgrade"),
  "rabbitmq-server": systemService,
  systemctl: systemService,
  service: systemService,
};
