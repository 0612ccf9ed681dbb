// Between `warren work` and its page.

import type { CheckResult, Verdict } from "../../grader/verdict";

/** Each takes a POST of JSON. `check` answers with a line for each `CheckUpdate`, and `handIn` with a zip. */
export const DESK_PATHS = { check: "/desk/check", handIn: "/desk/hand-in" };

export type CheckUpdate = { result: CheckResult } | { verdict: Verdict } | { failure: string };
