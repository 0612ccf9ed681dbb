import { dirname, join, resolve } from "pathe";
import type { FileTree } from "../../../kernel/files/file-tree";
import { fileURLToPath } from "../builtins/url";
import { codedError } from "../errors";
import { PACKAGES_DIR } from "../stack";
import { isTypeScript } from "./compile";

const EXTENSIONS = [".js", ".json", ".ts"];
const decoder = new TextDecoder();

interface Manifest {
  main?: string;
  exports?: Record<string, string | { default: string }>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export const isPath = (specifier: string): boolean => /^(\.\.?(\/|$)|\/|file:)/.test(specifier);

export function packageNameOf(specifier: string): string {
  return /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
}

export function bundledSource(path: string): string | undefined {
  return path.startsWith(`${PACKAGES_DIR}/`) ? PACKAGE_FILES[path.slice(PACKAGES_DIR.length + 1)] : undefined;
}

/** Finds the file that a specifier names, among the learner's files and the bundled packages. */
export class Resolver {
  constructor(private readonly files: FileTree) {}

  /** Without a byte-order mark. */
  read(path: string): string | undefined {
    const bytes = this.files.read(path);
    return bundledSource(path) ?? (bytes && decoder.decode(bytes));
  }

  find(specifier: string, parent: string, style: "require" | "import"): string | undefined {
    if (!isPath(specifier)) return this.findInPackage(specifier);
    const path = specifier.startsWith("file:") ? fileURLToPath(specifier) : resolve(dirname(parent), specifier);
    if (this.exists(path)) return path;
    // TypeScript is written for many loaders, and most of them guess.
    if (isTypeScript(parent)) return this.guess(path) ?? [path.replace(/js$/, "ts")].find((file) => this.exists(file));
    return style === "require" ? this.guess(path) : undefined;
  }

  /** Whether a package.json in or above the folder lists the package. */
  isDeclared(name: string, folder: string): boolean {
    const { dependencies, devDependencies } = this.manifestIn(folder);
    if (Object.hasOwn({ ...dependencies, ...devDependencies }, name)) return true;
    return folder !== "/" && this.isDeclared(name, dirname(folder));
  }

  private guess(path: string): string | undefined {
    const withExtension = (stem: string): string | undefined =>
      ["", ...EXTENSIONS].map((extension) => stem + extension).find((file) => this.exists(file));
    return (
      withExtension(path) ??
      withExtension(join(path, this.manifestIn(path).main ?? "index")) ??
      withExtension(join(path, "index"))
    );
  }

  private findInPackage(specifier: string): string | undefined {
    const name = packageNameOf(specifier);
    const folder = `${PACKAGES_DIR}/${name}`;
    if (bundledSource(`${folder}/package.json`) === undefined) return undefined;
    const subpath = `.${specifier.slice(name.length)}`;
    const target = this.manifestIn(folder).exports?.[subpath];
    if (target) return join(folder, typeof target === "string" ? target : target.default);
    const message = `Package subpath '${subpath}' is not defined by "exports" in ${folder}/package.json`;
    throw codedError("ERR_PACKAGE_PATH_NOT_EXPORTED", message);
  }

  private manifestIn(folder: string): Manifest {
    try {
      return { ...(JSON.parse(this.read(join(folder, "package.json")) ?? "{}") as Manifest) };
    } catch {
      return {};
    }
  }

  private exists(path: string): boolean {
    return bundledSource(path) !== undefined || this.files.isFile(path);
  }
}
