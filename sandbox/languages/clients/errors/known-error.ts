/** An error that a client library or the language raises by itself, so the broker never hears of it. */
export interface KnownError {
  /** Matched against `name: message`, and against what a program prints. */
  pattern: RegExp;
  id: string;
  title: string;
  message: string;
  /** A right program may catch this one and print it. */
  onlyUncaught?: boolean;
}
