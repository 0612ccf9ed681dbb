import { useEffect, useState, type ReactNode } from "react";
import { useScope } from "../context";
import { formatNumber } from "../../../sandbox/text/quantities";
import type { Sample } from "../model/traffic";
import styles from "./dashboard.module.css";

const SECONDS = 60;

interface Series {
  name: string;
  colour: string;
  /** Each line has its own dashes as well as its own colour. */
  dashes?: string;
  read(sample: Sample): number;
}

const DEPTHS: Series[] = [
  { name: "Ready", colour: "accent", read: (sample) => sample.ready },
  { name: "Unacked", colour: "info", dashes: "5 3", read: (sample) => sample.unacked },
];

const RATES: Series[] = [
  { name: "Publish", colour: "accent", read: (sample) => sample.incoming },
  { name: "Deliver", colour: "info", dashes: "5 3", read: (sample) => sample.delivered },
  { name: "Ack", colour: "good", dashes: "1 4", read: (sample) => sample.acked },
];

const presentSecond = (): number => Math.floor(Date.now() / 1000);

/** The second at which the charts end. Live, it moves on only until the last event has left them. */
function useLastSecond(lastEventAt: number, isLive: boolean): number {
  const lastEventSecond = Math.floor(lastEventAt / 1000);
  const [second, setSecond] = useState(presentSecond);
  const isMoving = isLive && second <= lastEventSecond + SECONDS;
  useEffect(() => {
    if (!isMoving) return;
    const timer = setInterval(() => setSecond(presentSecond()), 1000);
    return () => clearInterval(timer);
  }, [isMoving]);
  return isLive ? Math.max(second, lastEventSecond) : lastEventSecond;
}

function Chart({
  title,
  series,
  samples,
  unit,
}: {
  title: string;
  series: Series[];
  samples: Sample[];
  unit: string;
}): ReactNode {
  const peak = Math.max(0, ...series.flatMap((line) => samples.map((sample) => line.read(sample))));
  const pointsOf = (line: Series): string =>
    samples.map((sample, index) => `${index},${100 - (line.read(sample) / Math.max(1, peak)) * 94}`).join(" ");
  const stroke = (line: Series): object => ({ stroke: `var(--${line.colour})`, strokeDasharray: line.dashes });
  return (
    <figure className={styles.chart}>
      <figcaption>
        <span>
          <b>{title}</b> 1 min
        </span>
        <span>
          peak {formatNumber(peak)}
          {unit}
        </span>
      </figcaption>
      <svg viewBox={`0 0 ${samples.length - 1} 100`} preserveAspectRatio="none" aria-hidden>
        <polygon points={`0,100 ${pointsOf(series[0]!)} ${samples.length - 1},100`} />
        {series.map((line) => (
          <polyline key={line.name} points={pointsOf(line)} style={stroke(line)} />
        ))}
      </svg>
      <ul>
        {series.map((line) => (
          <li key={line.name}>
            <svg width="14" height="4" aria-hidden>
              <polyline points="1,2 14,2" style={stroke(line)} />
            </svg>
            {line.name}
            <b>
              {formatNumber(line.read(samples.at(-1)!))}
              {unit}
            </b>
          </li>
        ))}
      </ul>
    </figure>
  );
}

/** Depth and rates of one queue, or of the whole vhost. */
export function Charts({ queue }: { queue?: string }): ReactNode {
  const { player, frame } = useScope();
  const { history } = player;
  const second = useLastSecond(history.eventAt(frame.position - 1)?.at ?? 0, frame.mode === "live");
  const samples = history.traffic.window(frame.vhost, queue, second, SECONDS + 1);
  return (
    <div className={styles.charts}>
      <Chart title="Queued messages" series={DEPTHS} samples={samples.slice(1)} unit="" />
      {/* The present second is not over, so it has no rate yet. */}
      <Chart title="Message rates" series={RATES} samples={samples.slice(0, -1)} unit="/s" />
    </div>
  );
}
