import { CloudCheck, CloudOff, X } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { sitePath, worksOffline } from "../ui/base-path";
import { IconButton } from "../ui/button";
import styles from "./offline.module.css";

const SHOWN_MS = 10_000;

/** The files that would not be there offline. Undefined until the site is stored. */
function useNotStored(): string[] | undefined {
  const [paths, setPaths] = useState<string[]>();
  useEffect(() => {
    if (!("serviceWorker" in navigator) || !worksOffline()) return undefined;
    function look(): void {
      if (!navigator.serviceWorker.controller) return;
      fetch(sitePath(SITE_PATHS.notStored))
        .then((response) => response.json() as Promise<string[]>)
        .then(setPaths, () => setPaths(undefined));
    }
    look();
    navigator.serviceWorker.addEventListener("controllerchange", look);
    return () => navigator.serviceWorker.removeEventListener("controllerchange", look);
  }, []);
  return paths;
}

/** Says whether the course works without a connection, once that is known. */
export function Readiness(): ReactNode {
  const missing = useNotStored();
  if (!missing) return null;
  const Icon = missing.length === 0 ? CloudCheck : CloudOff;
  return (
    <output className={styles.readiness} title={missing.slice(0, 10).join("\n") || undefined}>
      <Icon size={16} aria-hidden />
      {missing.length === 0 ? "Ready for offline use" : "Partly stored: the host withheld some files"}
    </output>
  );
}

/** Shown for a moment, when a first visit has stored the site. */
export function StoredNotice({ onClose }: { onClose: () => void }): ReactNode {
  useEffect(() => {
    const timer = setTimeout(onClose, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [onClose]);
  return (
    <aside aria-label="Offline use" className={styles.update}>
      <Readiness />
      <IconButton icon={X} label="Dismiss" onClick={onClose} />
    </aside>
  );
}
