import type { SourceLocation } from "./values";

/** What the coach says about one mistake. Text is plain, with `backticks` around code. */
export interface Note {
  /** The rule, such as `transient-queue`. */
  id: string;
  severity: "error" | "warning" | "tip";
  title: string;
  /** What happened, why, and the fix in the learner's language. */
  message: string;
  at: number;
  source?: SourceLocation;
  /** Where two lines disagree, either may be the wrong one. This is the second. */
  otherSource?: SourceLocation;
}
