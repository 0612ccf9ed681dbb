import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { ContainerStatus } from "../../../sandbox/events/container-events";
import type { BrokerFeed } from "../../../sandbox/host/shared/api";
import styles from "./containers.module.css";

type Source = NonNullable<BrokerFeed["containers"]>;
type Log = Awaited<ReturnType<Source["log"]>>;

const SHOWN_LINES = 200;
const POLL_MS = 400;
// oxlint-disable-next-line no-control-regex -- a colour code starts with the escape character
const COLOURS = /\u001b\[[\d;]*m/g;

function useLog(source: Source, container: string): Log | undefined {
  const [log, setLog] = useState<Log>();
  useEffect(() => {
    const isSame = (old: Log | undefined, latest: Log): boolean =>
      old?.count === latest.count && old.lines.at(-1)?.atMs === latest.lines.at(-1)?.atMs;
    const poll = (): void =>
      void source.log(container, SHOWN_LINES).then((latest) => setLog((old) => (isSame(old, latest) ? old : latest)));
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [source, container]);
  return log;
}

/** It keeps to the newest line, unless the reader has scrolled away from it. */
export function ContainerLog({
  source,
  status,
  label,
}: {
  source: Source;
  status: ContainerStatus;
  label: string;
}): ReactNode {
  const log = useLog(source, status.container);
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (log && isAtEnd.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [log]);

  return (
    <section className={styles.log} aria-label={`Log of ${label}`}>
      <header>
        <b>{status.container}</b>
        <span>
          {[status.image, ...status.ports.map((pair) => `localhost:${pair.replace(":", " → ")}`)].join(" · ")}
        </span>
      </header>
      <div
        ref={scroller}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by the arrow keys
        tabIndex={0}
        onScroll={({ currentTarget: box }) =>
          (isAtEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 8)
        }
      >
        {log?.lines.map(({ stream, text }, index) => (
          <p key={log.count - log.lines.length + index} data-stream={stream}>
            {text.replaceAll(COLOURS, "") || " "}
          </p>
        ))}
        {log?.lines.every(({ stream }) => stream === "notice") && (
          <p data-stream="notice">It has printed nothing so far, or what it printed still waits in its own buffer.</p>
        )}
      </div>
    </section>
  );
}
