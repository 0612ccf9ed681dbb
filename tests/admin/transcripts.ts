// Plays recorded/*.txt: each line that starts with $ or > is a request, and what follows is RabbitMQ 4.2.5's answer.
// To add a case, add its request and run `npm run test:rabbitmq -- admin --update`.

import amqp from "amqplib";
import { readFileSync } from "node:fs";
import path from "node:path";
import { call } from "./call";
import { type Target } from "./simulator";

export const CTL_TRANSCRIPT = path.join(import.meta.dirname, "recorded/rabbitmqctl.txt");
export const API_TRANSCRIPT = path.join(import.meta.dirname, "recorded/management.txt");

function requestsIn(file: string, prompt: string) {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.startsWith(prompt))
    .map((line) => line.slice(prompt.length));
}

/** One connection, with a queue of each kind, five messages, and a consumer that holds one of them. */
export async function populate(target: Target) {
  const connection = await amqp.connect(target.url, { clientProperties: { connection_name: "worker" } });
  connection.on("error", () => {});
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("hello", { arguments: { "x-message-ttl": 6_000_000, "x-dead-letter-exchange": "dead" } });
  await channel.assertQueue("safe", { arguments: { "x-queue-type": "quorum" } });
  await channel.assertQueue("mine", { exclusive: true, durable: false });
  await channel.assertExchange("logs", "topic", { arguments: { "alternate-exchange": "spare" } });
  await channel.bindQueue("hello", "logs", "a.*");
  await channel.bindQueue("mine", "logs", "b.*");
  await channel.bindQueue("hello", "amq.headers", "", { "x-match": "all", n: 1, b: true });
  await channel.bindExchange("amq.fanout", "logs", "#");
  for (let i = 0; i < 5; i++) channel.publish("logs", "a.b", Buffer.from("hi"));
  await channel.waitForConfirms();
  await channel.prefetch(1);
  await new Promise((resolve) => void channel.consume("hello", resolve, { consumerTag: "reader" }));
  return connection;
}

/** RabbitMQ lists rows in no fixed order, so the lines of a table are sorted. */
export function normalised(text: string, { nodeName }: Target) {
  const lines = text
    .replaceAll(nodeName, "NODE")
    .replaceAll(/<NODE[.\d]+>/g, "<PID>")
    .split("\n");
  const rows = lines.filter((line) => line.includes("\t")).sort();
  return lines.map((line) => (line.includes("\t") ? rows.shift() : line)).join("\n");
}

export async function playRabbitmqctl(target: Target) {
  await populate(target);
  let transcript = "";
  for (const line of requestsIn(CTL_TRANSCRIPT, "$ ")) {
    const { stdout, stderr, exitCode } = await target.rabbitmqctl(...line.split(" "));
    const failure = exitCode === 0 && stderr === "" ? "" : `--- exit ${exitCode}\n${normalised(stderr, target)}`;
    transcript += `$ ${line}\n${normalised(stdout, target)}${failure}`;
  }
  return transcript;
}

export function sortedKeys(_key: string, value: unknown) {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export async function playManagement(target: Target) {
  let transcript = "";
  for (const line of requestsIn(API_TRANSCRIPT, "> ")) {
    const [, login, request] = /^(?:as (\S+) )?(.*)$/.exec(line)!;
    const { status, location, json } = await call(target, request!, login);
    const answer = [status, location, JSON.stringify(json, sortedKeys)].filter(Boolean).join(" ");
    // The hash of a binding's arguments is opaque.
    transcript += `> ${line}\n${normalised(answer, target).replaceAll(/~[\w-]{6,}/g, "~HASH")}\n`;
  }
  return transcript;
}
