import { useMemo, type ReactNode } from "react";
import type { Replay } from "../observatory/context";
import { Observatory } from "../observatory/observatory";
import { Button } from "../ui/button";
import { EditorPane } from "./editor/editor-pane";
import type { Anchor, LineMark } from "./editor/marks";
import { useNoteMarks } from "./editor/use-note-marks";
import layout from "./layout.module.css";
import { Notices } from "./notices";
import { Split } from "./split";
import { TerminalPane } from "./terminal/terminal-pane";
import { Toolbar, type ToolbarProps } from "./toolbar";
import styles from "./workbench.module.css";

interface PanesProps extends ToolbarProps {
  /** Beside the coach's. */
  marks?: (LineMark & Anchor)[];
  notice?: ReactNode;
  replay?: Replay;
  /** Lets the student add exchanges, queues and bindings by hand. */
  editable?: boolean;
}

/** The editor and the terminals above the picture, which flows from left to right and so needs the width. */
export function Panes({ marks, notice, replay, editable, ...toolbar }: PanesProps): ReactNode {
  const { bench } = toolbar;
  const { live, project, containerFailure } = bench;
  const noteMarks = useNoteMarks(live?.machine, project);
  const allMarks = useMemo(() => [...noteMarks, ...(marks ?? [])], [noteMarks, marks]);
  const notices = (
    <>
      {notice}
      <Notices bench={bench} />
    </>
  );

  return (
    <Split id="picture" label="Height of the picture" orientation="vertical" firstPercent={58}>
      <Split id="code" label="Width of the editor" orientation="horizontal" firstPercent={57}>
        <EditorPane bench={bench} marks={allMarks} notices={notices} />
        <div className={styles.stack}>
          <Toolbar {...toolbar} />
          {live ? (
            <TerminalPane terminals={live.terminals} />
          ) : (
            <div className={layout.placeholder}>
              <output>{containerFailure ?? "Starting the machine…"}</output>
              {containerFailure && <Button onClick={bench.leaveContainer}>Use the built-in runtime</Button>}
            </div>
          )}
        </div>
      </Split>
      {live && (
        <Observatory
          feed={live.machine}
          replay={replay}
          editable={editable}
          onShowSource={({ file, line }) => bench.show(file, line)}
        />
      )}
    </Split>
  );
}
