import type { SiteInfo } from "../../sandbox/lesson/site";

/** "" or "/path". The shell is built with a placeholder here, which the CLI fills in. */
export const BASE_PATH = process.env.NEXT_PUBLIC_BASE_PATH ?? "";

let info: SiteInfo | undefined;

/** What the CLI wrote into this page. */
export function siteInfo(): SiteInfo {
  const json = (): string | undefined =>
    globalThis.document?.querySelector<HTMLMetaElement>("meta[name=warren]")?.content;
  return (info ??= JSON.parse(json() ?? '{ "mode": "static", "version": "" }') as SiteInfo);
}

export function worksOffline(): boolean {
  return ["static", "class"].includes(siteInfo().mode);
}

/** The address of `path`, which starts with `/`, within this site. */
export function sitePath(path: string): string {
  // A learning system serves files, and not a folder's index.
  const needsIndex = siteInfo().mode === "scorm" && !path.startsWith("/assets/");
  return BASE_PATH + (needsIndex ? path.replace(/\/(?=#|$)/, "/index.html") : path);
}
