import { FileCode } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceLocation } from "../../sandbox/events/values";
import { useScope } from "./context";
import { exchangeName } from "./format";
import { formatDuration } from "../../sandbox/text/quantities";
import { ownSourceOf, type Line } from "./model/story";
import styles from "./parts.module.css";
import { Prose } from "../ui/prose";
import type { Selection } from "./selection";

/** Opens something in the inspector. */
export function Link({ to, children }: { to: Selection; children?: ReactNode }): ReactNode {
  const { select } = useScope();
  const name = "name" in to ? to.name : "";
  return (
    <button type="button" className={styles.link} onClick={() => select(to)}>
      {children ?? (to.kind === "exchange" ? exchangeName(name) : name)}
    </button>
  );
}

export function SourceLink({ source }: { source: SourceLocation }): ReactNode {
  const { showSource } = useScope();
  const content = (
    <>
      <FileCode size={13} aria-hidden />
      {source.file}, line {source.line}
    </>
  );
  if (!showSource) return <span className={styles.source}>{content}</span>;
  return (
    <button type="button" className={`${styles.link} ${styles.source}`} onClick={() => showSource(source)}>
      {content}
    </button>
  );
}

/** Each distinct line once. */
export function Sources({ sources }: { sources: (SourceLocation | undefined)[] }): ReactNode {
  const distinct = new Map(sources.flatMap((each) => (each ? [[`${each.file}:${each.line}`, each] as const] : [])));
  return (
    distinct.size > 0 && (
      <span className={styles.sources}>
        {Array.from(distinct, ([key, source]) => (
          <SourceLink key={key} source={source} />
        ))}
      </span>
    )
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.section}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.hint}>{children}</p>;
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  const known = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    known.length > 0 && (
      <dl className={styles.facts}>
        {known.map(([name, value], index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    )
  );
}

/** A name or key as it is, with the empty one made visible. */
export function Key({ text }: { text: string }): ReactNode {
  return <code className={styles.key}>{text === "" ? "''" : text}</code>;
}

export function Buttons({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.buttons}>{children}</div>;
}

/** Events in words, timed from `sinceMs`. A click on a time takes the picture to that moment. */
export function Lines({
  lines,
  sinceMs,
  onShow,
}: {
  lines: Line[];
  sinceMs: number;
  onShow: (line: Line) => void;
}): ReactNode {
  return (
    <ol className={styles.lines}>
      {lines.map((line) => {
        const source = ownSourceOf(line.event);
        return (
          <li key={line.position} data-type={line.event.type}>
            <button type="button" className={styles.link} title="Show this moment" onClick={() => onShow(line)}>
              +{formatDuration(Math.max(0, line.event.at - sinceMs))}
            </button>
            <span>
              <Prose text={line.text} /> {source && <SourceLink source={source} />}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
