// Keeps one whole version of the site for offline use.
//
// `warren build` puts the hash of every file at the head of this script, so publishing changes it, and the browser
// installs the new worker beside the old. A worker is installed only once it holds all the files that the host gives,
// and answers from those, so a page never mixes two versions.

import { EMBEDDER_POLICY, OPENER_POLICY, SITE_PATHS, type OfflineManifest } from "../../sandbox/lesson/site";
import { StoredSite } from "./stored-site";
import type { UpdateRequest } from "./update-request";

// The project compiles with the DOM's types, which cannot be loaded together with a worker's.
interface WorkerEvent {
  request: Request;
  data: UpdateRequest;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Response | Promise<Response>): void;
}

declare const MANIFEST: OfflineManifest;
declare const self: {
  registration: { scope: string };
  clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: boolean }): Promise<{ url: string }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const site = new StoredSite(scope, MANIFEST);

/** A browser asks for video and audio piece by piece. */
async function partOf(stored: Response, range: RegExpExecArray, headers: Headers): Promise<Response> {
  const whole = await stored.blob();
  const [, first, last] = range;
  const start = first ? Number(first) : Math.max(0, whole.size - Number(last));
  const end = first && last ? Math.min(Number(last) + 1, whole.size) : whole.size;
  if (start >= end) return new Response(null, { status: 416, headers: { "Content-Range": `bytes */${whole.size}` } });
  headers.delete("Content-Encoding");
  headers.set("Content-Length", String(end - start));
  headers.set("Content-Range", `bytes ${start}-${end - 1}/${whole.size}`);
  return new Response(whole.slice(start, end), { status: 206, headers });
}

/** A static host sends no isolation headers, so they are added here. */
async function answer(path: string, request: Request): Promise<Response> {
  const stored = await site.read(path);
  if (!stored.ok) return stored;
  const headers = new Headers(stored.headers);
  const isolated = MANIFEST.isolated.includes(path.replace(/index\.html$/, ""));
  if (isolated) headers.set(...OPENER_POLICY);
  if (isolated || path.endsWith(".js")) headers.set(...EMBEDDER_POLICY);
  const range = /^bytes=(\d*)-(\d*)$/.exec(request.headers.get("Range") ?? "");
  return range ? partOf(stored, range, headers) : new Response(stored.body, { headers });
}

async function takeOver(request: UpdateRequest): Promise<void> {
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  if (request === "now" || pages.filter(({ url }) => url.startsWith(scope)).length <= 1) await self.skipWaiting();
}

self.addEventListener("install", (event) => event.waitUntil(site.install()));
self.addEventListener("activate", (event) =>
  event.waitUntil(site.removeOtherVersions().then(() => self.clients.claim())),
);
self.addEventListener("message", (event) => event.waitUntil(takeOver(event.data)));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const url = request.url.replace(/[?#].*/, "");
  const path = site.paths.get(url.replace(/\/$/, "/index.html"));
  // What is not ours, such as another course below this one's path, goes to the network.
  if (path) event.respondWith(answer(path, request));
  else if (site.paths.has(`${url}/index.html`)) event.respondWith(Response.redirect(`${url}/`));
  else if (url === scope + SITE_PATHS.notStored.slice(1))
    event.respondWith(site.missing().then((paths) => Response.json(paths)));
});
