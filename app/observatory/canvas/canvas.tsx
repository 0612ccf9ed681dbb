import { useMemo, useState, type ReactNode } from "react";
import type { Program, Published } from "../../../sandbox/world/world";
import type { Frame, Player } from "../player";
import { destinationId, edgeId, filterGraph, limitGraph, nodeId, type Graph } from "../scene/graph";
import { layOut } from "../scene/layout";
import { routeEdges } from "../scene/routes";
import { isSelected, type Select, type Selection } from "../selection";
import { useSize } from "../use-size";
import styles from "./canvas.module.css";
import { describeGraph } from "./describe";
import { EdgeLabels, Edges } from "./edges";
import { Flows } from "./flows";
import { FlightView } from "./flights";
import { NodeView } from "./nodes";
import { Replicas } from "./replicas";
import { Viewport } from "./viewport";

const FILTER_ABOVE_NODES = 20;
const UNMEASURED = { width: 600, height: 300 };

/** The edges of the node under the pointer, or else those of the selection. */
function litEdges(graph: Graph, pointed?: string, selection?: Selection, message?: Published): Set<string> | undefined {
  if (message && !pointed) {
    return new Set(message.hops.map((hop) => edgeId(nodeId("exchange", hop.exchange), destinationId(hop.to))));
  }
  const nodes = pointed
    ? [pointed]
    : [...graph.nodes.values()].filter((node) => isSelected(node, selection)).map((node) => node.id);
  const lit = [...graph.edges.values()].filter(
    (edge) =>
      nodes.includes(edge.from) ||
      nodes.includes(edge.to) ||
      (selection?.kind === "bindings" && edge.bindings.some(({ binding }) => selection.ids.includes(binding))),
  );
  return lit.length > 0 ? new Set(lit.map((edge) => edge.id)) : undefined;
}

interface CanvasProps {
  player: Player;
  frame: Frame;
  selection?: Selection;
  /** Without it, the picture is only to be looked at. */
  onSelect?: Select;
  /** Offered on each consumer that has a process. */
  onKill?: (program: Program) => void;
}

export function Canvas({ player, frame, selection, onSelect, onKill }: CanvasProps): ReactNode {
  const [size, measure] = useSize();
  const [filter, setFilter] = useState("");
  const [pointed, setPointed] = useState<string>();
  const isInteractive = onSelect !== undefined;
  const canFilter = isInteractive && frame.graph.nodes.size > FILTER_ABOVE_NODES;

  const wanted = useMemo(() => filterGraph(frame.graph, canFilter ? filter : ""), [frame.graph, filter, canFilter]);
  const graph = useMemo(() => limitGraph(wanted), [wanted]);
  const layout = useMemo(
    () => layOut(graph, size ?? UNMEASURED, isInteractive ? "pane" : "figure"),
    [graph, size, isInteractive],
  );
  const routes = useMemo(() => routeEdges(graph, layout), [graph, layout]);
  const description = useMemo(() => describeGraph(graph), [graph]);
  const message = selection?.kind === "message" ? player.history.findMessage(selection.message) : undefined;
  const lit = useMemo(() => litEdges(graph, pointed, selection, message), [graph, pointed, selection, message]);
  const edges = { layout, routes, lit, onSelect };

  return (
    <div ref={measure} className={styles.canvas} data-paused={frame.mode === "paused" || undefined}>
      {graph.nodes.size > 0 && (
        <Viewport layout={layout} label={description.summary} hasControls={isInteractive}>
          <ul className="visually-hidden">
            {description.sentences.map((sentence, index) => (
              <li key={index}>{sentence}</li>
            ))}
          </ul>
          {layout.headings.map(({ title, x, y }, index) => (
            <span
              key={index}
              className={styles.heading}
              style={{ translate: `calc(${x}px - 50%) ${y - 4}px` }}
              aria-hidden
            >
              {title}
            </span>
          ))}
          <Replicas graph={graph} layout={layout} />
          <Edges {...edges} />
          <Flows flows={frame.flows} layout={layout} routes={routes} />
          <EdgeLabels {...edges} />
          {(["producer", "exchange", "queue", "consumer"] as const).flatMap((kind) =>
            [...graph.nodes.values()]
              .filter((node) => node.kind === kind && layout.boxes.get(node.id)!.width > 0)
              .map((node) => (
                <NodeView
                  key={node.id}
                  node={node}
                  box={layout.boxes.get(node.id)!}
                  frame={frame}
                  form={layout.form}
                  selected={selection !== undefined && isSelected(node, selection)}
                  onSelect={onSelect}
                  onPoint={setPointed}
                  onKill={onKill}
                />
              )),
          )}
          {frame.flights
            .filter((flight) => flight.startMs < frame.nowMs)
            .map((flight) => (
              <FlightView
                key={flight.key}
                flight={flight}
                player={player}
                route={flight.edge && routes.get(flight.edge.id)}
                box={layout.boxes.get(flight.from)}
                onSelect={onSelect}
              />
            ))}
        </Viewport>
      )}
      {canFilter && (graph !== wanted || graph.nodes.size === 0) && (
        <output className={styles.partial}>
          {graph === wanted ? "Nothing has that name." : "Too much to draw: this is a part. Find the rest by name."}
        </output>
      )}
      {canFilter && (
        <input
          type="search"
          className={styles.filter}
          aria-label="Show only what is named"
          placeholder="Find by name"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
    </div>
  );
}
