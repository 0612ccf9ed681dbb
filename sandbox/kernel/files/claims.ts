// In a live terminal processes run at once, each on its own copy of the files. Two of them must not both take one lock,
// or both make, remove or rename one name. So a process first claims the name or the file's locks. With the claim it
// gets the latest files, and it keeps the claim until its turn ends. Programs that share nothing never wait.
//
// A runtime that cannot wait in the middle of a turn claims, as the turn starts, what it has needed before and
// ANY_CLAIM. That one yields after a while, or a long computation would hold up programs that it shares nothing with.

import type { Clock, Timer } from "../../time/clock";
import type { Workers } from "../workers";
import type { Volume } from "./inode";
import { ANY_CLAIM } from "./protocol";

/** With the watchdog's head start, about a second on an idle computer, and longer on a busy one. */
const PATIENCE_SECONDS = 0.5;
/** One who waits gets the latest files this often, since they may show that its call simply fails. */
const REFRESH_MS = 25;

/** One process, for the length of a turn. */
export interface Claimant {
  /** Those that its host shows. It can share nothing with a process that has none of them. */
  readonly volumes: readonly Volume[];
  /** Brings its files up to date, and tells it what it holds. */
  answer(held: string[]): void;
}

interface Turn {
  held: Set<string>;
  /** Runs from when it first holds up another only because of ANY_CLAIM. */
  patience?: Timer;
  isTooLong?: boolean;
}

export class Claims {
  private readonly turns = new Map<Claimant, Turn>();
  /** In the order of asking. One keeps its place while it asks again and again. */
  private readonly waiting = new Map<Claimant, { keys: string[]; timer?: Timer }>();

  constructor(
    private readonly clock: Clock,
    private readonly workers: Workers,
  ) {}

  beginTurn(claimant: Claimant): void {
    this.turns.set(claimant, { held: new Set() });
  }

  endTurn(claimant: Claimant): void {
    this.waiting.get(claimant)?.timer?.cancel();
    this.waiting.delete(claimant);
    this.turns.get(claimant)?.patience?.cancel();
    if (this.turns.delete(claimant)) this.serve();
  }

  /** It gives up what it holds before it waits, so that no two wait for each other. */
  ask(claimant: Claimant, keys: string[]): void {
    const turn = this.turns.get(claimant);
    if (!turn) return;
    if (keys.length === 0 || this.isFree(claimant, keys)) return this.grant(claimant, keys);
    turn.held.clear();
    const request: { keys: string[]; timer?: Timer } = { keys };
    this.waiting.get(claimant)?.timer?.cancel();
    this.waiting.set(claimant, request);
    request.timer = this.clock.setTimer(REFRESH_MS, () => {
      request.timer = undefined;
      claimant.answer([]);
    });
    this.serve();
  }

  /** Notes what a process used without asking. False if another holds some of it. */
  take(claimant: Claimant, keys: string[]): boolean {
    this.hold(claimant, keys);
    return [...this.turns].every(([other, { held }]) => other === claimant || !keys.some((key) => held.has(key)));
  }

  private serve(): void {
    for (const [claimant, { keys, timer }] of this.waiting) {
      if (timer && this.isFree(claimant, keys)) this.grant(claimant, keys);
    }
  }

  private isFree(claimant: Claimant, keys: string[]): boolean {
    return [...this.turns].every(([other, turn]) => {
      const { held } = turn;
      if (other === claimant || held.size === 0) return true;
      if (keys.some((key) => key !== ANY_CLAIM && held.has(key))) return false;
      if (turn.isTooLong || !(held.has(ANY_CLAIM) || keys.includes(ANY_CLAIM))) return true;
      if (!other.volumes.some((volume) => claimant.volumes.includes(volume))) return true;
      turn.patience ??= this.workers.watchdog(PATIENCE_SECONDS, () => (turn.isTooLong = true), { fair: true });
      return false;
    });
  }

  private grant(claimant: Claimant, keys: string[]): void {
    this.waiting.get(claimant)?.timer?.cancel();
    this.waiting.delete(claimant);
    this.hold(claimant, keys);
    claimant.answer([...this.turns.get(claimant)!.held]);
  }

  private hold(claimant: Claimant, keys: string[]): void {
    const turn = this.turns.get(claimant);
    for (const key of keys) turn?.held.add(key);
  }
}
