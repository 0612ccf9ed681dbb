import { lookup } from "mrmime";
import { readFileSync } from "node:fs";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import path from "node:path";
import sirv from "sirv";
import { EMBEDDER_POLICY } from "../../sandbox/lesson/site";
import { serveBundle } from "../packages/serve-bundles";
import { ASSETS_DIR } from "../paths";
import { pageHtml, requireShell, SHELL_STATIC_DIR, withBasePath } from "./shell";

const ASSETS_PATH = "/assets";

export function pathOf(request: IncomingMessage): string {
  return (request.url ?? "/").split("?")[0]!;
}

/** The type follows from `name`'s extension. */
export function send(response: ServerResponse, status: number, name: string, body: string | Buffer): void {
  const type = lookup(name) ?? "application/octet-stream";
  response.writeHead(status, {
    "Content-Type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
    "Content-Length": Buffer.byteLength(body),
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
  });
  response.end(body);
}

function readScript(address: string): string | undefined {
  if (!/^\/_next(\/[\w~-][\w.~-]*)+\.(js|css)$/.test(address)) return undefined;
  try {
    return withBasePath(readFileSync(path.join(SHELL_STATIC_DIR, address), "utf8"), "");
  } catch {
    return undefined;
  }
}

/** Serves the shell's scripts, styles and fonts and the sandbox's assets, at the root of a server. */
export function staticHandler(): (request: IncomingMessage, response: ServerResponse, notFound: () => void) => void {
  requireShell();
  // `dev` looks at the disk on each request, so a server outlives a rebuild.
  const options = { dev: true, etag: true, extensions: [] };
  const assets = sirv(ASSETS_DIR, options);
  const shell = sirv(SHELL_STATIC_DIR, options);

  return (request, response, notFound) => {
    const address = pathOf(request);
    const script = readScript(address);
    if (script !== undefined) return send(response, 200, address, script);
    if (!address.startsWith(`${ASSETS_PATH}/`)) return shell(request, response, notFound);
    request.url = address.slice(ASSETS_PATH.length);
    response.setHeader(...EMBEDDER_POLICY);
    if (!serveBundle(request, response)) assets(request, response, notFound);
  };
}

/** Serves one page of the shell at `/`, with no course. */
export function shellHandler(page: "broker"): RequestListener {
  const serveStatic = staticHandler();
  return (request, response) => {
    if (pathOf(request) !== "/") return serveStatic(request, response, () => send(response, 404, "txt", "Not found\n"));
    send(response, 200, "html", pageHtml(page, { title: "Warren broker" }, { mode: "live", version: "live" }, ""));
  };
}
