// Keeps the browser's work and the server's in step. Nothing is queued: what is to be sent is whatever differs from
// the server's copy, so a closed tab or a lost answer loses nothing.

import { dequal } from "dequal";
import { createStore } from "zustand";
import {
  CLASS_LIMITS,
  CLASS_PATHS,
  isTooLargeToSave,
  type CoachNotes,
  type SyncPoint,
  type SyncReply,
  type SyncRequest,
} from "../../../sandbox/lesson/class";
import { pack, unpack } from "../../../sandbox/lesson/work/packed";
import { isOutput, type Entry } from "../../../sandbox/lesson/work/saved";
import type { WorkStorage } from "../../work/storage/storage";
import { request, RequestError } from "../request";

const DELAY_MS = { change: 1000, retry: 5000, idle: 15_000, patience: 120_000 };
const BATCH_CHARACTERS = 2 ** 20;
/** A larger log or database that a program made stays in the browser. */
const OUTPUT_CHARACTERS = 2 ** 18;

export interface SyncStatus {
  state: "saved" | "saving" | "offline" | "refused";
  problem?: string;
}

export class Sync {
  readonly status = createStore<SyncStatus>(() => ({ state: "saving" }));
  /** What the server is known to hold, or is never to be sent. */
  #settled = new Map<string, Entry>();
  #tooLarge = new Set<string>();
  #point: SyncPoint | undefined;
  #coach: CoachNotes | undefined;
  #running: Promise<void> | undefined;
  #next: { timer: ReturnType<typeof setTimeout>; at: number } | undefined;

  constructor(
    private readonly student: string,
    private readonly storage: Pick<WorkStorage, "saved" | "merge" | "subscribe">,
  ) {}

  start(): Promise<void> {
    this.storage.subscribe((keys) => {
      if (keys.length === 0 || this.#running) return;
      if (this.status.getState().state === "saved") this.status.setState({ state: "saving" });
      this.#schedule(DELAY_MS.change);
    });
    addEventListener("online", () => void this.now());
    document.addEventListener("visibilitychange", () => void this.now());
    return this.now();
  }

  tell(coach: CoachNotes): void {
    this.#coach = coach;
    this.#schedule(DELAY_MS.change);
  }

  /** One exchange. It never rejects: `status` says how it went. */
  now(): Promise<void> {
    return (this.#running ??= this.#exchange()
      .then(
        () => this.#report(),
        (error: Error) => this.#reportFailure(error),
      )
      .finally(() => (this.#running = undefined)));
  }

  async #exchange(): Promise<void> {
    const sent = this.#point ? this.#batch() : new Map<string, Entry>();
    const coach = this.#coach;
    const body: SyncRequest = { student: this.student, since: this.#point, changes: pack(sent), coach };
    const signal = AbortSignal.timeout(DELAY_MS.patience);
    const { point, changes } = await request<SyncReply>("POST", `${CLASS_PATHS.studentApi}/sync`, body, signal);
    const theirs = unpack(changes);
    this.#settled = point.run === this.#point?.run ? new Map([...this.#settled, ...sent, ...theirs]) : theirs;
    this.#point = point;
    if (coach === this.#coach) this.#coach = undefined;
    this.storage.merge(theirs);
  }

  #batch(): Map<string, Entry> {
    const batch = new Map<string, Entry>();
    let characters = 0;
    for (const [key, entry] of this.storage.saved) {
      if (dequal(entry, this.#settled.get(key))) continue;
      const size = JSON.stringify(entry).length;
      this.#tooLarge.delete(key);
      if (isOutput(key, entry) ? size > OUTPUT_CHARACTERS : isTooLargeToSave(key, entry, size)) {
        this.#settled.set(key, entry);
        if (!isOutput(key, entry)) this.#tooLarge.add(key);
      } else if (batch.set(key, entry).size === CLASS_LIMITS.entriesInSave || (characters += size) > BATCH_CHARACTERS)
        break;
    }
    return batch;
  }

  #report(): void {
    const hasMore = this.#batch().size > 0;
    const [large] = this.#tooLarge;
    const problem = large && `${large} is too large for the class's server, and is saved only in this browser.`;
    this.status.setState({ state: problem ? "refused" : hasMore ? "saving" : "saved", problem });
    this.#schedule(hasMore || this.#coach ? DELAY_MS.change : DELAY_MS.idle);
  }

  #reportFailure(error: Error): void {
    const isRefused = error instanceof RequestError && error.status > 0;
    const problem = `${error.message} Your work is kept in this browser, and is sent when it can be.`;
    this.status.setState({ state: isRefused ? "refused" : "offline", problem });
    // Spread out, so that a whole class does not come back in the same second.
    this.#schedule(DELAY_MS.retry * (0.5 + Math.random()));
  }

  #schedule(delay: number): void {
    const at = performance.now() + delay;
    if (this.#next && this.#next.at <= at) return;
    clearTimeout(this.#next?.timer);
    const timer = setTimeout(() => {
      this.#next = undefined;
      void this.now();
    }, delay);
    this.#next = { timer, at };
  }
}
