// Starting a worker costs far more than most programs do, so workers are kept and used again.
//
//   starting → idle → leased → resetting → idle → …      any of them → gone

import type { RuntimeName } from "../../events/log-event";
import type { FromWorker } from "../../kernel/protocol";
import type { ProcessWorker, WorkerListener } from "../../kernel/workers";
import type { Timer } from "../../time/clock";
import type { FrameConnection } from "./frame-connection";
import { wallClock } from "../shared/wall-clock";
import { fairWatchdog } from "./watchdog";
import { parseWorkerMessage } from "./worker-messages";

const MAX_IDLE_PER_RUNTIME = 4;
/** How many workers are started ahead of their programs, and how long they are kept for them. */
const AHEAD = { workers: 12, keptMs: 10_000 };
const START_TIMEOUT_MS = 120_000;
const RESET_SECONDS = 2;
/** A worker that was ended may take the frame with it seconds later, so whoever waits for the frame keeps asking. */
const FRAME_CHECK_MS = 2000;
const FRAME_CRASHED = "the browser's sandbox crashed, most likely because a program used too much memory.";

interface PooledWorker {
  id: number;
  runtime: RuntimeName;
  port: MessagePort;
  state: "starting" | "idle" | "leased" | "resetting";
  /** Has run learner code. */
  used: boolean;
  listener?: WorkerListener;
  deadline?: Timer;
}

interface Request {
  runtime: RuntimeName;
  forProgram: boolean;
  grant(worker: PooledWorker): void;
  refuse: (error: Error) => void;
}

export class WorkerPool {
  private frame: FrameConnection;
  private frameChecked: Promise<void> = Promise.resolve();
  private readonly workers = new Set<PooledWorker>();
  private readonly requests = new Set<Request>();
  private readonly keptWarm = new Set<RuntimeName>();
  private readonly expected = new Map<RuntimeName, { count: number }>();
  private lastId = 0;
  private lastWoken: PooledWorker | undefined;

  constructor(private readonly connect: () => FrameConnection) {
    this.frame = connect();
  }

  async load(runtime: RuntimeName): Promise<void> {
    await this.frameChecked;
    const { frame } = this;
    await this.watchingFrame(Promise.race([frame.load(runtime), frame.lost]));
    if (frame !== this.frame) await this.load(runtime);
  }

  /** Resolves when a worker is ready. From then on one is always kept spare. */
  async keepWarm(runtime: RuntimeName): Promise<void> {
    await this.request(runtime, () => {}, { forProgram: false });
    this.keptWarm.add(runtime);
  }

  expect(runtime: RuntimeName, count: number): void {
    const expectation = { count: Math.min(count, AHEAD.workers) };
    this.expected.set(runtime, expectation);
    wallClock.setTimer(AHEAD.keptMs, () => (expectation.count = 0));
    // Whoever asks for a worker will hear why the runtime cannot be loaded.
    this.load(runtime).then(
      () => this.balance(runtime),
      () => {},
    );
  }

  acquire(runtime: RuntimeName, listener: WorkerListener): Promise<ProcessWorker> {
    return this.request(runtime, (worker) => {
      const expectation = this.expected.get(runtime);
      if (expectation?.count) expectation.count--;
      Object.assign(worker, { state: "leased", used: true, listener });
      return {
        post: (message) => (this.lastWoken = worker).port.postMessage(message),
        release: (state) => this.release(worker, state),
      };
    });
  }

  /** Replaces the frame if it has crashed. */
  checkFrame(): Promise<void> {
    return (this.frameChecked = this.frameChecked.then(async () => {
      const { frame } = this;
      if (!(await frame.isAlive()) && frame === this.frame) this.replaceFrame(FRAME_CRASHED);
    }));
  }

  /** Ends every program, and tells each the reason. The one that ran last hears first, since a check blames it. */
  replaceFrame(reason: string): void {
    const workers = [...this.workers].sort((a, b) => Number(b === this.lastWoken) - Number(a === this.lastWoken));
    this.workers.clear();
    for (const worker of workers) this.remove(worker, reason);
    this.frame.abandon();
    this.frame = this.connect();
    for (const request of this.requests) {
      this.load(request.runtime).then(() => this.balance(request.runtime), request.refuse);
    }
  }

  discardUsed(): void {
    for (const worker of this.workers) if (worker.used) this.remove(worker, "its run was over.");
  }

  private async request<Result>(
    runtime: RuntimeName,
    take: (worker: PooledWorker) => Result,
    { forProgram } = { forProgram: true },
  ): Promise<Result> {
    await this.load(runtime);
    const granted = new Promise<Result>((resolve, reject) => {
      const request: Request = {
        runtime,
        forProgram,
        grant: (worker) => this.requests.delete(request) && resolve(take(worker)),
        refuse: (error) => this.requests.delete(request) && reject(error),
      };
      this.requests.add(request);
      this.balance(runtime);
    });
    return this.watchingFrame(granted);
  }

  private watchingFrame<Result>(answer: Promise<Result>): Promise<Result> {
    const timer = setInterval(() => void this.checkFrame(), FRAME_CHECK_MS);
    return answer.finally(() => clearInterval(timer));
  }

  private release(worker: PooledWorker, state: Parameters<ProcessWorker["release"]>[0]): void {
    if (!this.workers.has(worker)) return;
    worker.listener = undefined;
    if (state === "busy") {
      void this.checkFrame();
      return this.retire(worker, "");
    }
    if (state === "unused") return this.receive(worker, { type: "ready" });
    if (state === "waiting") worker.port.postMessage({ type: "kill" });
    worker.state = "resetting";
    worker.deadline = fairWatchdog(RESET_SECONDS, () => this.receive(worker, { type: "spent" }));
  }

  /** Hands idle workers to those who wait, and starts as many more as are needed. */
  private balance(runtime: RuntimeName): void {
    const inState = (...states: PooledWorker["state"][]): PooledWorker[] =>
      [...this.workers].filter((worker) => worker.runtime === runtime && states.includes(worker.state));
    const waiting = (): Request[] => [...this.requests].filter((request) => request.runtime === runtime);

    for (const request of waiting()) {
      const [worker] = inState("idle");
      if (worker) request.grant(worker);
    }
    const expected = this.expected.get(runtime)?.count ?? 0;
    for (const worker of inState("idle").slice(Math.max(MAX_IDLE_PER_RUNTIME, expected))) this.remove(worker);
    const wanted = Math.max(expected, waiting().length + (this.keptWarm.has(runtime) ? 1 : 0));
    const awaited = Math.max(expected, waiting().filter(({ forProgram }) => forProgram).length);
    for (let coming = inState("starting", "idle", "resetting").length; coming < wanted; coming++) {
      this.start(runtime, coming >= awaited);
    }
  }

  private start(runtime: RuntimeName, isSpare: boolean): void {
    const { port1, port2 } = new MessageChannel();
    const worker: PooledWorker = { id: ++this.lastId, runtime, port: port1, state: "starting", used: false };
    const fail = (reason: string): void => this.receive(worker, { type: "spent", reason });
    this.workers.add(worker);
    worker.deadline = wallClock.setTimer(START_TIMEOUT_MS, () => fail("it took too long"));
    port1.addEventListener("message", ({ data }) => this.receive(worker, parseWorkerMessage(data)));
    port1.start();
    this.frame.start(worker.id, runtime, port2, isSpare).catch((error: unknown) => fail(String(error)));
  }

  private receive(worker: PooledWorker, message: FromWorker): void {
    if (!this.workers.has(worker)) return;
    if (message.type === "spent") return this.retire(worker, message.reason ?? "its runtime broke down.");
    if (message.type !== "ready") return worker.listener?.message(message);
    if (worker.listener) return this.retire(worker, "it broke the machine's protocol.");
    worker.deadline?.cancel();
    worker.state = "idle";
    this.balance(worker.runtime);
  }

  private retire(worker: PooledWorker, reason: string): void {
    this.remove(worker, reason);
    if (worker.state !== "starting") return this.balance(worker.runtime);
    // Starting another would only fail again.
    this.keptWarm.delete(worker.runtime);
    this.expected.delete(worker.runtime);
    const error = new Error(`The runtime could not start: ${reason}`);
    for (const request of this.requests) if (request.runtime === worker.runtime) request.refuse(error);
  }

  private remove(worker: PooledWorker, reason = ""): void {
    this.workers.delete(worker);
    worker.deadline?.cancel();
    worker.port.close();
    this.frame.terminate(worker.id);
    worker.listener?.failed(reason);
  }
}
