/** Ends the command line or script, with a message from the shell. */
export class ShellError extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}

/** Bash has this, so it is no mistake of the script's. */
export class UnsupportedError extends ShellError {
  constructor(readonly feature: string) {
    super(`this shell does not have ${feature}. Type "help" to see what it has.`, 2);
  }
}

export function unsupported(feature: string): ShellError {
  return new UnsupportedError(feature);
}

/** How a signal, `exit`, `return`, `break` and `continue` leave the commands around them. */
export class Jump extends Error {
  constructor(
    readonly kind: "signal" | "exit" | "return" | "break" | "continue",
    /** The exit status, or the number of loops to leave. */
    readonly value: number,
  ) {
    super(kind);
  }
}

/** The status of a function or a sourced file, which `return` may end early. */
export async function untilReturn(body: Promise<number>): Promise<number> {
  try {
    return await body;
  } catch (error) {
    if (error instanceof Jump && error.kind === "return") return error.value;
    throw error;
  }
}
