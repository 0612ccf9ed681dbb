import { Check, CircleAlert, LoaderCircle } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { useStore } from "zustand";
import { descriptorOf, type Language } from "../../../sandbox/languages/languages";
import { useWork } from "../../work/hooks";
import { runtimeStatuses } from "../runtime-statuses";
import styles from "../workbench.module.css";

const STATES = {
  loading: [LoaderCircle, "is loading…"],
  ready: [Check, "is ready"],
  unavailable: [CircleAlert, "is unavailable"],
} as const;

export function StatusBar({ language }: { language: Language }): ReactNode {
  const { storage } = useWork();
  const problem = useSyncExternalStore(storage.subscribe, () => storage.problem);
  const { runtime, runtimeName } = descriptorOf(language);
  const state = useStore(runtimeStatuses, (statuses) => statuses[runtime]?.state ?? "loading");
  const [Icon, words] = STATES[state];
  return (
    <div className={styles.statusBar}>
      <output data-state={state}>
        <Icon size={12} aria-hidden />
        {runtimeName} {words}
      </output>
      <span className={styles.keys}>Esc, then Tab, leaves the editor</span>
      <span data-state={problem && "unavailable"}>{problem ? "Not saved" : "Saved in this browser"}</span>
    </div>
  );
}
