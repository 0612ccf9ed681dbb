import { ANY_CLAIM } from "../../kernel/files/protocol";

const REMEMBERED = 64;

/** Thrown, before anything has changed, to a runtime that can wait: it asks the machine for these, and tries again. */
export class MustClaim {
  constructor(readonly claims: string[]) {}
}

/** A process's side of kernel/files/claims.ts. */
export class Claimed {
  private held = new Set<string>();
  /** What it has needed lately, oldest first. */
  private readonly usual = new Set<string>();

  get hasNeededAny(): boolean {
    return this.usual.size > 0;
  }

  /** All that a turn is likely to need. */
  get expected(): string[] {
    return [ANY_CLAIM, ...this.usual];
  }

  /** Notes that these are needed, and says whether all are held. */
  need(claims: string[]): boolean {
    for (const claim of claims) {
      this.usual.delete(claim);
      this.usual.add(claim);
      if (this.usual.size > REMEMBERED) this.usual.delete(this.usual.values().next().value!);
    }
    return this.holds(claims);
  }

  holds(claims: string[]): boolean {
    return claims.every((claim) => this.held.has(claim));
  }

  add(claims: string[]): void {
    for (const claim of claims) this.held.add(claim);
  }

  reset(held: string[] = []): void {
    this.held = new Set(held);
  }
}
