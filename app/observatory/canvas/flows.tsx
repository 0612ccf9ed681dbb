import type { ReactNode } from "react";
import { formatNumber } from "../../../sandbox/text/quantities";
import { edgeId } from "../scene/graph";
import type { Layout } from "../scene/layout";
import type { Point } from "../scene/points";
import type { Route } from "../scene/routes";
import type { Flow } from "../scene/stage";
import styles from "./canvas.module.css";

/** More streams than this are shown without motion, which would cost a repaint of them all in every frame. */
const MAX_STREAMING = 8;
/** More rates than this would cover each other. */
const MAX_RATES = 24;

function Rates({ flows, at }: { flows: Flow[]; at: Point }): ReactNode {
  return (
    <span className={styles.rates} style={{ translate: `calc(${at.x}px - 50%) ${at.y}px` }}>
      {flows.map(({ word, mood, perSecond }) => (
        <span key={word ?? ""} data-rate={perSecond} data-mood={mood}>
          {word} {formatNumber(perSecond)}/s
        </span>
      ))}
    </span>
  );
}

/** In a burst, an edge streams and shows how many messages took it in the last second. */
export function Flows({
  flows,
  layout,
  routes,
}: {
  flows: Flow[];
  layout: Layout;
  routes: Map<string, Route>;
}): ReactNode {
  if (flows.length === 0) return null;
  const onEdges = flows.flatMap((flow) => {
    const { from, to } = flow;
    const route = to === undefined ? undefined : (routes.get(edgeId(from, to)) ?? routes.get(edgeId(to, from)));
    return route ? [{ flow, route, key: `${from} ${to}`, isBackwards: route.edge.from !== from }] : [];
  });
  const atNodes = flows.filter(({ from, to }) => to === undefined && layout.boxes.has(from));
  const forwards = onEdges.filter(({ isBackwards }) => !isBackwards);
  const look = forwards.length > MAX_STREAMING ? styles.busy : styles.stream;
  return (
    <>
      <svg className={styles.edges} width={layout.width} height={layout.height} aria-hidden>
        {forwards.map(({ key, route }) => (
          <path key={key} d={route.path} className={look} />
        ))}
      </svg>
      {onEdges.length <= MAX_RATES &&
        onEdges.map(({ key, flow, route: { middle }, isBackwards }) => (
          <Rates key={key} flows={[flow]} at={{ x: middle.x, y: middle.y + (isBackwards ? 6 : -23) }} />
        ))}
      {[...new Set(atNodes.map(({ from }) => from))].map((node) => {
        const box = layout.boxes.get(node)!;
        return (
          <Rates
            key={node}
            flows={atNodes.filter(({ from }) => from === node)}
            at={{ x: box.x, y: box.y - box.above - 14 }}
          />
        );
      })}
    </>
  );
}
