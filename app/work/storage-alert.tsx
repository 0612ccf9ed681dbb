import { Download, TriangleAlert, X } from "lucide-react";
import { useState, useSyncExternalStore, type ReactNode } from "react";
import { Button, IconButton } from "../ui/button";
import { exportWork } from "./export-work";
import type { Work } from "./work";
import styles from "./work.module.css";

const ADVICE = {
  full: "The browser's storage for this site is full. Delete earlier versions or large files, or export your work before you leave.",
  blocked: "The browser blocks storage for this site. Allow site data, or export your work before you leave.",
};

export function StorageAlert({ work }: { work: Work }): ReactNode {
  const { storage } = work;
  const problem = useSyncExternalStore(
    storage.subscribe,
    () => storage.problem,
    () => undefined,
  );
  const [dismissed, setDismissed] = useState(false);
  if (!problem && dismissed) setDismissed(false);
  if (!problem || dismissed) return null;

  return (
    <div role="alert" className={styles.alert}>
      <TriangleAlert size={18} aria-hidden />
      <p>
        <strong>Your work is not being saved.</strong> {ADVICE[problem]}
      </p>
      <Button size="small" icon={Download} onClick={() => exportWork(work)}>
        Export now
      </Button>
      <Button size="small" onClick={() => storage.retry()}>
        Save again
      </Button>
      <IconButton size="small" icon={X} label="Hide this warning" onClick={() => setDismissed(true)} />
    </div>
  );
}
