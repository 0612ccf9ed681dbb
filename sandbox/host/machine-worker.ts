// The worker that holds all that learner code must not touch: machines, brokers, checks and verdicts.

import { expose, transfer } from "comlink";
import type { RuntimeName } from "../events/log-event";
import { grade } from "../grader/grade";
import type { CheckRequest, CheckResult, Verdict } from "../grader/verdict";
import { interpreterOf } from "../languages/languages";
import type { SimulationHost } from "../machine/simulation";
import type { Workers } from "../kernel/workers";
import type { MachineSetup, RunReport, RunRequest } from "./api";
import { BundleStore } from "./bundle-store";
import { FrameConnection, type OpenFrame } from "./frame-connection";
import { LiveSession } from "./live-session";
import { nextTask } from "./next-task";
import { runCommands } from "./run-commands";
import { wallClock } from "./wall-clock";
import { fairWatchdog } from "./watchdog";
import { WorkerPool } from "./worker-pool";

/** A turn this long may mean that the frame has crashed. */
const SUSPICIOUS_TURN_MS = 4000;

let pool: WorkerPool;
let bundles: BundleStore;

const acquire: Workers["acquire"] = (runtime, listener) => pool.acquire(runtime, listener);
const bundle: Workers["bundle"] = (path) => bundles.get(path);
const simulationHost: SimulationHost = { nextTask, workers: { acquire, bundle, watchdog: fairWatchdog } };
const liveWorkers: Workers = {
  acquire,
  bundle,
  watchdog(seconds, onExpired) {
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

  async check(request: CheckRequest, onResult: (result: CheckResult) => void): Promise<Verdict> {
    if (request.lesson.programs.length > 0) await pool.load(interpreterOf(request.language));
    return grade(request, simulationHost, onResult);
  },

  run: (request: RunRequest): Promise<RunReport> => runCommands(request, simulationHost),

  forgetLearner: (): void => pool.discardUsed(),
};

export type MachineWorker = typeof machineWorker;

expose(machineWorker);
