/** States what Warren's own code keeps true. No input can break it, so a failure is a bug, and is best stopped at once. */
export function invariant(holds: boolean, what: string): asserts holds {
  if (!holds) throw new Error(`Warren has a bug: it should always hold that ${what}.`);
}
