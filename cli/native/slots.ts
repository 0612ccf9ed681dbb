// When a check may begin. Checks mostly wait, so many run side by side. What takes the processor is starting a program.

import { availableParallelism, totalmem } from "node:os";

/** `calm` begins only when no first try runs and no program is starting. `alone` has the computer to itself. */
export type Company = "together" | "calm" | "alone";

const ORDER: Company[] = ["together", "calm", "alone"];
const MEGABYTES_PER_CHECK = 200;
/** Long enough for the check before to have started its first program. */
const SPACING_MS = { together: 100, calm: 1000, alone: 100 };

export interface Slot {
  company: Company;
  /** How many of its programs are starting. */
  starting: number;
}

export function checksAtOnce(): number {
  const megabytes = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  return Math.max(1, Math.min(Math.floor(megabytes / 2 / MEGABYTES_PER_CHECK), 24 * availableParallelism()));
}

export class Slots {
  private readonly running = new Set<Slot>();
  private readonly waiting: { slot: Slot; begin: () => void }[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(readonly most: number) {}

  async take<Result>(company: Company, work: (slot: Slot) => Promise<Result>): Promise<Result> {
    const slot = { company, starting: 1 };
    await new Promise<void>((begin) => {
      this.waiting.push({ slot, begin });
      this.waiting.sort((a, b) => ORDER.indexOf(a.slot.company) - ORDER.indexOf(b.slot.company));
      if (!this.timer) this.admit();
    });
    try {
      return await work(slot);
    } finally {
      this.running.delete(slot);
    }
  }

  private hasRoomFor({ company }: Slot): boolean {
    const running = [...this.running];
    if (running.length === 0) return true;
    if (running.length >= this.most || company === "alone" || running.some((slot) => slot.company === "alone"))
      return false;
    const starting = running.reduce((sum, slot) => sum + slot.starting, 0);
    if (company === "together") return starting < availableParallelism();
    return starting === 0 && running.every((slot) => slot.company === "calm");
  }

  private admit(): void {
    const [next] = this.waiting;
    this.timer = undefined;
    if (!next) return;
    const fits = this.hasRoomFor(next.slot);
    if (fits) {
      this.waiting.shift();
      this.running.add(next.slot);
      next.begin();
    }
    this.timer = setTimeout(() => this.admit(), SPACING_MS[fits ? next.slot.company : "together"]);
  }
}
