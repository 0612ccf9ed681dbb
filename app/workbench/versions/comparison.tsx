import { useEffect, useRef, useState, type ReactNode } from "react";
import type { FileContent, Files } from "../../../sandbox/lesson/files";
import { Tabs } from "../../ui/tabs";
import { difference } from "../../../sandbox/lesson/contents";
import { useMonaco } from "../editor/use-monaco";
import layout from "../layout.module.css";
import type { Bench } from "../use-bench";
import styles from "./versions.module.css";

interface ComparisonProps {
  bench: Bench;
  /** What the project would become. */
  files: Files;
  label: string;
}

function shownText(content: FileContent | undefined): string {
  return typeof content === "object" ? `(Not text: ${content.base64.length} characters of base64)` : (content ?? "");
}

/** The student's files beside another version of them, with a tab for each file that differs. */
export function Comparison({ bench: { project, open }, files, label }: ComparisonProps): ReactNode {
  const { monaco, placeholder } = useMonaco();
  const element = useRef<HTMLDivElement>(null);
  const [chosen, choose] = useState(open.path);
  const changes = new Map(Object.entries(difference(project.files, files)));
  const path = [chosen, ...changes.keys()].find((each) => each !== undefined && changes.has(each));
  const mine = shownText(path && project.read(path));
  const theirs = shownText((path && changes.get(path)) ?? undefined);

  useEffect(() => {
    if (!monaco || path === undefined) return;
    const view = new monaco.DiffView(
      element.current!,
      path,
      { label: "Your code", text: mine },
      { label, text: theirs },
    );
    return () => view.dispose();
  }, [monaco, path, mine, theirs, label]);

  return (
    <div className={styles.comparison}>
      {path === undefined ? (
        <p className={layout.placeholder}>Your files are the same as these.</p>
      ) : (
        <Tabs
          label="Files that differ"
          tabs={[...changes.keys()].map((id) => ({ id, label: id }))}
          selected={path}
          onSelect={choose}
          actions={
            <p className={styles.legend}>
              <del>− Your code</del> <ins>+ {label}</ins>
            </p>
          }
        >
          {monaco ? <div ref={element} className={styles.diff} /> : placeholder}
        </Tabs>
      )}
    </div>
  );
}
