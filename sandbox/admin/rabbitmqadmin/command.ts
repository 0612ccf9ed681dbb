export interface AdminCommand {
  version: 1 | 2;
  /** Such as `host` and `format`, by long name. A switch has the value "true". */
  settings: Map<string, string>;
  /** A key of `OPERATIONS`, or `help`, `list`, `export` or `import`. */
  action: string;
  /** For `list`, the type and any columns. For definitions, the file. */
  words: string[];
  values: Map<string, string>;
}

export class AdminError extends Error {}

export function usageError(problem: string): AdminError {
  return new AdminError(`\nERROR: ${problem}\n\nrabbitmqadmin --help for help\n`);
}
