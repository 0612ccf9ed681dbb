import type { ReactNode } from "react";
import type { Graph } from "../scene/graph";
import type { Box, Layout } from "../scene/layout";
import styles from "./canvas.module.css";

const PADDING = 3;

interface Group {
  id: string;
  service: string;
  boxes: Box[];
  containers: Set<string | undefined>;
}

/** Neighbours in a column that belong to one service. */
function groupsOf(graph: Graph, layout: Layout): Group[] {
  const groups: Group[] = [];
  for (const kind of ["producer", "consumer"] as const) {
    const column = [...graph.nodes.values()].flatMap((node) =>
      node.kind === kind ? { id: node.id, program: node.program, box: layout.boxes.get(node.id)! } : [],
    );
    let group: Group | undefined;
    for (const { id, program, box } of column.toSorted((a, b) => a.box.y - b.box.y)) {
      const { service, container } = program;
      if (service !== group?.service) {
        group = service === undefined ? undefined : { id, service, boxes: [], containers: new Set() };
        if (group) groups.push(group);
      }
      group?.boxes.push(box);
      group?.containers.add(container);
    }
  }
  return groups.filter(({ containers, boxes }) => containers.size > 1 && boxes[0]!.width > 0);
}

/** An outline around the replicas of each service. */
export function Replicas({ graph, layout }: { graph: Graph; layout: Layout }): ReactNode {
  return groupsOf(graph, layout).map(({ id, service, boxes, containers }) => {
    const [first, last] = [boxes[0]!, boxes.at(-1)!];
    const top = first.y - first.above - PADDING;
    const place = {
      width: first.width + 2 * PADDING,
      height: last.y + last.below + PADDING - top,
      translate: `${first.x - first.width / 2 - PADDING}px ${top}px`,
    };
    return (
      <div key={id} className={styles.replicas} style={place} data-replicas={service} aria-hidden>
        <span>×{containers.size}</span>
      </div>
    );
  });
}
