import type { ReactNode } from "react";
import { Group, Panel, Separator, type Layout } from "react-resizable-panels";
import { useWork } from "../work/hooks";
import styles from "./layout.module.css";

interface SplitProps {
  /** Names the saved sizes, and the panes as `<id>-first` and `<id>-second`. */
  id: string;
  /** For the divider, such as "Width of the lesson's text". */
  label: string;
  orientation: "horizontal" | "vertical";
  firstPercent: number;
  children: [ReactNode, ReactNode];
}

const SMALLEST_PANE_PIXELS = { horizontal: 300, vertical: 140 };

/** Two panes with a divider that can be dragged, or moved with the arrow keys. */
export function Split({ id, label, orientation, firstPercent, children }: SplitProps): ReactNode {
  const { storage } = useWork();
  const key = `panes/${id}`;
  const minSize = SMALLEST_PANE_PIXELS[orientation];
  return (
    <Group
      orientation={orientation}
      defaultLayout={storage.get<Layout>(key)}
      onLayoutChanged={(layout, { isUserInteraction }) => isUserInteraction && storage.set(key, layout)}
    >
      <Panel id={`${id}-first`} defaultSize={`${firstPercent}%`} minSize={minSize} className={styles.pane}>
        {children[0]}
      </Panel>
      <Separator aria-label={label} className={styles.divider} />
      <Panel id={`${id}-second`} minSize={minSize} className={styles.pane}>
        {children[1]}
      </Panel>
    </Group>
  );
}
