import { visit } from "unist-util-visit";
import { describe, expect, test } from "vitest";
import { History } from "../../app/observatory/model/history";
import { withPublications } from "../../app/observatory/scene/figure";
import { graphOf, type Graph } from "../../app/observatory/scene/graph";
import { layOut, layOutFigure, type Layout } from "../../app/observatory/scene/layout";
import { routeEdges } from "../../app/observatory/scene/routes";
import { heightOfLabels, labelsOf, labelWidthOf } from "../../app/observatory/scene/shapes";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { handleManagementRequest } from "../../sandbox/admin/management";
import { Broker } from "../../sandbox/broker";
import type { TopologySetup } from "../../sandbox/lesson/components";
import { declarationsOf, publicationOf } from "../../sandbox/lesson/figure-requests";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { lessonTexts } from "../support/lesson-texts";
import { cross, pointsOn } from "./geometry";

/** A figure's room in a lesson at 1366×768, and on a phone that is 360 wide. */
const LAPTOP = { width: 373, height: 250 };
const PHONE = { width: 310, height: 250 };

const FIGURES = lessonTexts(BUNDLED_COURSE_DIR, "<Topology").flatMap(({ slug, tree }) => {
  const setups: TopologySetup[] = [];
  visit(tree, "tag", ({ name, props }) => {
    if (name === "Topology") setups.push(props["setup"] as TopologySetup);
  });
  return setups.map((setup, index) => [`${slug} ${index + 1}`, setup] as const);
});

function graphFor(setup: TopologySetup, published: TopologySetup["publishes"] = []): Graph {
  const clock = new VirtualClock();
  const broker = new Broker({ clock, random: new Random(1) });
  const history = new History();
  for (const event of broker.snapshot()) history.append(event);
  broker.subscribe((event) => history.append(event));
  for (const { request } of [...declarationsOf(setup), ...published.map(publicationOf)])
    handleManagementRequest(broker, request, { asAdministrator: true });
  return withPublications(graphOf(history.present, "/"), history.present, setup.publishes);
}

/** Lines that touch another's label, and dead-letter lines that cross a line to somewhere else. */
function clashesIn(graph: Graph, layout: Layout): string[] {
  const routes = Array.from(routeEdges(graph, layout).values(), (route) => ({
    ...route,
    points: pointsOn(route.path),
  }));
  return routes.flatMap(({ edge, labelsEnd, points }) => {
    const labels = labelsOf(edge, false);
    const [width, height] = [Math.max(0, ...labels.map(labelWidthOf)), heightOfLabels(labels)];
    return routes.flatMap((other) => {
      if (other.edge === edge) return [];
      const touches = other.points.some(
        ({ x, y }) => x < labelsEnd.x && x > labelsEnd.x - width - 2 && Math.abs(y - labelsEnd.y) < height / 2 + 4,
      );
      if (width > 0 && touches) return `${other.edge.id} touches ${labels.join()}`;
      const crosses = edge.kind === "dead-letter" && other.edge.to !== edge.to && cross(points, other.points);
      return crosses ? `${edge.id} crosses ${other.edge.id}` : [];
    });
  });
}

describe.each(FIGURES)("the figure %s", (_, setup) => {
  const graph = graphFor(setup);

  test("has its producer from the start, and nothing moves when messages are published", () => {
    const layout = layOutFigure(graph, LAPTOP);
    const sources = [...graph.edges.values()].filter(({ kind }) => kind === "publish").map(({ from }) => from);
    expect(sources).toHaveLength(new Set(setup.publishes.map(({ exchange }) => exchange)).size);
    for (const source of sources) expect(layout.boxes.get(source)!.width).toBeGreaterThan(40);
    expect(layOutFigure(graphFor(setup, setup.publishes), LAPTOP).boxes).toEqual(layout.boxes);
  });

  test.each([
    [LAPTOP, 0.9],
    [PHONE, 0.75],
  ])("is whole, legible and untangled in %o", (room, leastScale) => {
    const layout = layOutFigure(graph, room);
    expect(layout.scales.legible).toBeGreaterThan(leastScale);
    expect(layout.width * layout.scales.legible).toBeLessThanOrEqual(room.width);
    expect(clashesIn(graph, layout)).toEqual([]);
  });
});

test("a headers binding says how its headers are matched", () => {
  const [, setup] = FIGURES.find(([name]) => name === "headers-and-fallbacks 1")!;
  expect([...graphFor(setup).edges.values()].flatMap((edge) => labelsOf(edge, false))).toEqual([
    "x-match=all\nformat=pdf\ntype=invoice",
    "x-match=any\nconfidential=yes\ntype=contract",
  ]);
});

test("the two dead-letter lines of a retry loop cross nothing, in a figure or a pane", () => {
  const graph = graphFor({
    exchanges: ["work", "retry"].map((name) => ({ name, type: "fanout", arguments: {} })),
    queues: [
      { name: "jobs", arguments: { "x-dead-letter-exchange": "retry" } },
      { name: "waiting", arguments: { "x-dead-letter-exchange": "work" } },
    ],
    bindings: [
      { from: "work", to: "jobs", key: "", arguments: {} },
      { from: "retry", to: "waiting", key: "", arguments: {} },
    ],
    publishes: [{ exchange: "work", key: "", body: "", headers: {} }],
  });
  for (const layout of [layOutFigure(graph, LAPTOP), layOut(graph, { width: 942, height: 226 })]) {
    expect(clashesIn(graph, layout)).toEqual([]);
    expect(clashesIn(graph, { ...layout, loops: [] })).not.toEqual([]);
  }
});
