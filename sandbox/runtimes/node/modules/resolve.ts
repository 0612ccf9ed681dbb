import { dirname, join, resolve } from "pathe";
import { resolveExports, resolveImports, type PathConditions, type PathConditionsMap } from "resolve-pkg-maps";
import { fileURLToPath } from "../builtins/url";
import { codedError, type CodedError } from "../errors";
import { PACKAGES_DIR } from "../stack";
import { isTypeScript } from "./compile";
import type { PackageFiles } from "./package-files";
import { aliasesOf, compilerOptionsIn, type CompilerOptions } from "./tsconfig";

const EXTENSIONS = ["", ".js", ".json", ".ts"];
const decoder = new TextDecoder();

export type Style = "require" | "import";

interface Manifest {
  name?: string;
  type?: string;
  main?: unknown;
  exports?: PathConditions | null;
  imports?: PathConditionsMap;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** The learner's files. */
export interface Sources {
  isFile(path: string): boolean;
  read(path: string): Uint8Array | undefined;
}

export const isPath = (specifier: string): boolean => /^(\.\.?(\/|$)|\/|file:)/.test(specifier);

export function packageNameOf(specifier: string): string {
  return /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
}

export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** Where a bare name is looked for. The installed packages are in sight from everywhere. */
export function searchPaths(parent: string): string[] {
  const folders = foldersAbove(parent).filter((folder) => !folder.endsWith("/node_modules"));
  return [...new Set([...folders.map((folder) => join(folder, "node_modules")), PACKAGES_DIR])];
}

/** Node's resolution, among the learner's files and the installed packages. */
export class Resolver {
  /** As in Node, a package.json is read once. */
  private readonly manifests = new Map<string, Manifest | undefined>();

  constructor(
    private readonly files: Sources,
    private readonly packages: PackageFiles,
  ) {}

  /** Without a byte-order mark. */
  read(path: string): string | undefined {
    const bytes = this.packages.locate(path) ? this.packages.read(path) : this.files.read(path);
    return bytes && decoder.decode(bytes);
  }

  /** A file's path or, where `imports` leads to one, the name of a built-in module. */
  find(specifier: string, parent: string, style: Style): string | undefined {
    if (specifier.startsWith("#")) return this.findImport(specifier, parent, style);
    if (!isPath(specifier)) return this.findInPackage(specifier, parent, style) ?? this.findAlias(specifier, parent);
    const path = specifier.startsWith("file:") ? fileURLToPath(specifier) : resolve(dirname(parent), specifier);
    if (style === "require" && /(^|\/)\.{0,2}$/.test(specifier)) return this.findInFolder(path);
    return this.findAt(path, parent, style);
  }

  /** The nearest tsconfig.json. */
  tsconfigOf(path: string): { file: string; options: CompilerOptions } | undefined {
    const file = foldersAbove(path)
      .map((folder) => join(folder, "tsconfig.json"))
      .find((each) => this.exists(each));
    return file === undefined ? undefined : { file, options: compilerOptionsIn(file, this.read(file)!) };
  }

  findAlias(specifier: string, parent: string): string | undefined {
    const config = isTypeScript(parent) ? this.tsconfigOf(parent) : undefined;
    const paths = config ? aliasesOf(specifier, config.file, config.options) : [];
    return paths.map((path) => this.findAt(path, parent, "require")).find(Boolean);
  }

  /** Whether a package.json in or above the file's folder lists the package. */
  isDeclared(name: string, file: string): boolean {
    return foldersAbove(file).some((folder) => {
      const { dependencies, devDependencies } = this.manifestIn(folder) ?? {};
      return Object.hasOwn({ ...dependencies, ...devDependencies }, name);
    });
  }

  /** The nearest package.json. */
  scopeOf(file: string): { folder: string; manifest: Manifest } | undefined {
    const folder = foldersAbove(file).find((each) => this.manifestIn(each));
    return folder === undefined ? undefined : { folder, manifest: this.manifestIn(folder)! };
  }

  private findAt(path: string, parent: string, style: Style): string | undefined {
    if (this.exists(path)) return path;
    // TypeScript is written for many loaders, and most of them guess.
    if (style === "import" && !isTypeScript(parent)) return undefined;
    const guess = this.withExtension(path) ?? this.findInFolder(path);
    return guess ?? (isTypeScript(parent) ? this.withExtension(path.replace(/js$/, "ts")) : undefined);
  }

  private withExtension(stem: string): string | undefined {
    return EXTENSIONS.map((extension) => stem + extension).find((file) => this.exists(file));
  }

  private findInFolder(folder: string): string | undefined {
    const main = this.manifestIn(folder)?.main;
    const stems = typeof main === "string" ? [resolve(folder, main), join(folder, main, "index")] : [];
    return [...stems, join(folder, "index")].map((stem) => this.withExtension(stem)).find(Boolean);
  }

  private findInPackage(specifier: string, parent: string, style: Style): string | undefined {
    const name = packageNameOf(specifier);
    const subpath = specifier.slice(name.length + 1);
    const scope = this.scopeOf(parent);
    if (scope?.manifest.name === name && scope.manifest.exports) return this.findExport(scope.folder, subpath, style);
    for (const folder of searchPaths(parent).map((path) => `${path}/${name}`)) {
      if (this.manifestIn(folder)?.exports != null) return this.findExport(folder, subpath, style);
      const found = this.findAt(join(folder, subpath), parent, subpath ? style : "require");
      if (found) return found;
    }
    return undefined;
  }

  private findExport(folder: string, subpath: string, style: Style): string | undefined {
    const targets = inManifest(
      folder,
      () => resolveExports(this.manifestIn(folder)!.exports!, subpath, conditionsFor(style)),
      subpath,
    );
    return targets.map((target) => join(folder, target)).find((file) => this.exists(file));
  }

  private findImport(specifier: string, parent: string, style: Style): string | undefined {
    const { folder, manifest } = this.scopeOf(parent) ?? {};
    if (!manifest?.imports && style === "require") return undefined;
    const [target] = inManifest(folder ?? "", () =>
      resolveImports(manifest?.imports ?? {}, specifier, conditionsFor(style)),
    );
    const isBuiltin = NODE_MODULES.includes(target!) || target!.startsWith("node:");
    return isBuiltin ? target : this.find(target!, join(folder!, "package.json"), isPath(target!) ? "import" : style);
  }

  private manifestIn(folder: string): Manifest | undefined {
    if (this.manifests.has(folder)) return this.manifests.get(folder);
    const text = this.read(join(folder, "package.json"));
    let manifest: Manifest | undefined;
    try {
      manifest = text === undefined ? undefined : { ...(JSON.parse(text) as Manifest) };
    } catch {
      manifest = {};
    }
    this.manifests.set(folder, manifest);
    return manifest;
  }

  private exists(path: string): boolean {
    return this.packages.locate(path) ? this.packages.read(path) !== undefined : this.files.isFile(path);
  }
}

function conditionsFor(style: Style): string[] {
  return ["node", style, "module-sync"];
}

/** Words the library's errors as Node does. */
function inManifest(folder: string, lookUp: () => string[], subpath = ""): string[] {
  try {
    return lookUp();
  } catch (error) {
    const { code, message } = error as CodedError;
    const text =
      subpath && code.endsWith("NOT_EXPORTED")
        ? `Package subpath './${subpath}' is not defined by "exports"`
        : message.replace(/^\[\w+\]: /, "");
    throw codedError(code, `${text}${text.endsWith("package") ? "" : " in"} ${folder}/package.json`);
  }
}
