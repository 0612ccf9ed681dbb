import { expect, test } from "vitest";
import { Random } from "../../sandbox/time/random";
import { seeds } from "../support/seeds";
import { Ledger } from "./ledger";
import { DeliveryScript, encode, Player, type Script, TopologyScript } from "./operations";
import { LocalClient, rig } from "./rig";
import { handshake, methodFrame } from "./wire-client";

/** Plays a script on a new broker, and returns the broker and all the bytes that it was sent. */
function play(script: Script, length: number, afterEach?: (world: ReturnType<typeof rig>) => void) {
  const world = rig();
  const client = new LocalClient(world.broker);
  const sent = handshake();
  client.write(...sent);
  const player = new Player(script, (operation) => {
    sent.push(encode(operation));
    return client.write(encode(operation));
  });
  for (const operation of script.operations()) {
    if (!player.play(operation) || sent.length > length) break;
    afterEach?.(world);
  }
  return { ...world, bytes: Buffer.concat(sent) };
}

test.each([TopologyScript, DeliveryScript])(
  "each message is ready, unacked or gone for a logged reason: %o",
  (Kind) => {
    for (const seed of seeds(40)) {
      const random = new Random(seed);
      const ledger = new Ledger();
      for (const event of rig().broker.snapshot()) ledger.apply(event);
      const audit = ({ broker, events }: ReturnType<typeof rig>) => {
        for (const event of events.splice(0)) ledger.apply(event);
        ledger.expectToMatch(broker);
      };
      const world = play(new Kind(seed, ""), 150, (now) => {
        if (random.fraction() < 0.02) now.clock.advance(400_000);
        audit(now);
      });
      world.broker.stop();
      audit(world);
      world.broker.start();
      world.clock.advance(1_000_000);
      audit(world);
      world.broker.reset();
      expect(world.broker.memory.usedBytes).toBe(0);
    }
  },
);

test("the same bytes give the same events, however they are split", () => {
  for (const seed of seeds(10)) {
    const { bytes, events } = play(new DeliveryScript(seed, ""), 100);
    const random = new Random(seed);
    const again = rig();
    const client = new LocalClient(again.broker);
    for (let at = 0; at < bytes.length;) client.write(bytes.subarray(at, (at += random.pick([1, 1, 7, 50, 3000]))));
    expect(again.events).toEqual(events);
  }
});

test("events are plain JSON", () => {
  const { events, broker } = play(new TopologyScript(1, ""), 300);
  for (const list of [events, broker.snapshot()]) expect(JSON.parse(JSON.stringify(list))).toEqual(list);
});

test("damaged bytes close at most their own connection, with a protocol error", () => {
  const codes = new Set<number>();
  for (const seed of seeds(12)) {
    const { bytes } = play(seed % 2 ? new DeliveryScript(seed, "") : new TopologyScript(seed, ""), 40);
    const random = new Random(seed);
    const { broker, connect, events, clock } = rig();
    const bystander = connect();
    bystander.call("queue.declare", { queue: "bystander" });
    bystander.call("basic.consume", { queue: "bystander", noAck: true });

    for (let round = 0; round < 100; round++) {
      const damaged = Buffer.from(bytes);
      for (let hits = random.integer(1, 4); hits > 0; hits--)
        damaged[random.integer(0, bytes.length - 1)] = random.pick([0, 1, 255, random.integer(0, 255)]);
      const client = new LocalClient(broker);
      const closed = client.write(damaged).find(({ name }) => name === "connection.close");
      if (closed) {
        codes.add(closed.replyCode);
        // With a reason, it would be an exception of ours.
        expect(closed.replyText).not.toMatch(/^INTERNAL_ERROR - /);
        client.write(methodFrame(0, "connection.close-ok"));
        clock.advance(30_000);
        expect(client.state).not.toBe("open");
      }
      client.socket.closed();
      expect(bystander.publish("bystander", `${round}`)).toMatchObject([{ name: "basic.deliver", body: `${round}` }]);
      events.length = 0;
    }
    expect(broker.connections.size).toBe(1);
    broker.reset();
    expect(broker.memory.usedBytes).toBe(0);
  }
  expect([...codes]).toEqual(expect.arrayContaining([501, 503, 504, 505]));
});
