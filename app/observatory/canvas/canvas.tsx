import { useMemo, useState, type ReactNode } from "react";
import type { Program, Published } from "../../../sandbox/world/world";
import type { Frame, Player } from "../player";
import { destinationId, edgeId, filterGraph, limitGraph, nodeId, type Graph } from "../scene/graph";
import { layOut, layOutFigure, type Layout } from "../scene/layout";
import { routeEdges } from "../scene/routes";
import { isSelected, type Select, type Selection } from "../selection";
import { useSize } from "../use-size";
import styles from "./canvas.module.css";
import { describeGraph } from "./describe";
import { EdgeLabels, Edges } from "./edges";
import { Flows } from "./flows";
import { Flights } from "./flights";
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
    () => (isInteractive ? layOut : layOutFigure)(graph, size ?? UNMEASURED),
    [graph, size, isInteractive],
  );
  const routes = useMemo(() => routeEdges(graph, layout), [graph, layout]);
  const description = useMemo(() => describeGraph(graph), [graph]);
  const message = selection?.kind === "message" ? player.history.findMessage(selection.message) : undefined;
  const lit = useMemo(() => litEdges(graph, pointed, selection, message), [graph, pointed, selection, message]);
  const edges = { layout, routes, lit, onSelect };

  return (
    <div
      ref={measure}
      className={styles.canvas}
      style={isInteractive || !size ? undefined : { minHeight: Math.ceil(layout.tightHeight * layout.scales.legible) }}
      data-form={layout.form}
      data-paused={frame.mode === "paused" || undefined}
    >
      {/* A figure waits for its width, or it would slide into place. */}
      {graph.nodes.size > 0 && (isInteractive || size) && (
        <Viewport layout={layout} label={description.summary} hasControls={isInteractive}>
          <ul className="visually-hidden">
            {description.sentences.map((sentence, index) => (
              <li key={index}>{sentence}</li>
            ))}
          </ul>
          <Headings layout={layout} />
          <Replicas graph={graph} layout={layout} />
          <Edges {...edges} />
          <Flows flows={frame.flows} layout={layout} routes={routes} />
          <EdgeLabels {...edges} />
          {(["producer", "exchange", "queue", "consumer"] as const).flatMap((kind) =>
            [...graph.nodes.values()]
              .filter((node) => node.kind === kind)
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
          <Flights player={player} frame={frame} layout={layout} routes={routes} onSelect={onSelect} />
        </Viewport>
      )}
      {canFilter && (
        <Finder text={filter} onChange={setFilter} isPartial={graph !== wanted} isEmpty={graph.nodes.size === 0} />
      )}
    </div>
  );
}

function Headings({ layout }: { layout: Layout }): ReactNode {
  return layout.headings.map(({ title, x, y }, index) => (
    <span key={index} className={styles.heading} style={{ translate: `calc(${x}px - 50%) ${y - 4}px` }} aria-hidden>
      {title}
    </span>
  ));
}

interface FinderProps {
  text: string;
  onChange: (text: string) => void;
  isPartial: boolean;
  isEmpty: boolean;
}

function Finder({ text, onChange, isPartial, isEmpty }: FinderProps): ReactNode {
  return (
    <>
      {(isPartial || isEmpty) && (
        <output className={styles.partial}>
          {isPartial ? "Too much to draw: this is a part. Find the rest by name." : "Nothing has that name."}
        </output>
      )}
      <input
        type="search"
        className={styles.filter}
        aria-label="Show only what is named"
        placeholder="Find by name"
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    </>
  );
}
