// A look through a program's files before it starts, for what cannot be arranged once it runs.

import type { PackageFiles } from "./package-files";
import { isPath, packageNameOf, type Resolver } from "./resolve";

/** Without a specifier, it has matched a call whose argument is computed. */
const IMPORT =
  /\b(?:require(?:\.resolve)?|import(?:\.meta\.resolve)?)\s*\(\s*(?:["'`]([^"'`$\n]+)["'`]\s*[,)])?|\b(?:from|import)\s*["']([^"'\n]+)["']|\bcreateRequire\b/g;

export interface Needs {
  /** It may use a package that has to be downloaded. */
  bundles: boolean;
  /** It names `AsyncLocalStorage`, so each `await` has to carry the context. */
  asyncContext: boolean;
}

/** `entries` are the paths and texts of the files with which the program starts. */
export function survey(entries: Map<string, string>, resolver: Resolver, packages: PackageFiles): Needs {
  const needs: Needs = { bundles: false, asyncContext: false };
  for (const [path, source] of entries) {
    needs.asyncContext ||= source.includes("AsyncLocalStorage");
    for (const [, called, specifier = called] of source.matchAll(IMPORT)) {
      if (specifier === undefined || /^#|^file:|node_modules\//.test(specifier)) {
        needs.bundles = true;
        continue;
      }
      const owner = packages.named(packageNameOf(specifier));
      needs.bundles ||= owner?.bundle !== undefined;
      const file = isPath(specifier)
        ? resolver.find(specifier, path, "require")
        : !owner && resolver.findAlias(specifier, path);
      if (file && !entries.has(file) && !file.endsWith(".json")) entries.set(file, resolver.read(file)!);
    }
  }
  return needs;
}
