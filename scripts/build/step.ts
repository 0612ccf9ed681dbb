import { build, type BuildOptions } from "esbuild";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const DIST = path.join(ROOT, "dist");
/** A built site serves this folder as `<base>/assets/`. */
export const ASSETS = path.join(DIST, "assets");

/** A step is skipped while nothing has changed that it bundled, that its own script imports, or that it lists. */
export interface BuildStep {
  /** Files and folders, from the root, that the step reads without a bundler. */
  reads?: string[];
  /** Modules that another tool compiles. What they import counts too. */
  compiles?: string[];
  /** The folder that the step alone writes. */
  output: string;
  /** Resolves to a warning if the output is usable but incomplete; the step then runs again next time. */
  run(): Promise<string | void>;
}

/** The files, from the root, that have gone into bundles. */
export const bundled = new Set<string>();

export async function bundle(options: BuildOptions): Promise<void> {
  const { metafile } = await build({ absWorkingDir: ROOT, bundle: true, ...options, metafile: true });
  for (const file of Object.keys(metafile.inputs)) bundled.add(file);
}

export function bundleForBrowser(options: BuildOptions): Promise<void> {
  return bundle({ format: "iife", target: "es2023", minify: true, ...options });
}
