/** docs/shell.md lists these. */
export const SHELL_LIMITS = {
  words: 100_000,
  sequence: 1_000_000,
  textLength: 4 * 1024 * 1024,
  /** Functions, scripts and substitutions inside each other. */
  depth: 100,
  /** Pipeline stages, subshells and scripts of one line that run at once. */
  subshells: 200,
  backgroundJobs: 50,
  historyLines: 500,
} as const;
