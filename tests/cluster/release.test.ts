// The expectations for 4.3 come from its source, not from a recording.

import { expect, test } from "vitest";
import { configuredRelease, numberedNodes } from "../../sandbox/broker";
import type { JsonTable } from "../../sandbox/events/values";
import { LocalClient, rig } from "../broker/rig";
import { handshake, methodFrame, type Received } from "../broker/wire-client";

function withQueue(args: JsonTable = {}, nodes?: string[]) {
  const world = rig({ release: "4.3", nodes });
  const client = world.connect();
  client.call("queue.declare", { queue: "q", durable: true, arguments: { "x-queue-type": "quorum", ...args } });
  return { ...world, client, get: () => client.call("basic.get", { queue: "q" })[0]! };
}

const counts = ({ properties }: Received) =>
  ["x-acquired-count", "x-delivery-count"].map((name) => Number(properties?.headers?.get(name)?.value ?? 0));

test("a transient shared queue is refused unless the configuration permits it", () => {
  const { broker, connect } = rig({ release: "4.3" });
  expect(connect().call("queue.declare", { queue: "mine", exclusive: true })[0]!.name).toBe("queue.declare-ok");
  expect(connect().call("queue.declare", { queue: "q" })).toMatchObject([
    {
      name: "connection.close",
      replyCode: 541,
      replyText: /^INTERNAL_ERROR - Feature `transient_nonexcl_queues` is deprecated/,
    },
  ]);
  broker.nodes[0]!.release = configuredRelease(broker.release, () => "true");
  broker.review();
  expect(connect().call("queue.declare", { queue: "q" })[0]!.name).toBe("queue.declare-ok");
});

test("a global prefetch counts for each consumer", () => {
  const { client } = withQueue();
  for (let count = 0; count < 5; count++) client.publish("q");
  client.call("basic.qos", { prefetchCount: 2, global: true });
  expect([1, 2].map(() => client.call("basic.consume", { queue: "q" }).length - 1)).toEqual([2, 2]);
});

test("priorities are strict, up to 31, and a message without one has 4", () => {
  const { client, get } = withQueue();
  for (const priority of [3, undefined, 31, 200, 5, 9, 9]) client.publish("q", String(priority), { priority });
  expect(Array.from({ length: 7 }, () => get().body).join()).toBe("31,200,9,9,5,undefined,3");
});

test("a reject counts towards the delivery limit, and a nack does not", () => {
  const { client, get } = withQueue({ "x-delivery-limit": 1 });
  client.publish("q");
  const seen = (["basic.nack", "basic.nack", "basic.reject", "basic.reject"] as const).map((method) => {
    const message = get();
    client.call(method, { deliveryTag: message.deliveryTag, requeue: true });
    return counts(message);
  });
  expect(seen).toEqual([
    [0, 0],
    [1, 0],
    [2, 0],
    [3, 1],
  ]);
  expect(get().name).toBe("basic.get-empty");
});

test("a failed message waits longer each time, up to the maximum", () => {
  const retry = { "x-delayed-retry-type": "failed", "x-delayed-retry-min": 1000, "x-delayed-retry-max": 2500 };
  const { client, clock, get } = withQueue(retry);
  client.publish("q");
  client.call("basic.nack", { deliveryTag: get().deliveryTag, requeue: true });
  for (const waitMs of [1000, 2000, 2500]) {
    client.call("basic.reject", { deliveryTag: get().deliveryTag, requeue: true });
    clock.advance(waitMs - 1);
    expect(get().name).toBe("basic.get-empty");
    clock.advance(1);
  }
  expect(counts(get())).toEqual([4, 3]);
});

test("the keys of delayed retry are unknown to 4.2", () => {
  const policy = { name: "p", pattern: ".", definition: { "delayed-retry-type": "all" } };
  expect(() => rig().vhost.setPolicy(policy)).toThrow("not recognised policy settings");
  expect(() => rig({ release: "4.3" }).vhost.setPolicy(policy)).toThrow("delayed-retry-min is required");
});

test("a quorum queue cancels a slow consumer and leaves its channel open", () => {
  const { client, clock, connect } = withQueue({ "x-consumer-timeout": 60_000 });
  client.publish("q");
  client.call("basic.consume", { queue: "q", consumerTag: "slow", arguments: { "x-consumer-timeout": 5000 } });
  clock.advance(5000);
  expect(client.inbox.take()).toMatchObject([{ name: "basic.cancel", consumerTag: "slow" }]);
  expect(counts(connect().call("basic.get", { queue: "q" })[0]!)).toEqual([1, 0]);
  expect(client.call("basic.ack", { deliveryTag: 1 })).toEqual([]);
});

test("a classic queue never times a consumer out", () => {
  const { client, clock } = withQueue({ "x-queue-type": "classic" });
  client.publish("q");
  client.call("basic.consume", { queue: "q" });
  clock.advance(7_200_000);
  expect(client.inbox.take()).toEqual([]);
});

test("what a killed node's consumer held comes back only after a minute", () => {
  const { broker, client, clock, get } = withQueue({}, numberedNodes(3));
  client.publish("q");
  const remote = new LocalClient(broker.nodes[1]!);
  remote.write(...handshake(), methodFrame(1, "channel.open"), methodFrame(1, "basic.consume", { queue: "q" }));
  broker.nodes[1]!.kill();
  clock.advance(59_000);
  client.inbox.take();
  expect(get().name).toBe("basic.get-empty");
  clock.advance(1000);
  expect(counts(get())).toEqual([1, 1]);
});
