import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";

/** Ends a request. The message is shown to whoever made it. */
export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toFixed(2))} MB`;
}
