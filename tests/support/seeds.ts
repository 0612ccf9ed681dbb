// Seeded tests make the same cases on every run. WARREN_SEED=N makes others.

function wholeNumber(variable: string, usual: number): number {
  const text = process.env[variable] || `${usual}`;
  if (!/^\d{1,9}$/.test(text))
    throw new Error(`${variable} must be a whole number of at most nine digits, not "${text}".`);
  return Number(text);
}

export const SEED = wholeNumber("WARREN_SEED", 1);

export function seeds(count: number): number[] {
  return Array.from({ length: count }, (_, index) => SEED + index);
}

/** For the long simulations, whose number of runs WARREN_SEEDS can change. */
export function simulationSeeds(usualCount: number): number[] {
  return seeds(wholeNumber("WARREN_SEEDS", usualCount));
}
