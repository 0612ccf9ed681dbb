import { createReadStream } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { bundleFileAt } from "./cache";

/** For a request whose path starts at the assets. Says whether it was for a bundle. */
export function serveBundle(request: IncomingMessage, response: ServerResponse): boolean {
  const file = bundleFileAt(request.url ?? "");
  if (!file) return false;
  response.writeHead(200, { "Content-Type": "application/zip", "Cache-Control": "max-age=31536000, immutable" });
  // A page that goes away in the middle is nobody's error.
  pipeline(createReadStream(file), response, () => {});
  return true;
}
