import { Check, Undo2, X } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { shorten } from "../format";
import type { Frame, Player } from "../player";
import type { Box, Layout } from "../scene/layout";
import type { Route } from "../scene/routes";
import type { Flight } from "../scene/stage";
import type { Select } from "../selection";
import styles from "./canvas.module.css";
import { hueOf } from "./glyphs";

const MIN_PREVIEW = 6;
const MAX_PREVIEW = 18;
const SIGNS = { plain: undefined, good: Check, warn: Undo2, bad: X };
const easeInOut = (progress: number): number => (1 - Math.cos(Math.PI * progress)) / 2;

/** With reduced motion, a message stands halfway along its edge for as long as it would have travelled. */
function pose(element: HTMLElement, flight: Flight, nowMs: number, isStill: boolean): void {
  const progress = isStill ? 0.5 : Math.min(1, (nowMs - flight.startMs) / (flight.endMs - flight.startMs));
  if (flight.edge) {
    const distance = easeInOut(flight.backwards ? 1 - progress : progress);
    element.style.offsetDistance = `${distance * 100}%`;
    // What comes back keeps below the edge, clear of what is going the other way.
    const size = Math.min(1, 0.55 + Math.min(progress, 1 - progress) * 4);
    element.style.transform = `translateY(${flight.backwards ? 14 : 0}px) scale(${size})`;
  } else {
    const size = Math.min(1, 0.6 + progress * 6, (1 - progress) * 12);
    element.style.transform = `translateY(${8 * Math.max(0, 1 - progress * 5)}px) scale(${size})`;
  }
}

interface FlightViewProps {
  flight: Flight;
  player: Player;
  route: Route | undefined;
  box: Box | undefined;
  onSelect: Select | undefined;
}

/** React draws it once; the player's ticks move it. */
function FlightView({ flight, player, route, box, onSelect }: FlightViewProps): ReactNode {
  const element = useRef<HTMLSpanElement>(null);
  const [isAlone] = useState(() =>
    player.stage.flights.every((other) => other.edge?.id !== flight.edge?.id || other.message === flight.message),
  );
  useLayoutEffect(() => {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    function move(): void {
      if (element.current) pose(element.current, flight, player.stage.nowMs, isStill);
    }
    move();
    return player.onTick(move);
  }, [flight, player]);

  if (!box || (flight.edge && !route)) return null;
  const { message, word, mood } = flight;
  const published = message === undefined ? undefined : player.history.findMessage(message);
  // A body rides along as far as the edge has room for it, and not in a convoy.
  const room = isAlone && route ? Math.min(MAX_PREVIEW, Math.floor(route.span / 8)) : 0;
  const preview = published?.bodyEncoding === "text" && room >= MIN_PREVIEW ? shorten(published.body, room) : "";
  const Sign = SIGNS[mood];
  const place = route
    ? { offsetPath: `path("${route.path}")` }
    : { offsetPath: `path("M ${box.x + box.spot.x} ${box.y + box.spot.y} h 0.1")` };
  return (
    <span
      ref={element}
      className={styles.flight}
      style={{ ...place, ...(mood === "plain" && message !== undefined && hueOf(message)) }}
      data-flight={word ?? "message"}
      data-mood={mood}
      aria-hidden
      onPointerDown={() => message !== undefined && onSelect?.({ kind: "message", message })}
    >
      {Sign && <Sign size={11} strokeWidth={3} />}
      {word}
      {message !== undefined && <b>{word || preview ? `#${message}` : message}</b>}
      {word === undefined && preview}
    </span>
  );
}

interface FlightsProps {
  player: Player;
  frame: Frame;
  layout: Layout;
  routes: Map<string, Route>;
  onSelect: Select | undefined;
}

export function Flights({ player, frame, layout, routes, onSelect }: FlightsProps): ReactNode {
  return frame.flights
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
    ));
}
