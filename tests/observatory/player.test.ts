import { expect, test } from "vitest";
import { findQueue } from "../../sandbox/world/world";
import { Player } from "../../app/observatory/player";
import type { LogEvent } from "../../sandbox/events/log-event";
import { watchedBroker } from "./watched-broker";

/** A player whose frames come when the test says. */
function screen(recording?: LogEvent[]) {
  let waiting: ((nowMs: number) => void) | undefined;
  let nowMs = 0;
  const player = new Player((callback) => (waiting = callback), recording);
  player.onFrame(() => {});
  return {
    player,
    /** Returns how long it took until the player asked for no more frames. */
    runUntilIdle: (onFrame = () => {}) => {
      const startMs = nowMs;
      for (let callback = waiting; callback; callback = waiting) {
        waiting = undefined;
        callback((nowMs += 16));
        onFrame();
        expect(nowMs - startMs).toBeLessThan(120_000);
      }
      return nowMs - startMs;
    },
  };
}

const counts = (player: Player, queue: string) => {
  const found = findQueue(player.frame.world, { vhost: "/", queue });
  return found && [found.ready, found.unacked];
};

const legs = (player: Player) =>
  player.stage.flights.map((flight) => ({
    ...flight,
    text: `${flight.nodes.map((node) => node.name).join(" > ")}${flight.word ? `: ${flight.word}` : ""}`,
  }));

test("events of one instant are staged in causal order, and a departed client stays until its message lands", async () => {
  const watched = await watchedBroker();
  const { player, runUntilIdle } = screen();
  player.receive(watched.log.splice(0));
  const { channel, connection } = await watched.client("app");
  await channel.assertExchange("logs", "fanout");
  for (const name of ["a", "b"])
    await channel.bindQueue(
      (await channel.assertQueue(name, { exclusive: name === "a", durable: name === "b" })).queue,
      "logs",
      "",
    );
  const acked = new Promise((resolve) => void channel.consume("a", (message) => resolve(channel.ack(message!))));
  channel.publish("logs", "", Buffer.from("hi"));
  await acked;
  await channel.close();
  await connection.close();
  player.receive(watched.log.splice(0));

  const [publish, toA, toB, deliver, ack] = legs(player);
  expect(legs(player).map(({ text }) => text)).toEqual([
    "app > logs",
    "logs > a",
    "logs > b",
    "a > app",
    "app > a: ack",
  ]);
  expect([toA!.startMs, toB!.startMs, deliver!.startMs, ack!.startMs]).toEqual([
    publish!.endMs,
    publish!.endMs,
    toA!.endMs,
    deliver!.endMs,
  ]);

  const sightings: boolean[] = [];
  const tookMs = runUntilIdle(() => sightings.push(player.frame.graph.nodes.has("queue a")));
  expect(tookMs).toBeLessThan(3_000);
  expect([sightings.at(0), sightings.at(-2), sightings.at(-1)]).toEqual([true, true, false]);
  expect(counts(player, "b")).toEqual([1, 0]);
});

test("each way of ending has its word", async () => {
  const watched = await watchedBroker();
  const { player } = screen();
  player.receive(watched.log.splice(0));
  const { channel, settle } = await watched.client("app");
  await channel.assertQueue("brief", { messageTtl: 100, deadLetterExchange: "amq.direct" });
  channel.publish("amq.topic", "nobody", Buffer.from("x"));
  channel.publish("amq.topic", "nobody", Buffer.from("x"), { mandatory: true });
  channel.sendToQueue("brief", Buffer.from("x"));
  await channel.get("brief");
  channel.nackAll(true);
  await settle();
  watched.clock.advance(200);
  player.receive(watched.log.splice(0));

  expect(
    legs(player)
      .filter(({ word }) => word)
      .map(({ text }) => text),
  ).toEqual([
    "amq.topic: dropped: no route",
    "amq.topic > app: returned",
    "app > brief: requeued",
    "brief: expired",
    "brief > amq.direct: dead letter",
    "amq.direct: dropped: no route",
  ]);
});

test("a client that is cut off keeps its place and its edge until its last word has gone", async () => {
  const watched = await watchedBroker();
  const { player, runUntilIdle } = screen();
  const { channel } = await watched.client("worker");
  await channel.assertQueue("q");
  await channel.consume("q", () => {});
  // With a process it is a lesson's program. A native one would stay in the picture.
  player.receive(
    watched.log.splice(0).map((event) => (event.type === "connection.opened" ? { ...event, pid: 101 } : event)),
  );
  watched.broker.cutConnection([...watched.broker.connections.keys()][0]!);
  player.receive(watched.log.splice(0));

  expect(legs(player).map(({ text }) => text)).toEqual(["worker: connection lost"]);
  const sizes = new Set<string>();
  runUntilIdle(() => sizes.add(`${player.frame.graph.nodes.size} nodes, ${player.frame.graph.edges.size} edges`));
  expect([...sizes]).toEqual(["2 nodes, 1 edges", "1 nodes, 0 edges"]);
});

test("a burst becomes rates, with exact counts, and then the player rests", async () => {
  const watched = await watchedBroker();
  const { player, runUntilIdle } = screen();
  player.receive(watched.log.splice(0));
  const { channel, settle } = await watched.client("app");
  await channel.assertQueue("q");
  for (let n = 0; n < 3_000; n++) channel.sendToQueue("q", Buffer.from("x"));
  await settle();
  while (watched.log.length > 0) player.receive(watched.log.splice(0, 100));

  expect(player.stage.flights).toEqual([]);
  expect(player.stage.flows().map((flow) => flow.perSecond)).toEqual([3_000, 3_000]);
  runUntilIdle();
  expect(player.frame.flows).toEqual([]);
  expect(counts(player, "q")).toEqual([3_000, 0]);
  expect(runUntilIdle()).toBe(0);

  // Later events that move nothing must not bring the old rates back.
  watched.clock.advance(2_000);
  await channel.assertQueue("other");
  player.stage.beginBurst();
  player.receive(watched.log.splice(0));
  expect(player.stage.flows()).toEqual([]);
});

async function slowWork() {
  const watched = await watchedBroker();
  const { channel, settle } = await watched.client("app");
  await channel.assertQueue("q");
  channel.sendToQueue("q", Buffer.from("x"));
  await channel.get("q");
  watched.clock.advance(600_000);
  channel.ackAll();
  await settle();
  return [...watched.log];
}

test("a pause holds the picture while the log goes on; steps go both ways; play catches up", async () => {
  const log = await slowWork();
  const { player, runUntilIdle } = screen();
  const split = log.findIndex((event) => event.type === "message.published");
  player.receive(log.slice(0, split));
  player.pause();
  player.receive(log.slice(split));
  runUntilIdle();

  const seen = [counts(player, "q")];
  for (const move of ["stepForward", "stepForward", "stepForward", "stepBack", "stepBack"] as const) {
    player[move]();
    runUntilIdle();
    seen.push(counts(player, "q"));
  }
  expect(seen).toEqual([
    [0, 0],
    [1, 0],
    [0, 1],
    [0, 0],
    [0, 1],
    [1, 0],
  ]);
  player.play();
  runUntilIdle();
  expect([player.frame.mode, counts(player, "q")]).toEqual(["live", [0, 0]]);
});

test("a replay shows each state in turn, and ten idle minutes pass in a moment", async () => {
  const log = await slowWork();
  const { player, runUntilIdle } = screen(log);
  const seen = new Set<string>();
  const tookMs = runUntilIdle(() => seen.add(String(counts(player, "q"))));
  expect([...seen]).toEqual(["undefined", "0,0", "1,0", "0,1"]);
  expect(tookMs).toBeLessThan(6_000);
  expect([player.frame.mode, player.frame.position]).toEqual(["paused", log.length]);
});
