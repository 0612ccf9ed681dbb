import { ToolError } from "../shell/tool-error";

export function daemonError(message: string, status = 1): ToolError {
  return new ToolError(`Error response from daemon: ${message}`, status);
}

/** What was asked for would work on Docker. A check that meets this is not gradable. */
export class NotSimulated extends ToolError {
  constructor(
    /** As words that follow "needs", such as "the image postgres:17". */
    readonly feature: string,
    message: string,
  ) {
    super(message);
  }
}
