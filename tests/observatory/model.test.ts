import type { Message } from "amqplib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { History } from "../../app/observatory/model/history";
import { holdingOf, programOn } from "../../sandbox/world/programs";
import { crossingsOf, journeyOf, latestLines } from "../../app/observatory/model/story";
import { copyWorld, type World } from "../../sandbox/world/world";
import { graphOf } from "../../app/observatory/scene/graph";
import type { Broker } from "../../sandbox/broker/broker";
import type { LogEvent } from "../../sandbox/events/log-event";
import { SEED } from "../support/seeds";
import { watchedBroker, type Client } from "./watched-broker";

function historyOf(log: LogEvent[], limits?: ConstructorParameters<typeof History>[0]) {
  const history = new History(limits);
  for (const event of log) history.append(event);
  return history;
}

function expectAgreement(world: World, broker: Broker) {
  const vhost = broker.vhost("/");
  const queues = [...world.vhosts.get("/")!.queues];
  expect(
    Object.fromEntries(
      queues.map(([name, q]) => [name, [q.ready, q.unacked, q.held.size, q.front.map((copy) => copy.message)]]),
    ),
  ).toEqual(
    Object.fromEntries(
      [...vhost.queues].map(([name, q]) => [name, [q.ready, q.unacked, q.unacked, q.peek(200).map(({ id }) => id)]]),
    ),
  );
  expect(new Set(world.bindings.keys())).toEqual(new Set(vhost.bindings().map(({ id }) => id)));
  expect(new Set(world.connections.keys())).toEqual(new Set(broker.connections.keys()));
  for (const { id, channels } of broker.connections.values()) {
    const unacked = [...channels.values()].reduce((sum, channel) => sum + channel.unacked, 0);
    expect(holdingOf(world, programOn(world, id)!, 0).count).toBe(unacked);
  }
}

const QUEUES = {
  plain: {},
  brief: { "x-message-ttl": 1000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "plain" },
  short: { "x-max-length": 2, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "ranked" },
  strict: { "x-max-length": 1, "x-overflow": "reject-publish" },
  ranked: { "x-max-priority": 2 },
  quorum: { "x-queue-type": "quorum", "x-delivery-limit": 2 },
};

const queueName = fc.constantFrom(...Object.keys(QUEUES));
const step = fc.record({
  action: fc.oneof(
    { weight: 6, arbitrary: fc.constant("publish") },
    { weight: 8, arbitrary: fc.constantFrom("consume", "get", "get", "ack", "requeue", "requeue", "reject", "wait") },
    { weight: 1, arbitrary: fc.constantFrom("purge", "close", "restart", "redeclare") },
  ),
  who: fc.nat(1),
  queue: queueName,
  flag: fc.boolean(),
  amount: fc.nat(3),
});

test("whatever clients do, the model's counts, order and holders equal the broker's", async () => {
  const scenario = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 60 }), async (steps) => {
    const watched = await watchedBroker();
    const { broker, clock, log } = watched;
    const clients: (Client & { held: Message[] })[] = [];
    async function connect(who: number) {
      const client = (clients[who] = { ...(await watched.client("worker")), held: [] });
      for (const [name, args] of Object.entries(QUEUES)) {
        await client.channel.assertQueue(name, { durable: true, arguments: args });
        await client.channel.bindQueue(name, "amq.fanout", "");
      }
    }
    await connect(0);
    await connect(1);
    const history = new History();

    for (const { action, who, queue, flag, amount } of steps) {
      const { channel, connection, held } = clients[who]!;
      const settled = /^(ack|requeue|reject)$/.test(action)
        ? held.splice(amount % (held.length || 1), 1)[0]
        : undefined;
      if (action === "publish")
        channel.publish(flag ? "amq.fanout" : "", queue, Buffer.from("x"), { priority: amount, persistent: who === 0 });
      else if (action === "consume") {
        await channel.prefetch(amount);
        await channel.consume(queue, (message) => message && !flag && held.push(message), { noAck: flag });
      } else if (action === "get") {
        const message = await channel.get(queue, { noAck: amount === 0 });
        if (message && amount > 0) held.push(message);
      } else if (settled && action === "ack") channel.ack(settled);
      else if (settled) channel.nack(settled, false, action === "requeue");
      else if (action === "wait") clock.advance(600);
      else if (action === "purge") await channel.purgeQueue(queue);
      else if (action === "close" || action === "redeclare") {
        await connection.close();
        if (action === "redeclare") broker.vhost("/").deleteQueue(queue);
        await connect(who);
      } else if (action === "restart") {
        broker.stop();
        broker.start();
        await connect(0);
        await connect(1);
      }
      for (const client of clients) await client.settle();
      for (const event of log.splice(0)) history.append(event);
      expectAgreement(history.present, broker);
    }
    // A page that opens late knows the same, from a snapshot.
    expectAgreement(historyOf(broker.snapshot()).present, broker);
  });
  await fc.assert(scenario, { seed: SEED, numRuns: 25, endOnFailure: true });
});

test("history stays bounded, and any kept moment is the world as it was", async () => {
  const watched = await watchedBroker();
  const { channel, settle } = await watched.client("busy");
  await channel.assertQueue("q");
  await channel.prefetch(3);
  for (let n = 0; n < 60; n++) channel.sendToQueue("q", Buffer.from(`${n}`));
  await channel.consume("q", (message) => Number(message!.content) < 40 && channel.ack(message!));
  await expect.poll(async () => (await channel.checkQueue("q")).messageCount).toBe(17);
  await settle();

  const history = new History({ pageEvents: 16, pages: 8, bodyCharacters: 1e6 });
  const worlds = [copyWorld(history.present)];
  for (const event of watched.log) {
    history.append(event);
    worlds.push(copyWorld(history.present));
  }
  expect(history.start).toBeGreaterThan(0);
  expect(history.end - history.start).toBeLessThanOrEqual(16 * 8);
  expect(history.findMessage(1)).toBeUndefined();
  for (let position = history.start; position <= history.end; position++) {
    expect(history.worldAt(position)).toEqual(worlds[position]);
  }
  const lastSecond = Math.floor(watched.clock.now() / 1000);
  expect(history.traffic.window("/", "q", lastSecond + 1, 2)).toMatchObject([
    { ready: 17, unacked: 3, incoming: 60, delivered: 43, acked: 40 },
    { ready: 17, unacked: 3, incoming: 0, delivered: 0, acked: 0 },
  ]);
});

test("a long queue is counted exactly, and what is listed of it is its true beginning", async () => {
  const watched = await watchedBroker();
  const { channel, settle } = await watched.client("send");
  await channel.assertQueue("q");
  for (let n = 0; n < 500; n++) channel.sendToQueue("q", Buffer.from("x"));
  for (let n = 0; n < 5; n++) await channel.get("q", { noAck: true });
  channel.sendToQueue("q", Buffer.from("late"));
  await settle();

  const queue = historyOf(watched.log).present.vhosts.get("/")!.queues.get("q")!;
  expect(queue.ready).toBe(496);
  expect(queue.front.map((copy) => copy.message)).toEqual(
    watched.broker
      .vhost("/")
      .queue("q")
      .peek(195)
      .map(({ id }) => id),
  );
});

test("a producer that runs again takes its old place, and built-in exchanges appear only when used", async () => {
  const watched = await watchedBroker();
  for (let run = 0; run < 3; run++) {
    const { connection, channel } = await watched.client("send.js");
    await channel.assertQueue("hello");
    channel.sendToQueue("hello", Buffer.from("hi"));
    await channel.close();
    await connection.close();
  }
  for (let run = 0; run < 2; run++) await (await watched.client("worker.js")).channel.consume("hello", () => {});

  const nodes = [...graphOf(historyOf(watched.log).present, "/").nodes.values()];
  expect(nodes.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual([
    "consumer worker.js",
    "consumer worker.js (2)",
    "exchange ",
    "producer send.js",
    "queue hello",
  ]);

  watched.broker.cutConnection([...watched.broker.connections.keys()][1]!);
  const history = historyOf(watched.log);
  expect(latestLines(history, history.end, history.present, 1)[0]!.text).toBe("`worker.js (2)` lost its connection.");
});

test("a native consumer that dies stays in the picture and can be found in the log, until its next run", async () => {
  const watched = await watchedBroker();
  for (const name of ["dies", "leaves"]) {
    const { connection, channel } = await watched.client(name);
    await channel.assertQueue("work");
    await channel.consume("work", () => {});
    if (name === "leaves") await connection.close();
    else watched.broker.cutConnection([...watched.broker.connections.keys()][0]!);
  }
  const consumers = () =>
    [...graphOf(historyOf(watched.log).present, "/").nodes.values()].flatMap(({ kind, name }) =>
      kind === "consumer" ? name : [],
    );
  expect(consumers()).toEqual(["dies"]);
  const history = historyOf(watched.log);
  const found = latestLines(history, history.end, history.present, 80, "LOST dies");
  expect(found.map(({ text }) => text)).toEqual(["`dies` lost its connection."]);

  await watched.client("dies");
  expect(consumers()).toEqual([]);
});

test("a journey follows a message through a requeue and its dead letter, with the bindings of its own time", async () => {
  const watched = await watchedBroker();
  const { channel, settle } = await watched.client("app");
  await channel.assertQueue("work", { deadLetterExchange: "amq.fanout" });
  await channel.assertQueue("dead");
  await channel.bindQueue("dead", "amq.fanout", "");
  await channel.bindQueue("work", "amq.topic", "job.*");
  channel.publish("amq.topic", "job.new", Buffer.from("x"));
  await channel.bindQueue("dead", "amq.topic", "too.late");
  for (const requeue of [true, false]) channel.reject((await channel.get("work")) as Message, requeue);
  await settle();
  await channel.purgeQueue("dead");

  const history = historyOf(watched.log);
  const [original, deadLetter] = watched.log.filter((event) => event.type === "message.published");
  const story = journeyOf(history, deadLetter!, history.end).lines.map(({ text }) => text.replaceAll("`", ""));
  expect(story).toEqual([
    "app published #1 to amq.topic with the key job.new.",
    "#1 joined work.",
    "app fetched #1 from work. It is unacked.",
    "app sent #1 back to work (reject).",
    "app fetched #1 again from work. It is unacked.",
    "#1 was rejected from work.",
    "#1 was dead-lettered as #2 to amq.fanout with the key job.new.",
    "#2 joined dead.",
    "dead was purged of 1 message.",
  ]);
  expect(crossingsOf(history, original!).map(({ bindings }) => bindings.map(({ key }) => key))).toEqual([["job.*"]]);
});

test("a native client with no name is called after its library", () => {
  const clients = [
    ["127.0.0.1:50001", "Pika Python Client Library"],
    ["::1:50002", "Pika Python Client Library"],
    ["10.0.0.5:50003", "amqplib"],
    ["10.0.0.5:50004", undefined],
    ["billing", "amqplib"],
  ] as const;
  const common = { type: "connection.opened", at: 0, vhost: "/", user: "guest", heartbeatSeconds: 0 } as const;
  const history = historyOf(clients.map(([label, product], connection) => ({ ...common, connection, label, product })));
  expect(clients.map((_, connection) => programOn(history.present, connection)!.label)).toEqual([
    "pika",
    "pika (2)",
    "amqplib on 10.0.0.5",
    "10.0.0.5",
    "billing",
  ]);
});
