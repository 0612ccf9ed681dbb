// What pip and npm share. Installing moves no file: it says which of the machine's packages a host's programs see.

import type { Installation } from "../packages/installation";
import { COMMAND_FOLDER, withRequirements, type Package } from "../packages/package";
import type { Naming, Requirement } from "../packages/requirement";
import type { Call, Tool } from "./call";
import { spawn } from "./spawn";

export const NO_NETWORK = "This machine runs in your browser, with no network";

export function packagesOf(call: Call): Installation {
  return call.shell.context.host.packages;
}

/** An image is built without what the machine lacks, since its programs may never import that. */
export function isLenient(call: Call): boolean {
  return call.shell.context.host !== call.machine.host;
}

/** The installed version if it fits, else one that does, else the one that there is. */
export function choose(
  call: Call,
  naming: Naming,
  { name, range }: Requirement,
): { chosen: Package; fits: boolean } | undefined {
  const packages = packagesOf(call);
  const versions = packages.available.filter((each) => each.runtime === naming.runtime && each.name === name);
  const candidates = [packages.find(naming.runtime, name) ?? [], versions].flat();
  const fitting = candidates.find(({ version }) => naming.satisfies(version, range));
  return candidates[0] && { chosen: fitting ?? candidates[0], fits: fitting !== undefined };
}

/** Gives what was not there before. Where one version must serve all, what is needed replaces what is installed. */
export function install(call: Call, chosen: Package[], versions: "one" | "many"): Package[] {
  const packages = packagesOf(call);
  const before = new Set(packages.list());
  const added = chosen.filter((each) => !before.has(each));
  for (const needed of withRequirements(added, packages.available)) {
    if (versions === "one") packages.add(needed);
    else packages.addIfAbsent(needed);
  }
  for (const each of chosen) packages.add(each);
  return packages.list().filter((each) => !before.has(each));
}

/** The console script of an installed package, such as `flask`. */
export function consoleScript(installed: Installation, name: string): Tool | undefined {
  const provider = installed.providerOf(name);
  return provider && ((call) => spawn(call, provider.runtime, [`${COMMAND_FOLDER}/${name}`, ...call.args]));
}
