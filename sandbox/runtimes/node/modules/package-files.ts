// The installed packages, as a read-only node_modules folder that no file system has to hold.

import { basename, dirname } from "pathe";
import { encodeText } from "../../../bytes/text";
import { COMMAND_FOLDER, idOf, type Package } from "../../../packages/package";
import { foldersOf, openBundle, type Bundle } from "../../bundle";
import type { ProcessLink } from "../../process-link";
import { PACKAGES_DIR } from "../stack";

const NESTING = "/node_modules/";

type Contents = Pick<Bundle, "folders" | "sizeOf" | "read">;

const builtIn = new Map<string, Contents>();

function builtInContents(name: string): Contents {
  if (!builtIn.has(name)) {
    const own = Object.entries(PACKAGE_FILES).filter(([path]) => path.startsWith(`${name}/`));
    const files = new Map(own.map(([path, text]) => [path.slice(name.length + 1), encodeText(text)]));
    const sizeOf = (path: string): number | undefined => files.get(path)?.length;
    builtIn.set(name, { folders: foldersOf(files.keys()), sizeOf, read: (path) => files.get(path)! });
  }
  return builtIn.get(name)!;
}

/** By folder. As npm does, it puts a package below the one that needs it where another version is in sight. */
function layOut(packages: Package[]): Map<string, Package> {
  const byId = new Map(packages.map((each) => [idOf(each), each]));
  const layout = new Map<string, Package>();
  for (const each of packages)
    if (!layout.has(`${PACKAGES_DIR}/${each.name}`)) layout.set(`${PACKAGES_DIR}/${each.name}`, each);
  if (layout.size === packages.length) return layout;

  const inSight = (folder: string, name: string): Package | undefined =>
    layout.get(folder + NESTING + name) ??
    (folder.includes(NESTING) ? inSight(folder.slice(0, folder.lastIndexOf(NESTING)), name) : undefined);
  for (const [folder, { requires = [] }] of layout) {
    // Versions that need each other in a ring would nest for ever.
    if (folder.split(NESTING).length > 12) continue;
    for (const needed of requires.flatMap((id) => byId.get(id) ?? [])) {
      if (inSight(folder, needed.name) !== needed) layout.set(folder + NESTING + needed.name, needed);
    }
  }
  return layout;
}

export class PackageFiles {
  private readonly layout: Map<string, Package>;
  private archives = new Map<string, Uint8Array>();

  constructor(readonly installed: Package[]) {
    this.layout = layOut(installed);
  }

  named(name: string): Package | undefined {
    return this.layout.get(`${PACKAGES_DIR}/${name}`);
  }

  /** The file behind the path of a console script. */
  scriptAt(path: string): string | undefined {
    const command = dirname(path) === COMMAND_FOLDER ? basename(path) : "";
    const owner = this.installed.find(({ commands = {} }) => Object.hasOwn(commands, command));
    return owner && `${PACKAGES_DIR}/${owner.name}/${owner.commands![command]}`;
  }

  /** `require` cannot wait, and a package may ask for any other by a computed name, so all come before the program starts. */
  async download(link: ProcessLink): Promise<void> {
    const paths = this.installed.flatMap(({ bundle }) => bundle ?? []);
    const archives = await link.bundles(paths);
    this.archives = new Map(paths.map((path, index) => [path, archives[index]!]));
  }

  isDownloaded({ bundle }: Package): boolean {
    return !bundle || this.archives.has(bundle);
  }

  /** The package that a path lies in, and the path within it. */
  locate(path: string): [Package, string] | undefined {
    if (!path.startsWith(PACKAGES_DIR)) return undefined;
    for (let at = path.lastIndexOf(NESTING); at > 0; at = path.lastIndexOf(NESTING, at - 1)) {
      const start = at + NESTING.length;
      const end = start + /^(@[^/]*\/)?[^/]*/.exec(path.slice(start))![0].length;
      const owner = this.layout.get(path.slice(0, end));
      if (owner) return [owner, path.slice(end + 1)];
    }
    return undefined;
  }

  /** The bytes are shared with later programs: copy them before handing them out. */
  read(path: string): Uint8Array | undefined {
    const [owner, file] = this.locate(path) ?? [];
    const contents = owner && this.contentsOf(owner);
    return contents?.sizeOf(file!) === undefined ? undefined : contents.read(file!);
  }

  /** The names in a package's folder, or undefined if there is no such folder. */
  list(path: string): string[] | undefined {
    const [owner, folder] = this.locate(path) ?? [];
    const names = owner && this.contentsOf(owner)?.folders.get(folder!);
    return names && [...names];
  }

  private contentsOf({ bundle, name }: Package): Contents | undefined {
    if (!bundle) return builtInContents(name);
    const archive = this.archives.get(bundle);
    return archive && openBundle(archive);
  }
}
