import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTable } from "../../app/observatory/forms/parse-table";
import { History } from "../../app/observatory/model/history";
import { graphOf, type Graph } from "../../app/observatory/scene/graph";
import { layOut } from "../../app/observatory/scene/layout";
import { routeEdges } from "../../app/observatory/scene/routes";
import { Broker } from "../../sandbox/broker/broker";
import { tableFromJson } from "../../sandbox/broker/json-table";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { SEED } from "../support/seeds";

const link = fc.record({
  from: fc.nat(5),
  to: fc.nat(30),
  toExchange: fc.boolean(),
  key: fc.string({ maxLength: 40 }),
});

const LESSON_PANE = { width: 942, height: 226 };

function graphAfter(declare: (vhost: ReturnType<Broker["vhost"]>) => void): Graph {
  const broker = new Broker({ clock: new VirtualClock(), random: new Random(1) });
  declare(broker.vhost("/"));
  const history = new History();
  for (const event of broker.snapshot()) history.append(event);
  return graphOf(history.present, "/");
}

test("five queues fit a lesson's pane on a laptop at nearly full size", () => {
  const graph = graphAfter((vhost) => {
    vhost.declareExchange({ name: "events", type: "topic" });
    for (const name of ["a", "b", "c", "d", "e"]) {
      vhost.declareQueue({ name });
      vhost.bind({ exchange: "events", to: { kind: "queue", name }, key: "#.asset.change" });
    }
  });
  expect(layOut(graph, LESSON_PANE).scales.whole).toBeGreaterThan(0.95);
});

test("a dozen queues are cards in a window, and lines in a lesson's pane", () => {
  const graph = graphAfter((vhost) => {
    for (let n = 0; n < 12; n++) vhost.declareQueue({ name: `q${n}` });
  });
  expect(layOut(graph, { width: 1366, height: 614 }).form).toBe("slim");
  expect(layOut(graph, LESSON_PANE).form).toBe("dense");
});

test("an exchange with only dead letters to take stands level with the queues", () => {
  const graph = graphAfter((vhost) => {
    for (const name of ["a", "b", "c"])
      vhost.declareQueue({ name, arguments: tableFromJson({ "x-dead-letter-exchange": "" }) });
  });
  const { boxes } = layOut(graph, { width: 375, height: 325 });
  expect(boxes.get("exchange ")!.y).toBeCloseTo(boxes.get("queue b")!.y);
});

test("dead-letter lines to one exchange share a trunk, clear of every exchange's name", () => {
  const graph = graphAfter((vhost) => {
    vhost.declareExchange({ name: "dead", type: "fanout" });
    for (const [name, exchange] of Object.entries({ a: "", b: "dead", c: "", d: "" }))
      vhost.declareQueue({ name, arguments: tableFromJson({ "x-dead-letter-exchange": exchange }) });
  });
  const layout = layOut(graph, { width: 340, height: 400 });
  const trunks = Array.from(routeEdges(graph, layout).values(), ({ middle }) => middle.x);
  const { x, width } = layout.boxes.get("exchange ")!;
  expect(new Set(trunks).size).toBe(2);
  expect(Math.min(...trunks)).toBeGreaterThan(x + width / 2);
});

test("an edge goes round an exchange that stands in its way", () => {
  const graph = graphAfter((vhost) => {
    for (const name of ["front", "back"]) vhost.declareExchange({ name, type: "fanout" });
    vhost.declareQueue({ name: "q" });
    vhost.bind({ exchange: "front", to: { kind: "exchange", name: "back" }, key: "" });
    for (const exchange of ["front", "back"]) vhost.bind({ exchange, to: { kind: "queue", name: "q" }, key: "" });
  });
  const layout = layOut(graph, LESSON_PANE);
  const back = layout.boxes.get("exchange back")!;
  const { path } = routeEdges(graph, layout).get("exchange front\nqueue q")!;
  const [fromX, y, toX] = /(\S+) (\S+) L (\S+) \2/.exec(path)!.slice(1).map(Number);
  expect(fromX).toBeLessThan(back.x - back.reach);
  expect(toX).toBeGreaterThan(back.x + back.reach);
  expect(y).toBeLessThan(back.y - back.above);
});

test("in any topology, cycles included, no two nodes overlap and every edge has a route inside the picture", () => {
  const property = fc.property(fc.integer({ min: 1, max: 30 }), fc.array(link, { maxLength: 40 }), (queues, links) => {
    const graph = graphAfter((vhost) => {
      for (let n = 0; n <= 5; n++) vhost.declareExchange({ name: `x${n}`, type: "topic" });
      for (let n = 0; n < queues; n++) {
        vhost.declareQueue({
          name: `q${n}`,
          arguments: tableFromJson(n % 4 === 0 ? { "x-dead-letter-exchange": "x1" } : {}),
        });
      }
      for (const { from, to, toExchange, key } of links) {
        const destination = toExchange
          ? ({ kind: "exchange", name: `x${to % 6}` } as const)
          : ({ kind: "queue", name: `q${to % queues}` } as const);
        vhost.bind({ exchange: `x${from}`, to: destination, key });
      }
    });
    const layout = layOut(graph, { width: queues % 2 === 0 ? 480 : 1400, height: 230 });

    const boxes = [...layout.boxes.values()];
    expect(boxes).toHaveLength(6 + queues);
    expect(
      boxes.filter(
        (box) => box.y < box.above || box.y + box.below > layout.height || box.x + box.width / 2 > layout.width,
      ),
    ).toEqual([]);
    const overlaps = boxes.flatMap((a) =>
      boxes.filter(
        (b) => a !== b && Math.abs(a.x - b.x) < (a.width + b.width) / 2 && a.y <= b.y && a.y + a.below > b.y - b.above,
      ),
    );
    expect(overlaps).toEqual([]);
    const routes = routeEdges(graph, layout);
    expect(routes.size).toBe(graph.edges.size);
    expect([...routes.values()].filter(({ path }) => /NaN|Infinity/.test(path))).toEqual([]);
  });
  fc.assert(property, { seed: SEED, numRuns: 60 });
});

test("headers and arguments are read however they are typed", () => {
  const expected = { "x-match": "any", size: 5, zip: "007", url: "a=b:c" };
  for (const text of [
    'x-match = any\nsize = 5\nzip = "007"\nurl = a=b:c',
    "\uFEFFx-match: any\r\n\r\n size:5 \r\n'zip': '007'\r\nurl: a=b:c\r\n",
    ` ${JSON.stringify(expected, null, 2)}`,
  ]) {
    expect(parseTable("Headers", text)).toEqual(expected);
  }
  const typed = { id: "12345678901234567890", v: "1.10", e: "1e3", n: -2.5, day: "2027-01-02", list: [1, "2.0"] };
  expect(
    parseTable("Headers", "id = 12345678901234567890\nv = 1.10\ne = 1e3\nn = -2.5\nday = 2027-01-02\nlist = [1, 2.0]"),
  ).toEqual(typed);
  expect(parseTable("Headers", '{ "id": 12345678901234567890, "a1": "1.10" }')).toEqual({ id: typed.id, a1: "1.10" });
  expect(() => parseTable("Headers", "a = 1\nb")).toThrow("Headers, line 2: write it as name = value.");
  expect(() => parseTable("Headers", "{a: 1}")).toThrow("is not valid JSON");
});
