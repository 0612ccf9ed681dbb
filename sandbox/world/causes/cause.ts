import type { SourceLocation } from "../../events/values";

/** Why something came about, as the broker's own decisions explain it. Text is plain, with `backticks` around code. */
export interface Cause {
  /** The kind of cause. The coach has a list of those that learners seldom intend. */
  id: string;
  title: string;
  /** What happened, why, and what would change it. */
  message: string;
  /** The lines that brought it about, the likeliest to be wrong first. */
  sources?: (SourceLocation | undefined)[];
}
