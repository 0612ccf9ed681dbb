import type { ReactNode } from "react";
import type { SeenWork, StudentWork } from "../../../sandbox/lesson/class";
import { sameContent } from "../../../sandbox/lesson/contents";
import styles from "./console.module.css";

const MOST_LINES = 2000;

/** Trimmed, without those that say too little to be anybody's own. */
export function linesOf(files: SeenWork["files"]): Set<string> {
  const lines = Object.values(files).flatMap((content) => (typeof content === "string" ? content.split("\n") : []));
  return new Set(lines.map((line) => line.trim()).filter(({ length }) => length > 3));
}

interface ListingProps {
  work: SeenWork;
  starters: StudentWork["starters"];
  /** Lines to highlight, unless the starter has them. */
  marked?: Set<string>;
}

/** The starter's lines are faint, and its untouched files are folded. */
export function Listing({ work: { files, language }, starters, marked }: ListingProps): ReactNode {
  const starter = starters[language] ?? {};
  const given = linesOf(starter);
  const toneOf = (line: string): string | undefined =>
    given.has(line) ? "given" : marked?.has(line) ? "marked" : undefined;
  return Object.entries(files).map(([name, content]) => {
    const isGiven = sameContent(starter[name], content);
    const lines = typeof content === "string" ? content.trimEnd().split("\n") : ["This file is not text."];
    return (
      <details key={name} className={styles.file} open={!isGiven}>
        <summary>{name + (isGiven ? " (as given)" : lines.length > MOST_LINES ? " (cut short)" : "")}</summary>
        <pre>
          {lines.slice(0, MOST_LINES).map((line, index) => (
            <span key={index} data-tone={toneOf(line.trim())}>{`${line}\n`}</span>
          ))}
        </pre>
      </details>
    );
  });
}
