import { createStore } from "zustand";
import type { RuntimeName } from "../../sandbox/events/log-event";
import type { RuntimeStatus } from "../../sandbox/host/shared/api";

export const runtimeStatuses = createStore<Partial<Record<RuntimeName, RuntimeStatus>>>(() => ({}));

export function whenNoRuntimeIsLoading(): Promise<void> {
  return new Promise((resolve) => {
    function look(): void {
      if (Object.values(runtimeStatuses.getState()).some(({ state }) => state === "loading")) return;
      unsubscribe();
      resolve();
    }
    const unsubscribe = runtimeStatuses.subscribe(look);
    look();
  });
}
