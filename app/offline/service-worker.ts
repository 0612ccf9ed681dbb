// Keeps one whole version of the site for offline use.
//
// `warren build` puts the hash of every file at the head of this script, so publishing changes it, and the browser
// installs the new worker beside the old. A worker is installed only once it holds all its files, and answers from
// those alone, so a page never mixes two versions.

import { EMBEDDER_POLICY, OPENER_POLICY, type OfflineManifest } from "../../sandbox/lesson/site";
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

const DOWNLOADS_AT_ONCE = 4;
const { scope } = self.registration;
const CACHE_PREFIX = `warren ${scope} `;
const CACHE = CACHE_PREFIX + MANIFEST.version;

const urlOf = (path: string): string => scope + path.slice(1).split("/").map(encodeURIComponent).join("/");
const keyOf = (path: string): string => `${urlOf(path)}?${encodeURIComponent(MANIFEST.files[path]!)}`;
const PATHS = new Map(Object.keys(MANIFEST.files).map((path) => [urlOf(path), path]));
const ON_FIRST_USE = new Set(MANIFEST.onFirstUse);

/** Rejects if the host has another version's file. */
async function download(path: string, cache: RequestCache): Promise<Response> {
  // Some hosts rewrite pages, so a page is known by the version that it names.
  const isPage = path.endsWith(".html") && !path.startsWith("/course/");
  const integrity = isPage ? "" : `sha256-${MANIFEST.files[path]}`;
  const response = await fetch(urlOf(path), {
    cache,
    integrity,
    mode: cache === "only-if-cached" ? "same-origin" : "cors",
  });
  if (!response.ok || (isPage && !(await response.clone().text()).includes(MANIFEST.version))) {
    throw new Error(`${path} is not that of version ${MANIFEST.version}.`);
  }
  return response;
}

/** A file that an earlier version or an interrupted install fetched is not fetched again. */
async function obtain(path: string): Promise<Response> {
  return (await caches.match(keyOf(path))) ?? download(path, "default").catch(() => download(path, "reload"));
}

/** One that a program used under an earlier version, or before this worker was there. */
async function alreadyUsed(path: string): Promise<Response | undefined> {
  return (await caches.match(keyOf(path))) ?? download(path, "only-if-cached").catch(() => undefined);
}

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  const remaining = PATHS.values();
  const drain = async (): Promise<void> => {
    for (const path of remaining) {
      const response = await (ON_FIRST_USE.has(path) ? alreadyUsed(path) : obtain(path));
      if (response) await cache.put(keyOf(path), response);
    }
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, drain));
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function storeIfNew(path: string, response: Response): Promise<void> {
  const cache = await caches.open(CACHE);
  // With the disk full, the program still gets its package.
  if (!(await cache.match(keyOf(path)))) await cache.put(keyOf(path), response.clone()).catch(() => {});
}

/** A static host sends no isolation headers, so they are added here. */
async function answer(path: string): Promise<Response> {
  const stored = await obtain(path);
  if (ON_FIRST_USE.has(path)) await storeIfNew(path, stored);
  const headers = new Headers(stored.headers);
  const isolated = MANIFEST.isolated.includes(path.replace(/index\.html$/, ""));
  if (isolated) headers.set(...OPENER_POLICY);
  if (isolated || path.endsWith(".js")) headers.set(...EMBEDDER_POLICY);
  return new Response(stored.body, { headers });
}

async function takeOver(request: UpdateRequest): Promise<void> {
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  if (request === "now" || pages.filter(({ url }) => url.startsWith(scope)).length <= 1) await self.skipWaiting();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(takeOver(event.data)));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || request.headers.has("Range")) return;
  const url = request.url.replace(/[?#].*/, "");
  const path = PATHS.get(url.replace(/\/$/, "/index.html"));
  // What is not ours, such as another course below this one's path, goes to the network.
  if (path) event.respondWith(answer(path));
  else if (PATHS.has(`${url}/index.html`)) event.respondWith(Response.redirect(`${url}/`));
});
