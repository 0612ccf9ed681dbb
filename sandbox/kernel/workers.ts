import type { RuntimeName } from "../events/log-event";
import type { Timer } from "../time/clock";
import type { FromProcess, ToProcess } from "./protocol";

export interface WorkerListener {
  message(message: FromProcess): void;
  /** The worker broke down, or sent something outside the protocol. */
  failed(reason: string): void;
}

export interface ProcessWorker {
  post(message: ToProcess): void;
  /** A worker that is `busy` cannot be used again. */
  release(state: "unused" | "exited" | "waiting" | "busy"): void;
}

/** Where programs really run. The machine knows nothing of frames and workers beyond this. */
export interface Workers {
  /** Rejects, with a reason fit for the learner, if the runtime cannot be loaded. */
  acquire(runtime: RuntimeName, listener: WorkerListener): Promise<ProcessWorker>;
  /** So many programs are about to start. On the virtual clock they would otherwise wait for their workers one by one. */
  expect?(runtime: RuntimeName, count: number): void;
  /** The bytes of a package's bundle. Rejects, with a reason fit for the learner, if it cannot be downloaded. */
  bundle(path: string): Promise<Uint8Array>;
  /** Calls back when a turn that starts now has computed for so long. `fair` allows for a busy computer even in a live terminal. */
  watchdog(seconds: number, onExpired: () => void, options?: { fair: boolean }): Timer;
}
