import amqp from "amqplib";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { handleManagementRequest } from "../../sandbox/admin/management";
import { handleMetricsRequest } from "../../sandbox/admin/metrics";
import { rabbitmqadmin } from "../../sandbox/admin/rabbitmqadmin/rabbitmqadmin";
import { OPERATOR_PLUGINS, OPERATORS_TRANSCRIPT, playOperators } from "./operators";
import { call } from "./call";
import { startSimulator } from "./simulator";

async function operated(plugins = OPERATOR_PLUGINS) {
  const simulator = await startSimulator();
  onTestFinished(() => simulator.stop());
  const { broker } = simulator;
  broker.nodes[0]!.plugins = new Set(plugins);
  return {
    ...simulator,
    metrics: async (address: string) => handleMetricsRequest(broker.nodes[0]!, address).body,
    rabbitmqadmin: (...args: string[]) =>
      rabbitmqadmin(args, {
        env: {},
        send: async (_host, _port, request) => handleManagementRequest(broker, request),
        read: async () => new Uint8Array(),
        write() {},
      }),
  };
}

test("hashing, operator policies, shovels, metrics and rabbitmqadmin answer as RabbitMQ does", async () => {
  expect(await playOperators(await operated())).toBe(readFileSync(OPERATORS_TRANSCRIPT, "utf8"));
});

test("without their plugins, the exchange type and shovels are refused", async () => {
  const target = await operated([]);
  expect((await call(target, 'PUT /exchanges/%2F/ring {"type":"x-consistent-hash"}')).status).toBe(400);
  expect((await call(target, 'PUT /parameters/shovel/%2F/s {"value":{}}')).json.reason).toContain(
    "component shovel not found",
  );
});

test("version 2 of rabbitmqadmin sets up, publishes and fetches", async () => {
  const target = await operated();
  const run = (line: string) => target.rabbitmqadmin(...line.split(" "));
  for (const line of [
    "vhosts declare --name shop",
    "users declare --name ana --password secret --tags administrator",
    "-V shop permissions declare --username ana --configure .* --write .* --read .*",
    "-V shop -u ana -p secret queues declare --name jobs --type quorum --durable true",
    "-V shop declare exchange --name in --type topic",
    "-V shop exchanges bind --source in --destination-type queue --destination jobs --routing-key a.#",
    "-V shop queues delete --name absent --idempotently",
    "-V shop shovels declare_amqp091 --name s --source-uri amqp:///shop --source-queue jobs --destination-uri amqp:///shop --destination-queue done",
  ]) {
    expect(await run(line), line).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  }
  expect((await run("-V shop publish message -e in -k a.b -m hello")).stdout).toBe(
    "Message published and routed successfully\n",
  );
  await expect
    .poll(
      async () => (await run("-V shop --non-interactive queues list --columns name,queue_type,message_count")).stdout,
    )
    .toBe("done\tclassic\t1\njobs\tquorum\t0\n");
  expect((await run("-V shop get messages --queue done")).stdout).toContain("│ hello ");
  expect(
    await run("-V shop exchanges unbind --source in --destination-type queue --destination jobs --routing-key a.#"),
  ).toMatchObject({ exitCode: 0 });
  expect(await run("queues delete --name absent")).toMatchObject({
    stderr: "API responded with a 404 Not Found\n",
    exitCode: 65,
  });
});

test("a shovel carries on after a restart, loses nothing, and survives export and import", async () => {
  const target = await operated();
  const value = {
    "src-uri": "amqp://",
    "src-queue": "from",
    "dest-uri": "amqp://",
    "dest-queue": "to",
    "reconnect-delay": 0.05,
    "src-prefetch-count": 7,
  };
  const connection = await amqp.connect(target.url);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("from");
  for (let n = 0; n < 500; n++) channel.sendToQueue("from", Buffer.from(String(n)), { persistent: true });
  await channel.waitForConfirms();
  await connection.close();
  await call(target, `PUT /parameters/shovel/%2F/move ${JSON.stringify({ value })}`);
  const vhost = target.broker.vhost("/");
  await expect.poll(() => vhost.queues.get("to")?.ready, { interval: 1 }).toBeGreaterThan(0);
  target.broker.stop();
  target.broker.start();
  await expect.poll(() => vhost.queue("from").ready + vhost.queue("from").unacked, { timeout: 30_000 }).toBe(0);
  const bodies = vhost.get("to", { count: 1000, mode: "ack" }).map(({ body }) => Buffer.from(body).toString());
  expect(new Set(bodies).size).toBe(500);

  const other = await operated();
  await call(other, `POST /definitions ${JSON.stringify((await call(target, "GET /definitions")).json)}`);
  expect((await call(other, "GET /parameters/shovel/%2F/move")).json.value).toEqual(value);
});

test("a shovel reaches no virtual host that its maker may not enter", async () => {
  const target = await operated();
  await call(target, "PUT /vhosts/secret");
  await call(target, 'PUT /users/ana {"password":"a","tags":"policymaker"}');
  await call(target, 'PUT /permissions/%2F/ana {"configure":".*","write":".*","read":".*"}');
  const value = { "src-uri": "amqp:///secret", "src-queue": "q", "dest-uri": "amqp://", "dest-queue": "mine" };
  const { json } = await call(target, `PUT /parameters/shovel/%2F/s ${JSON.stringify({ value })}`, "ana:a");
  expect(json.reason).toContain('user "ana" may not connect to vhost "secret"');
});
