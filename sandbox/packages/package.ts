import type { RuntimeName } from "../events/log-event";
import { descriptorOf, LANGUAGES } from "../languages/languages";

/** One version of a package, as the sandbox knows it before any of its files have been downloaded. */
export interface Package {
  runtime: RuntimeName;
  /** In its registry's normal form. */
  name: string;
  version: string;
  /** The path, among the site's assets, of the archive with its files. Absent for one that is built into its runtime. */
  bundle?: string;
  /** The ids of the packages that it needs. */
  requires?: string[];
  /** The top-level names by which programs import it, where those are not just its name. */
  modules?: string[];
  /** Its console scripts, by name: whatever tells its runtime what to run. */
  commands?: Record<string, string>;
  /** The entry points by which it offers something to other packages, each as `group name = target`. */
  plugins?: string[];
  /** It keeps state that follows asynchronous calls, which its runtime must know before a program starts. */
  asyncContext?: true;
}

/** Within a site's assets. */
export const BUNDLE_FOLDER = "packages";

/** A console script is launched as the program `<this folder>/<name>`, which the runtime finds among the packages. */
export const COMMAND_FOLDER = "/usr/local/bin";

export const BUILT_IN_PACKAGES: Package[] = LANGUAGES.map(descriptorOf).flatMap(({ runtime, packages }) =>
  Object.entries(packages).map(([name, version]) => ({ runtime, name, version })),
);

export function idOf({ name, version }: Pick<Package, "name" | "version">): string {
  return `${name}@${version}`;
}

/** The packages given, and all that they need from `among`, each once. */
export function withRequirements(packages: Package[], among: Package[]): Package[] {
  const byId = new Map(among.toReversed().map((each) => [`${each.runtime} ${idOf(each)}`, each]));
  const found = new Set(packages);
  for (const { runtime, requires = [] } of found) {
    for (const id of requires) {
      const required = byId.get(`${runtime} ${id}`);
      if (required) found.add(required);
    }
  }
  return [...found];
}
