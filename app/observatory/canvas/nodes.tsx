import { Cog, Hand, Send, Skull } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { classNames } from "../../ui/class-names";
import { exchangeName } from "../format";
import { formatNumber } from "../../../sandbox/text/quantities";
import { BY_HAND, holdingOf } from "../../../sandbox/world/programs";
import type { Program, Queue } from "../../../sandbox/world/world";
import type { Frame } from "../player";
import type { Node } from "../scene/graph";
import type { Box } from "../scene/layout";
import { restingAt } from "../scene/resting";
import { charactersOf, FEATURE_CHARACTER, featuresShown, type Form } from "../scene/shapes";
import { selectionOf, type Select } from "../selection";
import { ExchangeGlyph, hueOf } from "./glyphs";
import styles from "./nodes.module.css";

/** At most: a narrow card has fewer. */
const QUEUE_TILES: Record<Form, number> = { tall: 7, flat: 7, slim: 5, dense: 0, figure: 7 };
const TILE_WIDTH = 20;
const CARD_PADDING = 14;
const ICON_SIZES: Record<Form, number> = { tall: 19, flat: 19, slim: 16, dense: 13, figure: 19 };
const HELD_TILES = 3;
/** The characters of settings that fit on a queue's card, unless it is narrow. */
const FEATURE_ROOM = 26;

const LOOKS = {
  tall: { queue: styles.card, exchange: styles.badge, program: styles.badge },
  flat: { queue: classNames(styles.card, styles.flatCard), exchange: styles.badge, program: styles.plate },
  slim: {
    queue: classNames(styles.card, styles.slimCard),
    exchange: styles.badge,
    program: classNames(styles.plate, styles.slimPlate),
  },
  dense: { queue: styles.row, exchange: styles.badge, program: styles.row },
  figure: { queue: classNames(styles.card, styles.figureCard), exchange: styles.badge, program: styles.badge },
};

function Tile({ message, onSelect }: { message: number; onSelect: Select | undefined }): ReactNode {
  const look = { className: styles.tile, style: hueOf(message), "data-message": message };
  const text = message < 100 ? message : String(message).slice(-2);
  if (!onSelect) return <span {...look}>{text}</span>;
  // The keyboard reaches messages through the inspector, so that a long queue is not a long way round.
  return (
    <button
      {...look}
      type="button"
      tabIndex={-1}
      title={`Message #${message}`}
      onClick={() => onSelect({ kind: "message", message })}
    >
      {text}
    </button>
  );
}

function Features({ queue, form, width }: { queue: Queue; form: Form; width: number }): ReactNode {
  const features = featuresShown(queue, form);
  const room = Math.min(FEATURE_ROOM, (width - CARD_PADDING) / FEATURE_CHARACTER);
  const shown = features.filter((_, index) => charactersOf(features.slice(0, index + 1)) <= room);
  return (
    <span className={styles.features}>
      {shown.map(({ short }) => (
        <span key={short}>{short}</span>
      ))}
      {features.length > shown.length && <span>+{features.length - shown.length}</span>}
    </span>
  );
}

function Counts({ queue, hasConsumers }: { queue: Queue; hasConsumers: boolean }): ReactNode {
  return (
    <span className={styles.counts}>
      <span data-some={queue.ready > 0}>
        Ready <b data-count="ready">{queue.ready}</b>
      </span>
      {hasConsumers && (
        <span data-some={queue.unacked > 0}>
          Unacked <b data-count="unacked">{queue.unacked}</b>
        </span>
      )}
    </span>
  );
}

function Slot({
  id,
  queue,
  tiles,
  frame,
  onSelect,
}: {
  id: string;
  queue: Queue;
  tiles: number;
  frame: Frame;
  onSelect: Select | undefined;
}): ReactNode {
  const front = queue.front.map((copy) => copy.message);
  const resting = restingAt(id, front, frame.flights, frame.nowMs);
  const count = resting.length + Math.max(0, queue.ready - front.length);
  const room = count > tiles ? tiles - 1 : count;
  // In a burst, numbers on tiles would only flicker.
  const named = frame.flows.length > 0 ? [] : resting.slice(0, room);
  return (
    <span className={styles.slot}>
      {named.map((message) => (
        <Tile key={message} message={message} onSelect={onSelect} />
      ))}
      {Array.from({ length: room - named.length }, (_, index) => (
        <span key={index} className={styles.blankTile} />
      ))}
      {count > room && <span className={styles.more}>···</span>}
    </span>
  );
}

const hasEnded = (program: Program): boolean => program.connection === undefined && program.label !== BY_HAND;

function statusOf(program: Program, kind: "producer" | "consumer"): string {
  const count = kind === "producer" ? `sent ${formatNumber(program.sent)}` : `got ${formatNumber(program.received)}`;
  return hasEnded(program) ? `${count} · ended` : count;
}

function Tray({
  id,
  program,
  frame,
  onSelect,
}: {
  id: string;
  program: Program;
  frame: Frame;
  onSelect: Select | undefined;
}): ReactNode {
  const holding = holdingOf(frame.world, program, HELD_TILES);
  const resting = frame.flows.length > 0 ? [] : restingAt(id, holding.messages, frame.flights, frame.nowMs);
  return (
    <>
      <span className={styles.tray}>
        {resting.slice(0, HELD_TILES).map((message) => (
          <Tile key={message} message={message} onSelect={onSelect} />
        ))}
      </span>
      <span className={classNames(styles.detail, holding.count > 0 && styles.holding)}>
        {holding.count > 0 ? `holds ${formatNumber(holding.count)} unacked` : statusOf(program, "consumer")}
      </span>
    </>
  );
}

interface NodeViewProps {
  node: Node;
  box: Box;
  frame: Frame;
  form: Form;
  selected: boolean;
  /** Absent where nothing can be inspected. */
  onSelect: Select | undefined;
  onKill: ((program: Program) => void) | undefined;
  onPoint: (id: string | undefined) => void;
}

function Body({ node, box, frame, form, onSelect }: NodeViewProps): ReactNode {
  const dense = form === "dense";
  const name = <span className={styles.name}>{node.kind === "exchange" ? exchangeName(node.name) : node.name}</span>;
  if (node.kind === "queue") {
    const tiles = Math.min(QUEUE_TILES[form], Math.floor(box.width / TILE_WIDTH) - 1);
    return (
      <>
        {name}
        {!dense && <Slot id={node.id} queue={node.queue} tiles={tiles} frame={frame} onSelect={onSelect} />}
        <Counts queue={node.queue} hasConsumers={form !== "figure"} />
        {!dense &&
          (node.gone ? (
            <span className={styles.detail}>deleted</span>
          ) : (
            <Features queue={node.queue} form={form} width={box.width} />
          ))}
      </>
    );
  }
  if (node.kind === "exchange") {
    const type = node.exchange.declared.exchangeType;
    return (
      <>
        <ExchangeGlyph type={type} />
        {name}
        <span className={styles.detail}>{node.gone ? "deleted" : node.name === "" ? "by queue name" : type}</span>
      </>
    );
  }
  const Icon = node.name === BY_HAND ? Hand : node.kind === "producer" ? Send : Cog;
  return (
    <>
      <span className={styles.programGlyph}>
        <Icon size={ICON_SIZES[form]} aria-hidden />
      </span>
      {name}
      {!dense && node.kind === "consumer" && (
        <Tray id={node.id} program={node.program} frame={frame} onSelect={onSelect} />
      )}
      {!dense && node.kind === "producer" && (
        <span className={styles.detail}>{statusOf(node.program, "producer")}</span>
      )}
    </>
  );
}

export function NodeView(props: NodeViewProps): ReactNode {
  const { node, box, form, selected, onSelect, onKill, onPoint } = props;
  const look = LOOKS[form][node.kind === "queue" || node.kind === "exchange" ? node.kind : "program"];
  const isOver = node.gone || ("program" in node && hasEnded(node.program));

  const place: CSSProperties = {
    width: box.width,
    height: box.above + box.below,
    translate: `${box.x - box.width / 2}px ${box.y - box.above}px`,
  };
  const title = `${node.kind} ${node.kind === "exchange" ? exchangeName(node.name) : node.name}`;
  return (
    <div
      className={classNames(styles.node, look)}
      style={place}
      data-kind={node.kind}
      data-selected={selected || undefined}
      data-ended={isOver || undefined}
      {...(node.gone ? {} : { [`data-${node.kind}`]: node.name })}
    >
      {onSelect && (
        <button
          type="button"
          className={styles.cover}
          aria-label={`Inspect ${title}`}
          title={title}
          onClick={() => onSelect(selectionOf(node))}
          onPointerEnter={() => onPoint(node.id)}
          onPointerLeave={() => onPoint(undefined)}
          onFocus={() => onPoint(node.id)}
          onBlur={() => onPoint(undefined)}
        />
      )}
      <Body {...props} />
      {onKill && node.kind === "consumer" && !isOver && node.program.pid !== undefined && (
        <button
          type="button"
          className={styles.kill}
          aria-label={`Kill ${node.name}`}
          title={`Kill ${node.name}`}
          onClick={() => onKill(node.program)}
        >
          <Skull size={12} aria-hidden />
        </button>
      )}
    </div>
  );
}
