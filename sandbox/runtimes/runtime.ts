/** The part of a runtime that lives in the isolated frame, where no learner code runs. */
export interface RuntimeLoader<Boot> {
  /** Files in the runtime's asset folder, besides `worker.js`. */
  assets: string[];
  /** Runs once. Its result is posted to each new worker. */
  prepare(assets: Record<string, Blob>): Promise<Boot>;
}

/** The first message to a worker that will run programs. */
export interface BootMessage<Boot> {
  type: "boot";
  port: MessagePort;
  /** No program waits for it yet, so it has time to warm up. */
  isSpare: boolean;
  boot: Boot;
}
