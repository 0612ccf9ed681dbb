import { Pencil, Plus, Trash2 } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "../../ui/button";
import { firstClickOnly } from "../../ui/first-click-only";
import { Tabs } from "../../ui/tabs";
import { BackToText } from "../back-to-text";
import type { Bench } from "../use-bench";
import { useTabInView } from "../use-tab-in-view";
import styles from "../workbench.module.css";
import { FileEditor } from "./file-editor";
import { FileNameDialog } from "./file-name-dialog";
import type { Anchor, LineMark } from "./marks";
import { StatusBar } from "./status-bar";

interface EditorPaneProps {
  bench: Bench;
  marks: (LineMark & Anchor)[];
  notices: ReactNode;
}

export function EditorPane({ bench, marks, notices }: EditorPaneProps): ReactNode {
  const { project, paths, open } = bench;
  const [naming, setNaming] = useState<"new" | "rename">();
  const pane = useRef<HTMLElement>(null);
  const { path } = open;
  const content = path === undefined ? undefined : project.read(path);

  useTabInView(pane, path);

  function name(next: string): void {
    const renamed = naming === "rename" && path !== undefined ? path : undefined;
    if (next !== renamed) {
      project.update(renamed === undefined ? { [next]: "" } : { [next]: content ?? "", [renamed]: null }, "page");
    }
    // A dialog hands the focus back as it closes, so it must be gone before the editor takes it.
    flushSync(() => setNaming(undefined));
    bench.show(next);
  }

  function remove(): void {
    if (path === undefined) return;
    const others = Object.entries(project.files).filter(([other]) => other !== path);
    bench.replace(Object.fromEntries(others), `Before deleting ${path}`, `Deleted ${path}.`);
  }

  const actions = (
    <>
      <IconButton size="small" icon={Plus} label="New file" onClick={() => setNaming("new")} />
      <IconButton size="small" icon={Pencil} label="Rename file" disabled={!path} onClick={() => setNaming("rename")} />
      <IconButton size="small" icon={Trash2} label="Delete file" disabled={!path} onClick={firstClickOnly(remove)} />
    </>
  );
  return (
    <section ref={pane} aria-label="Editor" className={styles.stack}>
      <Tabs
        label="Files"
        tabs={paths.map((id) => ({ id, label: id }))}
        selected={path ?? ""}
        onSelect={bench.select}
        actions={actions}
        className={styles.grow}
      >
        <div className={styles.stack}>
          {notices}
          <FileEditor project={project} open={open} isText={typeof content === "string"} marks={marks} />
        </div>
      </Tabs>
      <BackToText />
      <StatusBar project={project} />
      <FileNameDialog
        open={naming !== undefined}
        project={project}
        renamed={naming === "rename" ? path : undefined}
        onName={name}
        onClose={() => setNaming(undefined)}
      />
    </section>
  );
}
