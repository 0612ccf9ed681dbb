import type { Command } from "commander";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { parseCommandLine } from "../../sandbox/admin/ctl/arguments";
import { CTL_PATH, type CtlRequest, type CtlResponse } from "../broker/ctl-protocol";
import { announcedPorts, DEFAULT_UI_PORT } from "../broker/running-brokers";
import { parsePort } from "../options";
import { UserError } from "../user-error";

interface CtlOptions {
  uiPort?: number;
  host: string;
}

const RETRY_MS = 250;
const TOOL_NAME = /^rabbitmq(ctl|-(diagnostics|queues|upgrade))$/;

const HELP = `
Examples:
  warren ctl list_queues name messages leader
  warren ctl -n rabbit@node2 stop_app
  warren ctl quorum_status orders
  warren ctl kill node1

'warren ctl help' lists the commands. If the broker asks for a login, it is taken from RABBITMQ_DEFAULT_USER and
RABBITMQ_DEFAULT_PASS.`;

function findPort(): number {
  const ports = announcedPorts();
  if (ports.length < 2 || ports.includes(DEFAULT_UI_PORT)) return ports.length === 1 ? ports[0]! : DEFAULT_UI_PORT;
  throw new UserError(`several brokers are running. Choose one with --ui-port: ${ports.join(", ")}.`);
}

async function send(origin: string, request: CtlRequest): Promise<CtlResponse> {
  const login = `${process.env["RABBITMQ_DEFAULT_USER"] || "guest"}:${process.env["RABBITMQ_DEFAULT_PASS"] || "guest"}`;
  const headers = {
    "content-type": "application/json",
    authorization: `Basic ${Buffer.from(login).toString("base64")}`,
  };
  const response = await fetch(origin + CTL_PATH, { method: "POST", headers, body: JSON.stringify(request) }).catch(
    () => {
      throw new UserError(`no broker answers at ${origin}. Start one with warren broker, or give its --ui-port.`);
    },
  );
  if (response.status === 401) {
    throw new UserError(
      "the broker needs an administrator's login. Set RABBITMQ_DEFAULT_USER and RABBITMQ_DEFAULT_PASS.",
    );
  }
  const answer = response.ok ? ((await response.json().catch(() => undefined)) as CtlResponse | undefined) : undefined;
  if (answer?.exitCode === undefined) {
    throw new UserError(`${origin} did not answer as warren broker does (HTTP ${response.status}).`);
  }
  return answer;
}

function withFile<Result>(verb: string, file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UserError(`cannot ${verb} ${file}: ${(error as Error).message}`);
  }
}

async function runCtl(words: string[], { uiPort = findPort(), host }: CtlOptions): Promise<void> {
  const args = TOOL_NAME.test(words[0] ?? "") ? words.slice(1) : words;
  const [command, path] = parseCommandLine(args).words;
  const reads = command === "import_definitions" && path !== undefined;
  const request = { args, file: reads ? withFile("read", path, () => readFileSync(path, "base64")) : undefined };
  const origin = `http://${host.includes(":") ? `[${host}]` : host}:${uiPort}`;

  const startMs = performance.now();
  let result = await send(origin, request);
  while (performance.now() - startMs < (result.retryForMs ?? 0))
    result = await delay(RETRY_MS).then(() => send(origin, request));

  const { written, stdout, stderr, exitCode } = result;
  if (command === "export_definitions" && path && written) withFile("write", path, () => writeFileSync(path, written));
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
}

export function register(program: Command): void {
  program
    .command("ctl")
    .description("run rabbitmqctl or one of its sister tools on a running `warren broker`")
    .argument("[args...]", "a command and its arguments")
    .option("--ui-port <port>", "the broker's UI port, if several are running", parsePort)
    .option("--host <address>", "the broker's address, if it was given one", "127.0.0.1")
    .allowUnknownOption()
    .addHelpText("after", HELP)
    .action(runCtl);
}
