import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { MAX_UNREAD_BYTES, streamTo } from "../../cli/broker/viewer";
import { BURST_EVENTS, Watcher } from "../../cli/broker/watcher";
import { Broker } from "../../sandbox/broker/broker";
import type { FeedUpdate } from "../../sandbox/host/shared/feed-protocol";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";

function setUp() {
  const clock = new VirtualClock();
  const broker = new Broker({ clock, random: new Random(1) });
  const watcher = new Watcher(broker);
  const vhost = broker.vhost("/");
  vhost.declareQueue({ name: "jobs", durable: true });
  const publish = (count: number, bytes = 1) => {
    for (let i = 0; i < count; i++)
      vhost.publish({ exchange: "", routingKey: "jobs", body: new Uint8Array(bytes).fill(65) });
  };

  /** A viewer that reads only while `reading` is set. */
  function view(reading = true) {
    const updates: FeedUpdate[] = [];
    let resume = () => {};
    const stream = new Writable({
      write(chunk, _encoding, done) {
        updates.push(JSON.parse(String(chunk).slice("data: ".length)));
        if (reading) done();
        else resume = done;
      },
    });
    streamTo(stream, watcher);
    const catchUp = () => {
      reading = true;
      resume();
    };
    return { stream, updates, catchUp, events: () => updates.flatMap((update) => update.events ?? []) };
  }
  return { clock, vhost, publish, view };
}

test("a viewer gets the present state and the earlier notes, then each event once", () => {
  const { clock, vhost, publish, view } = setUp();
  vhost.declareQueue({ name: "fragile" });
  const early = view();
  publish(2);
  const late = view();
  publish(1);
  clock.advance(100);

  expect(late.events()[0]!.type).toBe("broker.reset");
  expect(late.updates[0]!.notes).toContainEqual(expect.objectContaining({ id: "transient-queue" }));
  const published = ({ events }: typeof late) => events().filter((event) => event.type === "message.published").length;
  expect([published(early), published(late)]).toEqual([3, 3]);
  expect(late.updates[1]!.events!.map((event) => event.type)).toEqual(["message.published", "message.enqueued"]);
});

test("a flood is shown as depths, and detail returns when it ends", async () => {
  const { clock, vhost, publish, view } = setUp();
  vhost.declareQueue({ name: "fragile" });
  const viewer = view();
  publish(20_000);
  await Promise.resolve();
  vhost.declareQueue({ name: "during", durable: true });
  clock.advance(500);
  expect(viewer.events().length).toBeLessThan(BURST_EVENTS + 100);
  expect(viewer.events()).toContainEqual(expect.objectContaining({ type: "queue.declared", queue: "during" }));
  const enqueued = viewer.events().filter((event) => event.type === "message.enqueued").length;
  expect(viewer.events().findLast((event) => event.type === "queue.depth")).toMatchObject({
    queue: "jobs",
    ready: 20_000,
    skipped: { enqueued: 20_000 - enqueued, delivered: 0, acked: 0 },
  });

  clock.advance(2000);
  publish(1);
  clock.advance(100);
  expect(viewer.events().at(-1)).toMatchObject({ type: "message.enqueued", ready: 20_001 });
  expect(view().updates[0]!.notes!.filter((note) => note.id === "transient-queue")).toHaveLength(1);
});

test("a viewer that never reads holds bounded memory, and starts afresh if it does", async () => {
  const { clock, publish, view } = setUp();
  const stuck = view(false);
  for (let second = 0; second < 60; second++) {
    publish(40, 16_000);
    clock.advance(1000);
  }
  expect(stuck.stream.writableLength).toBeGreaterThan(MAX_UNREAD_BYTES);
  expect(stuck.stream.writableLength).toBeLessThan(MAX_UNREAD_BYTES + 1_000_000);

  stuck.catchUp();
  await expect.poll(() => stuck.updates.at(-1)!.events![0]!.type).toBe("broker.reset");
  expect(stuck.updates.at(-1)!.events).toContainEqual(expect.objectContaining({ queue: "jobs", ready: 2400 }));
});
