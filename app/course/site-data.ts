// Fetches the course's JSON. Under `warren serve` it fetches it again whenever a file changes.

import { useCallback, useSyncExternalStore } from "react";
import { useShallow } from "zustand/shallow";
import { SITE_PATHS, type Problem, type Problems } from "../../sandbox/lesson/site";
import { siteInfo, sitePath } from "../ui/base-path";

const RECONNECT_MS = 1000;

/** While an author's file has problems, `data` stays as it last was, and so does the page. */
export interface SiteData<Data> {
  data?: Data;
  problems?: Problem[];
  failed?: boolean;
  /** The author has renamed or removed it. */
  gone?: boolean;
}

interface Entry {
  state: SiteData<unknown>;
  json?: string;
  requests: number;
  listeners: Set<() => void>;
}

const LOADING: SiteData<never> = {};
const entries = new Map<string, Entry>();
let watching = false;

async function load(path: string, entry: Entry): Promise<void> {
  const request = ++entry.requests;
  try {
    const response = await fetch(`${sitePath(path)}?v=${siteInfo().version}`);
    const json = await response.text();
    if (request !== entry.requests || json === entry.json) return;
    if (response.ok) entry.state = { data: JSON.parse(json) as unknown };
    else if (response.status === 422) entry.state = { data: entry.state.data, ...(JSON.parse(json) as Problems) };
    else if (response.status === 404 && siteInfo().mode === "live") entry.state = { gone: true };
    else throw new Error(response.statusText);
    entry.json = json;
  } catch {
    if (request !== entry.requests || entry.state.data) return;
    entry.state = { failed: true };
    entry.json = undefined;
  }
  for (const listener of entry.listeners) listener();
}

function reloadAll(): void {
  for (const [path, entry] of entries) if (entry.listeners.size > 0) void load(path, entry);
}

function watchFiles(): void {
  const socket = new WebSocket(new URL(sitePath(SITE_PATHS.liveUpdates), location.href.replace(/^http/, "ws")));
  // A file may have changed while there was no connection.
  socket.onopen = reloadAll;
  socket.onmessage = reloadAll;
  socket.onclose = () => setTimeout(watchFiles, RECONNECT_MS);
}

function subscribe(path: string, listener: () => void): () => void {
  const entry = entries.get(path) ?? { state: LOADING, requests: 0, listeners: new Set() };
  const live = siteInfo().mode === "live";
  entries.set(path, entry);
  if (entry.listeners.size === 0 && (live || !entry.state.data)) void load(path, entry);
  if (live && !watching) watchFiles();
  watching = true;
  entry.listeners.add(listener);
  return () => entry.listeners.delete(listener);
}

export function useAllSiteData<Data>(paths: string[]): SiteData<Data>[] {
  const listed = JSON.stringify(paths);
  const subscribeToAll = useCallback(
    (listener: () => void) => {
      const stops = (JSON.parse(listed) as string[]).map((path) => subscribe(path, listener));
      return () => stops.forEach((stop) => stop());
    },
    [listed],
  );
  const statesOf = useShallow((each: string[]) => each.map((path) => entries.get(path)?.state ?? LOADING));
  const snapshot = (): SiteData<Data>[] => statesOf(paths) as SiteData<Data>[];
  return useSyncExternalStore(subscribeToAll, snapshot, snapshot);
}

export function useSiteData<Data>(path: string): SiteData<Data> {
  return useAllSiteData<Data>([path])[0]!;
}
