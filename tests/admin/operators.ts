// Plays recorded/operators.txt. Each request is followed by RabbitMQ 4.2.5's answer, and starts with a sign:
//
//   >  a call of the management API, of whose answer `#key` keeps one part
//   ~  the same, repeated until it gives the recorded answer, since shovels and statistics take their time
//   $  rabbitmqctl        @  rabbitmqadmin, version 1        ?  the metrics at an address that match
//   %  sends messages through a consistent-hash exchange, and tells which queue got each

import amqp from "amqplib";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "./call";
import type { Target } from "./simulator";
import { normalised, sortedKeys } from "./transcripts";

export const OPERATORS_TRANSCRIPT = path.join(import.meta.dirname, "recorded/operators.txt");
export const OPERATOR_PLUGINS = [
  "rabbitmq_consistent_hash_exchange",
  "rabbitmq_shovel",
  "rabbitmq_shovel_management",
  "rabbitmq_prometheus",
];
const PATIENCE_MS = 15_000;
const KEYS = [
  "",
  "a",
  "eleven char",
  "twelve chars",
  "a key that is longer than two blocks",
  "é",
  ...Array.from({ length: 24 }, (_, n) => `order-${n}`),
];

export interface Operated extends Target {
  rabbitmqadmin: Target["rabbitmqctl"];
  metrics(path: string): Promise<string>;
}

async function askApi(target: Target, line: string) {
  const [request, part] = line.startsWith("GET") ? line.split("#") : [line];
  const { status, json } = await call(target, request!);
  const text = [status, JSON.stringify(part ? json[part] : json, sortedKeys)].filter(Boolean).join(" ");
  return `${text.replace(/(?<="shovelled-by":")[^"]*/, "CLUSTER")}\n`;
}

async function spread(target: Target, exchange: string) {
  const connection = await amqp.connect(target.url);
  const channel = await connection.createConfirmChannel();
  for (const [index, key] of KEYS.entries()) {
    const options = index === 0 ? {} : { messageId: key, headers: { h: index % 2 ? key : index - 10 } };
    channel.publish(exchange, exchange === "ring" ? key : "same", Buffer.from(String(index)), options);
  }
  await channel.waitForConfirms();
  const homes = KEYS.map(() => "-");
  for (const queue of ["r1", "r2", "r3"]) {
    for (let got; (got = await channel.get(queue, { noAck: true }));) homes[Number(got.content)] = queue[1]!;
  }
  await connection.close();
  return `${homes.join("")}\n`;
}

async function answer(target: Operated, sign: string, line: string, recorded: string): Promise<string> {
  if (sign === "%") return spread(target, line);
  if (sign === ">") return askApi(target, line);
  if (sign === "$" || sign === "@") {
    const { stdout, stderr, exitCode } = await (sign === "$" ? target.rabbitmqctl : target.rabbitmqadmin)(
      ...line.split(" "),
    );
    return stdout + (exitCode === 0 ? stderr : `--- exit ${exitCode}\n${stderr}`);
  }
  const [address, pattern] = line.split(" ");
  const matching = async () =>
    (await target.metrics(address!))
      .split("\n")
      .filter((each) => new RegExp(`^${pattern}`).test(each))
      .sort()
      .map((each) => `${each}\n`)
      .join("");
  for (const giveUpAt = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    const got = await (sign === "~" ? askApi(target, line) : matching());
    if (got === recorded || Date.now() > giveUpAt) return got;
  }
}

export async function playOperators(target: Operated) {
  let transcript = "";
  for (const entry of readFileSync(OPERATORS_TRANSCRIPT, "utf8").split(/^(?=[>~$@?%] )/m)) {
    const [, sign, line, recorded] = /^(.) (.*)\n([^]*)/.exec(entry)!;
    const text = normalised(await answer(target, sign!, line!, recorded!), target);
    transcript += `${sign} ${line}\n${text}`;
  }
  return transcript;
}
