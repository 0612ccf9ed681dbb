// The worker that holds all that learner code must not touch: machines, brokers, checks and verdicts.

import { expose, transfer } from "comlink";
import type { RuntimeName } from "../../events/log-event";
import { grade } from "../../grader/grade";
import type { CheckRequest, CheckResult, Verdict } from "../../grader/verdict";
import { interpreterOf } from "../../languages/languages";
import type { SimulationHost } from "../../machine/simulation";
import type { Workers } from "../../kernel/workers";
import type { MachineSetup, RunReport, RunRequest } from "../shared/api";
import { BundleStore } from "./bundle-store";
import { FrameConnection, type OpenFrame } from "./frame-connection";
import { LiveSession } from "./live-session";
import { nextTask } from "./next-task";
import { runCommands } from "./run-commands";
import { wallClock } from "../shared/wall-clock";
import { fairWatchdog } from "./watchdog";
import { metered } from "./work-meter";
import { WorkerPool } from "./worker-pool";

/** A turn this long may mean that the frame has crashed. */
const SUSPICIOUS_TURN_MS = 4000;

let pool: WorkerPool;
let bundles: BundleStore;
const checksUnderWay = new Set<number>();

const acquire: Workers["acquire"] = (runtime, listener) => pool.acquire(runtime, listener);
const bundle: Workers["bundle"] = (path) => bundles.get(path);
const simulationHost: SimulationHost = {
  nextTask,
  workers: {
    acquire: metered(acquire),
    expect: (runtime, count) => pool.expect(runtime, count),
    bundle,
    watchdog: fairWatchdog,
  },
};
const liveWorkers: Workers = {
  acquire,
  bundle,
  watchdog(seconds, onExpired, options) {
    if (options?.fair) return fairWatchdog(seconds, onExpired);
    let timer = wallClock.setTimer(SUSPICIOUS_TURN_MS, () => {
      timer = wallClock.setTimer(seconds * 1000 - SUSPICIOUS_TURN_MS, onExpired);
      void pool.checkFrame();
    });
    return { cancel: () => timer.cancel() };
  },
};

const machineWorker = {
  start(assetsUrl: string, openFrame: OpenFrame): void {
    bundles = new BundleStore(assetsUrl);
    pool = new WorkerPool(
      () => new FrameConnection(assetsUrl, (script, port) => openFrame(script, transfer(port, [port]))),
    );
  },

  warm: (runtime: RuntimeName): Promise<void> => pool.keepWarm(runtime),

  startMachine(setup: MachineSetup, calls: MessagePort, notices: MessagePort): void {
    expose(new LiveSession(setup, liveWorkers, (notice) => notices.postMessage(notice)), calls);
  },

  async check(id: number, request: CheckRequest, onResult: (result: CheckResult) => void): Promise<Verdict> {
    checksUnderWay.add(id);
    if (request.lesson.programs.length > 0) await pool.load(interpreterOf(request.language));
    // Every step of a check awaits this, so each that is left ends at its first, and disposes of its machine.
    const unlessCancelled = (): Promise<void> =>
      checksUnderWay.has(id) ? nextTask() : Promise.reject(new Error("Cancelled."));
    return grade(request, { ...simulationHost, nextTask: unlessCancelled }, onResult).finally(() =>
      checksUnderWay.delete(id),
    );
  },

  cancelCheck: (id: number): void => void checksUnderWay.delete(id),

  run: (request: RunRequest): Promise<RunReport> => runCommands(request, simulationHost),

  forgetLearner: (): void => pool.discardUsed(),

  replaceFrame: (reason: string): void => pool.replaceFrame(reason),
};

export type MachineWorker = typeof machineWorker;

expose(machineWorker);
