const INODES_PER_RANGE = 2 ** 26;

/** What the file systems of one machine have in common: a clock, and inode numbers that none repeats. */
export class Disk {
  private lastId = 0;
  private ranges = 0;

  constructor(readonly clock: { now(): number } = { now: () => 0 }) {}

  nextId(): number {
    return ++this.lastId;
  }

  /** The first of the numbers that one process may give to its inodes. */
  nextRange(): number {
    return ++this.ranges * INODES_PER_RANGE;
  }
}
