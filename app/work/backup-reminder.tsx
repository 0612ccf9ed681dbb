import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button";
import { classPage } from "./class-page";
import { exportWork, hasUnexportedWork } from "./export-work";
import { useSaved, useWork } from "./hooks";
import { usePersistence } from "./persistence";
import styles from "./work.module.css";

/** In sight whenever the only copy of some work is in a browser that promises nothing. */
export function BackupReminder(): ReactNode {
  const work = useWork();
  const unexported = useSaved(hasUnexportedWork);
  const isPersistent = usePersistence(unexported);
  if (!unexported || isPersistent !== false || classPage()) return null;

  return (
    <div className={styles.reminder}>
      <p>This browser may delete your work</p>
      <Button size="small" icon={Download} title="Export all your work as one file" onClick={() => exportWork(work)}>
        Save backup
      </Button>
    </div>
  );
}
