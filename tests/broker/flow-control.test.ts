import { expect, test } from "vitest";
import { rig } from "./rig";
import { methodFrame, publishFrames } from "./wire-client";

const PREFETCH = 100;
const BURST = Buffer.concat(Array.from({ length: 200 }, () => publishFrames(1, { exchange: "amq.fanout" })));
const ACK_ALL = methodFrame(1, "basic.ack", { deliveryTag: 0, multiple: true });

function pair({ type = "classic", sharesConnection = false } = {}) {
  const { connect, broker, vhost, clock } = rig({ limits: { fastConsumersPerSecond: 1000 } });
  const publisher = connect();
  const consumer = sharesConnection ? publisher : connect();
  consumer.call("queue.declare", { queue: "q", durable: true, arguments: { "x-queue-type": type } });
  consumer.call("queue.bind", { queue: "q", exchange: "amq.fanout" });
  consumer.call("basic.qos", { prefetchCount: PREFETCH });
  consumer.call("basic.consume", { queue: "q" });
  const queue = vhost.queue("q");

  /** In each step the publisher sends 200 if it is being read, and the consumer takes 100. Gives how many were sent. */
  function race(steps: number, stepMs = 25): number {
    const before = queue.stats.publish;
    for (let step = 0; step < steps; step++) {
      if (publisher.reading) publisher.write(BURST);
      consumer.write(ACK_ALL);
      clock.advance(stepMs);
    }
    return queue.stats.publish - before;
  }
  return { connect, vhost, broker, clock, queue, publisher, consumer, race };
}

test.each(["classic", "quorum"])("a publisher does not outrun the fast consumer of a %s queue", (type) => {
  const { queue, race } = pair({ type });
  race(16);
  // The backlog from before the consumer's rate was known shrinks, and yet the publisher does not stand still.
  const backlog = queue.ready;
  expect(race(12)).toBeGreaterThanOrEqual(600);
  expect(queue.ready).toBeLessThan(backlog);
  race(32);
  expect(queue.ready).toBeLessThan(800);
  expect(queue.stats.ack).toBe(60 * PREFETCH);
});

test("a publisher to two queues keeps to the slower of their fast consumers", () => {
  const { connect, vhost, queue, race } = pair();
  const other = connect();
  other.call("queue.declare", { queue: "slower" });
  other.call("queue.bind", { queue: "slower", exchange: "amq.fanout" });
  other.call("basic.qos", { prefetchCount: PREFETCH * 0.5 });
  other.call("basic.consume", { queue: "slower" });
  for (let step = 0; step < 100; step++) {
    race(1);
    other.write(ACK_ALL);
  }
  expect(Math.max(queue.ready, vhost.queue("slower").ready)).toBeLessThan(800);
});

test("a slow consumer lets a backlog grow", () => {
  expect(pair().race(20, 200)).toBe(20 * 200);
});

test("a connection that also consumes is always read, for its acknowledgements", () => {
  expect(pair({ sharesConnection: true }).race(30)).toBe(30 * 200);
});

test("a publisher is in flow while it is held, and goes on freely once the consumer has left", () => {
  const { broker, clock, publisher, consumer, race } = pair();
  const giveUpMs = clock.now() + 1000;
  while (publisher.reading && clock.now() < giveUpMs) race(1);
  expect([...broker.connections.values()].map(({ state }) => state)).toEqual(["flow", "running"]);
  consumer.call("channel.close");
  clock.advance(500);
  for (let burst = 0; burst < 10; burst++) {
    expect(publisher.reading).toBe(true);
    publisher.write(BURST);
    clock.advance(5);
  }
});
