import amqp from "amqplib";
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { call } from "../admin/call";
import { startSimulator, type Target } from "../admin/simulator";
import { API_TRANSCRIPT, CTL_TRANSCRIPT, playManagement, playRabbitmqctl, populate } from "../admin/transcripts";
import { startRabbitMq, type RealRabbit } from "../support/rabbitmq";

let real: RealRabbit;
beforeAll(async () => {
  real = await startRabbitMq({ management: true, config: ["collect_statistics_interval = 500"] });
});
afterAll(() => real?.stop());

async function simulator() {
  const ours = await startSimulator();
  onTestFinished(() => ours.stop());
  return ours;
}

// tests/admin holds the simulator to the same two transcripts.
test("the management transcript is what RabbitMQ answers", async () => {
  // A node reports its alarms only once it has gathered its first statistics.
  const node = async () => (await call(real, "GET /nodes")).json[0];
  await expect.poll(node, { timeout: 30_000, interval: 200 }).toHaveProperty("mem_alarm");
  await expect(await playManagement(real)).toMatchFileSnapshot(API_TRANSCRIPT);
});

test("the rabbitmqctl transcript is what RabbitMQ prints", { timeout: 600_000 }, async () => {
  await expect(await playRabbitmqctl(real)).toMatchFileSnapshot(CTL_TRANSCRIPT);
});

/** Such as `[].queue.name: string`. */
function fieldsOf(value: unknown, at = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${at}[]`));
  if (typeof value !== "object" || value === null) return [`${at}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${at}.${key}`));
}

test("every field of ours is one of RabbitMQ's, with its type", async () => {
  const ours = await simulator();
  const connections = await Promise.all([populate(ours), populate(real)]);
  onTestFinished(async () => {
    for (const connection of connections) await connection.close();
    // JSON forgets a number's width, so importing this queue's header binding would give RabbitMQ a second one.
    await call(real, "DELETE /queues/%2F/hello");
  });
  const paths = "overview nodes vhosts queues queues/%2F/hello exchanges bindings connections channels consumers users";
  for (const name of paths.split(" ")) {
    const fields = async (target: Target) =>
      new Set(
        fieldsOf((await call(target, `GET /${name}`)).json).map((field) => field.replace(target.nodeName, "NODE")),
      );
    const ourFields = [...(await fields(ours))];
    const invented = () => fields(real).then((known) => ourFields.filter((field) => !known.has(field)));
    expect(ourFields.length, name).toBeGreaterThan(3);
    // RabbitMQ's statistics arrive some seconds late.
    await expect.poll(invented, { message: name, timeout: 20_000, interval: 500 }).toEqual([]);
  }
});

async function furnish(target: Target, name: string) {
  for (const line of [
    `PUT /vhosts/${name} {"description":"Trial","tags":"a","default_queue_type":"quorum"}`,
    `PUT /users/${name} {"password":"sécret","tags":"monitoring"}`,
    `PUT /permissions/${name}/${name} {"configure":"^a","write":".*","read":""}`,
    `PUT /topic-permissions/${name}/${name} {"exchange":"amq.topic","write":"^a","read":".*"}`,
    `PUT /policies/${name}/short {"pattern":"^j","definition":{"max-length":5},"priority":3,"apply-to":"queues"}`,
    `PUT /queues/${name}/jobs {"durable":true,"arguments":{"x-delivery-limit":3}}`,
    `PUT /queues/${name}/log {"durable":true,"arguments":{"x-queue-type":"stream"}}`,
    `PUT /exchanges/${name}/in {"type":"headers","durable":true}`,
    `POST /bindings/${name}/e/in/q/jobs {"arguments":{"x-match":"any","size":1.5}}`,
    `POST /bindings/${name}/e/amq.topic/e/in {"routing_key":"#"}`,
  ]) {
    expect((await call(target, line)).status, line).toBe(201);
  }
}

async function definitionsOf(target: Target) {
  const { json } = await call(target, "GET /definitions");
  const sections = "users vhosts permissions topic_permissions policies queues exchanges bindings".split(" ");
  return Object.fromEntries(sections.map((section) => [section, new Set(json[section])]));
}

async function expectToLoad(file: string, from: Target, into: Target, user: string) {
  expect(await call(into, `POST /definitions ${file}`)).toEqual({ status: 204, location: null });
  expect(await definitionsOf(into)).toEqual(await definitionsOf(from));
  const login = { hostname: "127.0.0.1", port: into.port, username: user, password: "sécret", vhost: user };
  await (await amqp.connect(login)).close();
}

test("definitions go both ways, and hashed passwords still work", async () => {
  await furnish(real, "theirs");
  const folder = await mkdtemp(path.join(tmpdir(), "warren-definitions-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await real.rabbitmqctl("export_definitions", path.join(folder, "all.json"));
  await expectToLoad(readFileSync(path.join(folder, "all.json"), "utf8"), real, await simulator(), "theirs");

  // rabbitmqctl leaves internal exchanges out of its file; the API does not.
  await call(real, 'PUT /exchanges/theirs/inner {"type":"fanout","internal":true}');
  const ours = await simulator();
  const exported = async (target: Target) => JSON.stringify((await call(target, "GET /definitions")).json);
  await expectToLoad(await exported(real), real, ours, "theirs");
  await furnish(ours, "ours");
  await expectToLoad(await exported(ours), ours, real, "ours");
});
