// What `warren run` installs. A package that cannot be had is left out with a warning: the program may not need it.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Files } from "../../sandbox/lesson/files";
import { idOf, type Package } from "../../sandbox/packages/package";
import { obtainBundles } from "./bundles";
import { findCached, store } from "./cache";
import { ProjectManifests, type ProjectRequest } from "./project-manifests";
import { isWheelPath } from "./pypi-registry";
import { builtInPackagesOf, REGISTRIES } from "./registries";
import { PackageError, type Pin, type Registry, type ResolveOptions } from "./registry";

type Warn = (message: string) => void;

/** Resolves without each requirement that the registry cannot meet. */
async function resolveWhatCanBe(
  registry: Registry,
  requirements: string[],
  options: ResolveOptions,
  warn: Warn,
): Promise<Pin[]> {
  if (requirements.length === 0) return [];
  try {
    return await registry.resolve(requirements, options);
  } catch (error) {
    const culprit = error instanceof PackageError ? error.culprit : undefined;
    const rest = requirements.filter((text) => registry.parse(text)?.name !== culprit);
    if (rest.length === requirements.length) throw error;
    warn((error as PackageError).message);
    return resolveWhatCanBe(registry, rest, options, warn);
  }
}

/** A loose range is resolved once, so that a run repeats, and needs no network the second time. */
async function pinsFor(
  registry: Registry,
  requirements: string[],
  options: ResolveOptions,
  warn: Warn,
): Promise<Pin[]> {
  const key = JSON.stringify([registry.runtime, requirements, options.keep, options.projectLock]);
  const name = `resolutions/2-${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`;
  const known = findCached(name);
  if (known) return JSON.parse(readFileSync(known, "utf8")) as Pin[];

  console.error(`Resolving ${requirements.join(", ")}…`);
  let isLasting = !requirements.some(isWheelPath);
  const pins = await resolveWhatCanBe(registry, requirements, options, (message) => {
    isLasting = false;
    warn(message);
  });
  if (isLasting) store(name, JSON.stringify(pins));
  return pins;
}

async function install(request: ProjectRequest, dir: string, warn: Warn): Promise<Package[]> {
  const registry = REGISTRIES[request.registry];
  const wishes = request.requirements.flatMap((text) => {
    const wish = registry.parse(text);
    if (!wish) warn(`${text} is not installed, since it does not name a package of the registry's`);
    return wish ?? [];
  });
  const keep = builtInPackagesOf(registry).filter(({ name, version }) =>
    wishes.every((wish) => wish.name !== name || (!isWheelPath(wish.text) && registry.satisfies(version, wish.range))),
  );
  const builtIn = keep.filter(({ name }) => wishes.some((wish) => wish.name === name));
  if (builtIn.length === wishes.length) return builtIn;

  const options = { dir: path.join(dir, path.dirname(request.file)), keep, projectLock: request.projectLock };
  try {
    const requirements = wishes.map(({ text }) => text);
    const pins = await pinsFor(registry, requirements, options, warn);
    const { packages, refusals } = await obtainBundles(pins, registry, options.dir);
    for (const { message } of refusals) warn(message);
    return packages;
  } catch (error) {
    if (!(error instanceof PackageError)) throw error;
    warn(error.message);
    return [];
  }
}

/** `files` are those of `dir`. Where manifests want different versions, all are available and the topmost's is installed. */
export async function projectPackages(dir: string, files: Files, commands: string[]): Promise<Package[]> {
  const requests = new ProjectManifests(files, commands, console.error).requests();
  const found = new Map<string, Package>();
  for (const request of requests) {
    for (const each of await install(request, dir, (message) => console.error(`${request.file}: ${message}.`))) {
      const key = `${each.runtime} ${idOf(each)}`;
      if (!found.has(key)) found.set(key, each);
    }
  }
  return [...found.values()];
}
