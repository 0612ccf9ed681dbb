import { RotateCw, X } from "lucide-react";
import { useCallback, useEffect, useState, type ReactNode } from "react";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { useLessonSlug } from "../course/navigation";
import { useCourse } from "../course/use-course";
import { siteInfo, sitePath } from "../ui/base-path";
import { Button, IconButton } from "../ui/button";
import { whenNoRuntimeIsLoading } from "../workbench/runtime-statuses";
import styles from "./offline.module.css";
import { StoredNotice } from "./readiness";
import type { UpdateRequest } from "./update-request";

/** By then a lesson has asked for its runtime. */
const PAGE_START_MS = 3000;

/** On a first visit the page's own downloads have the link to themselves. */
async function afterOwnDownloads(): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAGE_START_MS));
  await whenNoRuntimeIsLoading();
}

function ask(worker: ServiceWorker, request: UpdateRequest): void {
  worker.postMessage(request);
}

/** The worker that has just taken over answers this, so it tells whether page and worker are of one version. */
async function reloadIfOutdated(): Promise<void> {
  const home = await fetch(sitePath("/"));
  if (!(await home.text()).includes(siteInfo().version)) location.reload();
}

/** Calls back with the worker of each new version, once it holds all its files. */
async function watchVersions(onReady: (worker: ServiceWorker) => void): Promise<void> {
  const address = sitePath(SITE_PATHS.serviceWorker);
  const registration = await navigator.serviceWorker.register(address, { updateViaCache: "none" });

  function offer(): void {
    if (registration.active && registration.waiting) onReady(registration.waiting);
  }

  // A browser keeps a worker whose script is gone, and it would hide whatever is at this address now.
  async function retireIfUnpublished(): Promise<void> {
    const response = await fetch(address, { cache: "no-store" }).catch(() => undefined);
    if (response?.status === 404) await registration.unregister();
  }

  function look(): void {
    if (!document.hidden) registration.update().catch(retireIfUnpublished);
  }

  const follow = (): void => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", follow);
  document.addEventListener("visibilitychange", look);
  offer();
  follow();
  look();
}

/** Installs the service worker. A new version takes over by itself only where that interrupts nobody. */
export function Offline(): ReactNode {
  const [newVersion, setNewVersion] = useState<ServiceWorker>();
  const [justStored, setJustStored] = useState(false);
  const closeNotice = useCallback(() => setJustStored(false), []);
  const needsIsolation = useCourse().isolated.includes(useLessonSlug() ?? "");

  useEffect(() => {
    // There is none over plain HTTP, and the site then works as any other does.
    if (!("serviceWorker" in navigator)) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    let inUse = false;
    let wasStored = navigator.serviceWorker.controller !== null;

    for (const event of ["pointerdown", "keydown", "wheel", "scroll"])
      addEventListener(event, () => (inUse = true), { signal, capture: true, passive: true });
    const onNewController = (): void => {
      setNewVersion(undefined);
      setJustStored(!wasStored);
      wasStored = true;
      if (needsIsolation && !crossOriginIsolated) location.reload();
      else void reloadIfOutdated();
    };
    navigator.serviceWorker.addEventListener("controllerchange", onNewController, { signal });

    const onReady = (worker: ServiceWorker): void => {
      if (!inUse) ask(worker, "unless-other-pages-are-open");
      setNewVersion(worker);
    };
    // A browser may refuse a worker, as in private browsing, at no cost but offline use.
    const start = (): void => {
      if (!signal.aborted) watchVersions(onReady).catch(() => {});
    };
    if (navigator.serviceWorker.controller || needsIsolation) start();
    else void afterOwnDownloads().then(start);
    return () => listening.abort();
  }, [needsIsolation]);

  if (!newVersion) return justStored && <StoredNotice onClose={closeNotice} />;
  return (
    <aside aria-label="Update" className={styles.update}>
      <output>A new version of this course is ready. Your work is kept.</output>
      <Button variant="primary" icon={RotateCw} onClick={() => ask(newVersion, "now")}>
        Update
      </Button>
      <IconButton icon={X} label="Later" onClick={() => setNewVersion(undefined)} />
    </aside>
  );
}
