import { Check, CircleAlert, LoaderCircle } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { useStore } from "zustand";
import { descriptorOf } from "../../../sandbox/languages/languages";
import type { Project } from "../../work/project";
import { runtimeStatuses } from "../runtime-statuses";
import styles from "../workbench.module.css";

const STATES = {
  loading: [LoaderCircle, "is loading…"],
  ready: [Check, "is ready"],
  unavailable: [CircleAlert, "is unavailable"],
} as const;

export function StatusBar({ project }: { project: Project }): ReactNode {
  const { language, unsaved } = project;
  const { storage } = project.work;
  const problem = useSyncExternalStore(storage.subscribe, () => storage.problem);
  const { runtime, runtimeName } = descriptorOf(language);
  const state = useStore(runtimeStatuses, (statuses) => statuses[runtime]?.state ?? "loading");
  const [Icon, words] = STATES[state];
  const left = unsaved.length > 1 ? `${unsaved.length} files` : unsaved[0];
  const lack = problem ? "Not saved" : left && `Not saved: ${left}`;
  return (
    <div className={styles.statusBar}>
      <output data-state={state}>
        <Icon size={12} aria-hidden />
        {runtimeName} {words}
      </output>
      <span className={styles.keys}>Esc, then Tab, leaves the editor</span>
      <span data-state={lack && "unavailable"}>{lack ?? "Saved in this browser"}</span>
    </div>
  );
}
