// The service worker's copy of one version of the site.
//
// A file is kept under its hash once it is verified. One that the host refuses or rewrites must not hold students on
// the old version, so it is asked for each time, and what the host last gave serves when there is no connection.

import { toBase64 } from "../../sandbox/bytes/base64";
import type { OfflineManifest } from "../../sandbox/lesson/site";

const DOWNLOADS_AT_ONCE = 4;
/** While the host has a file of an older version, an upload is under way. After this long it is not. */
const LONGEST_UPLOAD_MS = 60 * 60_000;

async function hashOf(response: Response): Promise<string> {
  return toBase64(new Uint8Array(await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer())));
}

export class StoredSite {
  /** By address. */
  readonly paths: Map<string, string>;
  private readonly onFirstUse: Set<string>;
  private readonly cachePrefix: string;
  private readonly cacheName: string;

  constructor(
    private readonly scope: string,
    private readonly manifest: OfflineManifest,
  ) {
    this.paths = new Map(Object.keys(manifest.files).map((path) => [this.urlOf(path), path]));
    this.onFirstUse = new Set(manifest.onFirstUse);
    this.cachePrefix = `warren ${scope} `;
    this.cacheName = this.cachePrefix + manifest.version;
  }

  /** Rejects if the connection fails, or in the middle of an upload. */
  async install(): Promise<void> {
    const remaining = this.paths.values();
    const drain = async (): Promise<void> => {
      for (const path of remaining) {
        // A file that an earlier version or an interrupted install fetched is not fetched again.
        const known = await caches.match(this.keyOf(path));
        if (known) await this.keep(this.keyOf(path), known);
        else if (this.onFirstUse.has(path)) await this.keepIfUsed(path);
        else await this.download(path, true);
      }
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, drain));
  }

  async removeOtherVersions(): Promise<void> {
    const others = (await caches.keys()).filter((name) => name.startsWith(this.cachePrefix) && name !== this.cacheName);
    await Promise.all(others.map((name) => caches.delete(name)));
  }

  async read(path: string): Promise<Response> {
    const verified = await caches.match(this.keyOf(path));
    return verified ?? this.download(path, false).catch(async () => (await this.unverified(path)) ?? Response.error());
  }

  /** The paths that would not be there offline, once each has been asked for again. */
  async missing(): Promise<string[]> {
    const keys = new Set((await (await caches.open(this.cacheName)).keys()).map(({ url }) => url));
    const lacking: string[] = [];
    for (const path of this.paths.values()) {
      const isStored = keys.has(this.keyOf(path)) || keys.has(this.keyOf(path, "unverified"));
      if (!isStored && !this.onFirstUse.has(path) && !(await this.read(path)).ok) lacking.push(path);
    }
    return lacking;
  }

  /** A program may have used it before this worker was there. */
  private async keepIfUsed(path: string): Promise<void> {
    const used = await fetch(this.urlOf(path), { cache: "only-if-cached", mode: "same-origin" }).catch(() => undefined);
    if (used && (await this.judge(path, used)) === "right") await this.keep(this.keyOf(path), used);
  }

  private async download(path: string, isInstalling: boolean): Promise<Response> {
    let response = await fetch(this.urlOf(path));
    let kind = await this.judge(path, response);
    if (kind !== "right") {
      // The query gets past a host's own cache too.
      response = await fetch(`${this.urlOf(path)}?v=${this.manifest.version}`, { cache: "reload" });
      kind = await this.judge(path, response);
    }
    if (kind === "older" && isInstalling && (await this.mayBeUploading())) {
      throw new Error(`${path} is not yet that of version ${this.manifest.version}.`);
    }
    if (kind === "refused") return response;
    const kept = this.keep(this.keyOf(path, kind === "right" ? undefined : "unverified"), response.clone());
    // With the disk full, a page still gets its file.
    await (isInstalling ? kept : kept.catch(() => {}));
    return response;
  }

  private async judge(path: string, response: Response): Promise<"right" | "refused" | "older" | "rewritten"> {
    if (!response.ok) return "refused";
    // Many hosts rewrite pages, so a page is known by the version that it names.
    if (path.endsWith(".html") && !path.startsWith("/course/")) {
      const html = await response.clone().text();
      if (html.includes(this.manifest.version)) return "right";
      return /<meta name="?warren/.test(html) ? "older" : "rewritten";
    }
    const hash = await hashOf(response);
    if (hash === this.manifest.files[path]) return "right";
    return (await caches.match(this.keyOf(path, hash))) ? "older" : "rewritten";
  }

  private async mayBeUploading(): Promise<boolean> {
    const key = `${this.scope}?first-tried`;
    const firstTried = await caches.match(key, { cacheName: this.cacheName });
    if (firstTried) return Date.now() - Number(await firstTried.text()) < LONGEST_UPLOAD_MS;
    await this.keep(key, new Response(String(Date.now())));
    return true;
  }

  private unverified(path: string): Promise<Response | undefined> {
    return caches.match(this.keyOf(path, "unverified"), { cacheName: this.cacheName });
  }

  private async keep(key: string, response: Response): Promise<void> {
    await (await caches.open(this.cacheName)).put(key, response);
  }

  private urlOf(path: string): string {
    return this.scope + path.slice(1).split("/").map(encodeURIComponent).join("/");
  }

  private keyOf(path: string, hash = this.manifest.files[path]!): string {
    return `${this.urlOf(path)}?${encodeURIComponent(hash)}`;
  }
}
