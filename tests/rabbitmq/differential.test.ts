// The simulator and real RabbitMQ get the same bytes, and must give the same answers.
// WARREN_SEEDS=100 plays more random sequences than the usual number.

import { afterAll, beforeAll, expect, test } from "vitest";
import { BAD_FRAMES, BAD_LOGINS } from "../broker/bad-bytes";
import { DeliveryScript, encode, type Operation, TopologyScript } from "../broker/operations";
import { LocalClient, rig } from "../broker/rig";
import { handshake, methodFrame } from "../broker/wire-client";
import { replay, SCENARIO_FILES } from "../conformance/recordings";
import { type RealRabbit, startRabbitMq } from "../support/rabbitmq";
import { simulationSeeds } from "../support/seeds";
import { compare, transcript } from "./compare";
import { TcpClient } from "./tcp-client";

const SEEDS = simulationSeeds(40);

let rabbit: RealRabbit;
beforeAll(async () => {
  rabbit = await startRabbitMq();
}, 300_000);
afterAll(() => rabbit.stop());

test.concurrent.each(SEEDS)("random declaring, binding and routing, seed %i", async (seed) => {
  expect(await compare(new TopologyScript(seed, `t${seed}-`), 150, rabbit.port)).toBeGreaterThan(6);
});

test.concurrent.each(SEEDS)("random consuming, settling and dead-lettering, seed %i", async (seed) => {
  expect(await compare(new DeliveryScript(seed, `d${seed}-`), 150, rabbit.port)).toBeGreaterThan(6);
});

test.concurrent.each(Object.entries(BAD_FRAMES))("%s", async (_, frames) => {
  const client = new TcpClient(rabbit.port);
  await client.logIn();
  await client.exchange(methodFrame(1, "channel.open"), 1);
  expect(
    rig()
      .connect()
      .write(...frames),
  ).toEqual(await client.exchange(Buffer.concat(frames), 1));
  client.socket.destroy();
});

test.concurrent.each(Object.entries(BAD_LOGINS))("a handshake with %s", async (_, login) => {
  const client = new TcpClient(rabbit.port);
  const refusal = new LocalClient(rig().broker)
    .write(...handshake(login))
    .find(({ name }) => name === "connection.close");
  expect(refusal).toEqual(await client.logIn(login));
  client.socket.destroy();
});

test.each(SCENARIO_FILES)("the recordings are still what RabbitMQ does: %s", async (file) => {
  const { report, perfect } = await replay(file, rabbit.url);
  expect(report).toBe(perfect);
});

test("permissions, policies and a restart", async () => {
  const { broker } = rig();
  const name = "a/b";
  const vhost = broker.addVhost(name);
  const definition = {
    "max-length": 2,
    "dead-letter-exchange": "",
    "dead-letter-routing-key": "ana.dead",
    "alternate-exchange": "amq.fanout",
  };
  broker.users.put("ana", { password: "secret" });
  broker.users.setPermissions("ana", name, {
    configure: "^ana",
    write: "^ana|^amq.(default|topic)",
    read: "^ana|^amq",
  });
  broker.users.setTopicPermissions("ana", name, "amq.topic", { write: "^{username}\\.", read: "^news" });
  vhost.setPolicy({ name: "p", pattern: "limited", definition });
  for (const command of [
    ["add_vhost", name],
    ["add_user", "ana", "secret"],
    ["set_permissions", "-p", name, "ana", "^ana", "^ana|^amq.(default|topic)", "^ana|^amq"],
    ["set_topic_permissions", "-p", name, "ana", "amq.topic", "^{username}\\.", "^news"],
    ["set_policy", "-p", name, "p", "limited", JSON.stringify(definition)],
  ]) {
    expect(await rabbit.rabbitmqctl(...command)).toMatchObject({ exitCode: 0 });
  }

  /** Each on a channel of its own, in confirm mode so that a publish too is answered. */
  async function playOnBoth(operations: Omit<Operation, "channel">[]) {
    const login = { user: "ana", password: "secret", vhost: name };
    const [ours, theirs] = [new LocalClient(broker), new TcpClient(rabbit.port)];
    ours.write(...handshake(login));
    await theirs.logIn(login);
    for (const [index, operation] of operations.entries()) {
      const channel = index + 1;
      const bytes = Buffer.concat([
        methodFrame(channel, "channel.open"),
        methodFrame(channel, "confirm.select"),
        encode({ channel, ...operation }),
      ]);
      const replies = ours.write(bytes);
      expect(transcript(replies)).toEqual(transcript(await theirs.exchange(bytes, replies.length)));
    }
  }
  const declare = (queue: string, fields = {}) =>
    ({ name: "queue.declare", fields: { queue, durable: true, ...fields } }) as const;
  const publish = (exchange: string, routingKey: string, deliveryMode = 2) =>
    ({
      name: "basic.publish",
      fields: { exchange, routingKey, mandatory: true },
      body: `mode ${deliveryMode}`,
      properties: { deliveryMode },
    }) as const;
  const bind = (queue: string, exchange: string, routingKey = "") =>
    ({ name: "queue.bind", fields: { queue, exchange, routingKey } }) as const;
  const get = (queue: string) => ({ name: "basic.get", fields: { queue } }) as const;
  const kept = ["ana.limited", "ana.quorum", "ana.dead", "ana.transient"];

  await playOnBoth([
    ...["ana.dead", "ana.limited", "bob"].map((queue) => declare(queue)),
    declare("ana.quorum", { arguments: { "x-queue-type": "quorum" } }),
    declare("ana.transient", { durable: false }),
    declare("ana.leak", { arguments: { "x-dead-letter-exchange": "bob" } }),
    declare("bob", { passive: true }),
    { name: "exchange.declare", fields: { exchange: "ana.limited", type: "direct" } },
    {
      name: "exchange.declare",
      fields: { exchange: "ana.x", type: "direct", arguments: { "alternate-exchange": "bob" } },
    },
    { name: "exchange.delete", fields: { exchange: "bob" } },
    ...(["queue.delete", "queue.purge", "basic.consume", "basic.get"] as const).map((method) => ({
      name: method,
      fields: { queue: "bob" },
    })),
    bind("bob", "amq.fanout"),
    bind("ana.dead", "bob"),
    bind("ana.dead", "amq.topic", "secrets"),
    bind("ana.quorum", "amq.fanout"),
    publish("amq.direct", ""),
    publish("amq.topic", "bob.hello"),
    publish("amq.topic", "ana.hello"),
    ...[2, 1].map((mode) => publish("ana.limited", "", mode)),
    ...[2, 2, 1].map((mode) => publish("", "ana.limited", mode)),
    ...kept.map(get),
  ]);
  broker.stop();
  broker.start();
  for (const command of ["stop_app", "start_app"])
    expect(await rabbit.rabbitmqctl(command)).toMatchObject({ exitCode: 0 });
  await playOnBoth([...kept.map(get), ...kept.map(get), publish("ana.limited", "")]);
}, 300_000);
