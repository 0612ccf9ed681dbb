/** Ends one command. The shell prints the message as it is, so it should start with the command's name. */
export class ToolError extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}
