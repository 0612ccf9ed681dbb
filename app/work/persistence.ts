import { useEffect } from "react";
import { createStore, useStore } from "zustand";

const promised = createStore<boolean | undefined>(() => undefined);
let hasAsked = false;

async function enquire(asks: boolean): Promise<void> {
  // There is none over plain HTTP.
  const manager = navigator.storage as StorageManager | undefined;
  promised.setState((await manager?.persisted().catch(() => false)) ?? false);
  if (!asks || hasAsked || promised.getState()) return;
  hasAsked = true;
  promised.setState((await manager?.persist().catch(() => false)) ?? false);
}

/** Whether the browser has promised to keep this site's storage. Firefox puts the request to the student, so `asks` waits for work. */
export function usePersistence(asks = false): boolean | undefined {
  useEffect(() => void enquire(asks), [asks]);
  return useStore(promised);
}
