import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { npm } from "../../sandbox/packages/npm";
import { idOf } from "../../sandbox/packages/package";
import { inScratchFolder, runInstaller, type Outcome } from "./installer";
import { bundleNodePackage, NODE_BUNDLE_FORMAT } from "./node-bundle";
import { PackageError, type Pin, type Registry, type ResolveOptions } from "./registry";

type Ranges = Record<string, string>;

/** An entry of package-lock.json. */
interface Entry {
  name?: string;
  version: string;
  resolved?: string;
  integrity?: string;
  dependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  optional?: boolean;
  inBundle?: boolean;
  cpu?: string[];
  os?: string[];
}

const LOCK = "package-lock.json";
const OPTIONS = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-bin-links", "--no-update-notifier"];

function runNpm(args: string[], folder: string): Promise<Outcome> {
  // On Windows npm is a batch file. No argument holds a user's text.
  const command = process.platform === "win32" ? ["cmd", "/c", "npm"] : ["npm"];
  return runInstaller([...command, ...args, ...OPTIONS, "--engine-strict=false", "--prefix=."], folder);
}

function writeJson(folder: string, name: string, value: object): void {
  writeFileSync(path.join(folder, name), JSON.stringify(value));
}

function explain(stderr: string): PackageError {
  const lines = stderr.split("\n").filter((line) => !/^npm (warn|notice)|log of this run/i.test(line));
  const missing =
    /(?:No matching version found for |404\s+(?:The requested resource )?')((@?[^@\s]+)@.*?)(?:'|\.$)/m.exec(
      lines.join("\n"),
    );
  if (missing) return new PackageError(`npm's registry has no ${missing[1]}. Check its name and version`, missing[2]);
  if (/spawn \w+ ENOENT/.test(stderr))
    return new PackageError("npm packages need npm, and it was not found on the PATH");
  return new PackageError(`the packages could not be fetched. npm said:\n${lines.slice(0, 12).join("\n")}`);
}

const nameAt = (location: string): string => location.split("node_modules/").at(-1)!;

/** Where Node would find the package from that location. */
function locate(entries: Record<string, Entry>, from: string, name: string): string | undefined {
  const location = path.posix.join(from, "node_modules", name);
  if (Object.hasOwn(entries, location)) return location;
  return from ? locate(entries, from.slice(0, Math.max(0, from.lastIndexOf("/node_modules/"))), name) : undefined;
}

function pinsOf(entries: Record<string, Entry>): Pin[] {
  // What is built for one system is a binary, and what lies in another's archive comes with that.
  const isKept = (location: string): boolean => {
    const { inBundle, optional, cpu, os } = entries[location]!;
    return location !== "" && !inBundle && !(optional && (cpu ?? os));
  };
  const idAt = (location: string): string => idOf({ name: nameAt(location), version: entries[location]!.version });
  const depthOf = (location: string): number => location.split("node_modules/").length;
  const locations = Object.keys(entries).filter(isKept);
  const pins = new Map<string, Pin>();
  for (const location of locations.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const { name: of, version, integrity, optional, ...entry } = entries[location]!;
    const name = nameAt(location);
    if (!integrity) throw new PackageError(`${name} does not come from npm's registry`, name);
    const requires = Object.keys({ ...entry.dependencies, ...entry.optionalDependencies, ...entry.peerDependencies })
      .flatMap((needed) => locate(entries, location, needed) ?? [])
      .filter(isKept)
      .map(idAt);
    if (pins.has(idAt(location))) continue;
    pins.set(idAt(location), {
      name,
      version,
      hash: integrity.split(" ").at(-1)!,
      of: of === name ? undefined : of,
      requires: requires.length > 0 ? requires : undefined,
      optional: optional || undefined,
    });
  }
  return [...pins.values()];
}

/** A project's lock says which versions to take, and never where from. */
function withoutAddresses(projectLock: string): object | undefined {
  try {
    const isFromRegistry = (entry: Partial<Entry>): boolean => entry.version === undefined || /^\d/.test(entry.version);
    return JSON.parse(projectLock, (key, value: unknown) => {
      if (key === "resolved" || key === "link") return undefined;
      return typeof value === "object" && value !== null && !isFromRegistry(value) ? undefined : value;
    }) as object;
  } catch {
    return undefined;
  }
}

function resolve(requirements: string[], { keep, projectLock }: ResolveOptions): Promise<Pin[]> {
  const wanted = requirements.map((text) => npm.parse(text)!);
  const dependencies = Object.fromEntries(wanted.map(({ name, range }) => [name, range || "*"]));
  // npm keeps whichever of a lock's versions fit, and fetches their hashes and needs if the lock is of the first format.
  const kept = Object.fromEntries(keep.toReversed().map(({ name, version }) => [name, { version }]));
  const seed = (projectLock && withoutAddresses(projectLock)) || { lockfileVersion: 1, dependencies: kept };
  return inScratchFolder(async (folder) => {
    const args = ["install", "--package-lock-only", "--lockfile-version=3", "--package-lock"];
    writeJson(folder, "package.json", { dependencies });
    writeJson(folder, LOCK, seed);
    let outcome = await runNpm(args, folder);
    if (/ERESOLVE/.test(outcome.stderr) && !outcome.ok) {
      rmSync(path.join(folder, LOCK));
      outcome = await runNpm([...args, "--legacy-peer-deps"], folder);
    }
    if (!outcome.ok) throw explain(outcome.stderr);
    const { packages } = JSON.parse(readFileSync(path.join(folder, LOCK), "utf8")) as {
      packages: Record<string, Entry>;
    };
    return pinsOf(packages);
  });
}

export const npmRegistry: Registry = {
  ...npm,
  format: NODE_BUNDLE_FORMAT,
  resolve,
  // A lock that lists each under an alias, with no needs, makes npm fetch, verify and unpack exactly these.
  bundle: (pins) =>
    inScratchFolder(async (folder) => {
      const entries = pins.map(({ name, of = name, version, hash }) => ({ name: of, version, integrity: hash }));
      const dependencies = Object.fromEntries(entries.map((entry, index) => [`p${index}`, `npm:${idOf(entry)}`]));
      const packages = Object.fromEntries(entries.map((entry, index) => [`node_modules/p${index}`, entry]));
      writeJson(folder, "package.json", { dependencies });
      writeJson(folder, LOCK, { lockfileVersion: 3, packages: { "": { dependencies }, ...packages } });
      const { ok, stderr } = await runNpm(["ci", "--prefer-offline"], folder);
      const unpacked = Object.keys(packages).map((location) => path.join(folder, location));
      if (!ok || !unpacked.every(existsSync)) throw explain(stderr);
      return unpacked.map(bundleNodePackage);
    }),
};
