// Where bundles lie: those of the bundled course come with Warren, and all others are in the user's cache.

import envPaths from "env-paths";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { BUNDLE_FOLDER } from "../../sandbox/packages/package";
import { PACKAGE_DIR } from "../paths";
import { UserError } from "../user-error";

const SHIPPED_DIR = path.join(PACKAGE_DIR, "dist");

/** There, with the reason, if the build could not fetch the bundled course's packages. */
export const UNAVAILABLE_NOTE = path.join(SHIPPED_DIR, BUNDLE_FOLDER, "unavailable.txt");

export function cacheDir(): string {
  return path.resolve(process.env["WARREN_CACHE"] || envPaths("warren", { suffix: "" }).cache);
}

/** `name` is a path such as `packages/flask-3.1.3-0a1b2c3d.zip`. */
export function findCached(name: string): string | undefined {
  return [SHIPPED_DIR, cacheDir()].map((dir) => path.join(dir, name)).find(existsSync);
}

/** The file behind the path of a request for an asset, if that names a bundle that is here. */
export function bundleFileAt(assetPath: string): string | undefined {
  return new RegExp(`^/${BUNDLE_FOLDER}/\\w[\\w.+-]*\\.zip$`).test(assetPath) ? findCached(assetPath) : undefined;
}

/** Whole or not at all, since several commands may share the file. */
export function writeWhole(file: string, data: string | Uint8Array): void {
  const unfinished = `${file}.${randomUUID()}~`;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(unfinished, data);
    renameSync(unfinished, file);
  } catch (cause) {
    throw new UserError(`${file} cannot be written (${(cause as Error).message}).`);
  }
}

export function store(name: string, data: string | Uint8Array): void {
  writeWhole(path.join(cacheDir(), name), data);
}
