import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { packBundle } from "../../sandbox/runtimes/bundle";
import { LICENSE_FILE, noticeOf } from "./notice";
import type { Bundled, Refused } from "./registry";

export const NODE_BUNDLE_FORMAT = "2";

/** What no program reads: types, source maps and prose. */
const UNREAD = /\.d\.[cm]?ts$|\.(map|md|markdown|flow|tsbuildinfo)$|(^|\/)\.github\//i;
const NATIVE = /\.node$|^binding\.gyp$/;

interface Manifest {
  name: string;
  version: string;
  license?: string | { type?: string };
  author?: string | { name?: string };
  bin?: string | Record<string, string>;
  scripts?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

function whyItCannotRun({ optionalDependencies = {} }: Manifest, files: string[]): string | undefined {
  const native = files.find((file) => NATIVE.test(file));
  if (native) return `it holds native code (${native}), which cannot run in a browser`;
  const binary = Object.keys(optionalDependencies).find((name) => /linux-x64/.test(name));
  // One with a fallback would need no script to look for its binary.
  return binary && files.includes("install.js") ? `it runs a native program (${binary})` : undefined;
}

function commandsOf({ name, bin = {} }: Manifest): Record<string, string> {
  const entries = Object.entries(typeof bin === "string" ? { [name]: bin } : bin);
  return Object.fromEntries(entries.map(([command, file]) => [path.posix.basename(command), path.posix.join(file)]));
}

/** The package's own files, unchanged. */
export function bundleNodePackage(dir: string): Bundled | Refused {
  const read = (file: string): Buffer => readFileSync(path.join(dir, file));
  const files = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(dir, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .toSorted();
  const manifest = JSON.parse(read("package.json").toString().trim()) as Manifest;
  const refusal = whyItCannotRun(manifest, files);
  if (refusal) return { refusal };

  const { name, version, license, author } = manifest;
  const kept = files.filter((file) => !UNREAD.test(file));
  return {
    bytes: packBundle(Object.fromEntries(kept.map((file) => [file, read(file)]))),
    commands: commandsOf(manifest),
    asyncContext:
      kept.some((file) => file.endsWith("js") && /new [\w$.]*AsyncLocalStorage\b/.test(read(file).toString())) ||
      undefined,
    notice: noticeOf(
      `${name} ${version}`,
      typeof license === "object" ? license.type : license,
      typeof author === "object" ? author.name : author,
      files.filter((file) => LICENSE_FILE.test(file)).map(read),
    ),
  };
}
