import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { BUILT_IN_PACKAGES, BUNDLE_FOLDER, idOf, type Package } from "../../sandbox/packages/package";
import { UserError } from "../user-error";
import { findCached, store } from "./cache";
import type { Notice } from "./notice";
import type { Bundled, Pin, Refused, Registry } from "./registry";

/** Lies beside each bundle, and in place of one that was refused. */
type Label = Omit<Bundled, "bytes"> | Refused;

export interface Obtained {
  packages: Package[];
  /** Each as a sentence that names the package. */
  refusals: { name: string; message: string }[];
}

export const labelPathOf = (bundle: string): string => bundle.replace(/zip$/, "json");

/** A name stands for one content for good, so a browser may keep the file. */
function bundlePathOf({ name, version, hash }: Pin, { format }: Registry): string {
  const digest = createHash("sha256").update(`${format} ${hash}`).digest("hex").slice(0, 8);
  return `${BUNDLE_FOLDER}/${`${name}-${version}`.replace("@", "").replaceAll(/[^\w.-]/g, "_")}-${digest}.zip`;
}

function readLabel(bundle: string): Label | undefined {
  const file = findCached(labelPathOf(bundle));
  const label = file ? (JSON.parse(readFileSync(file, "utf8")) as Label) : undefined;
  return label && ("refusal" in label || findCached(bundle)) ? label : undefined;
}

/** Lessons are compiled side by side, and must not all fetch the same packages. */
let fetching: Promise<unknown> = Promise.resolve();

async function fetchMissing(pins: Pin[], registry: Registry, dir: string): Promise<void> {
  const missing = pins.filter((pin) => !readLabel(bundlePathOf(pin, registry)));
  if (missing.length === 0) return;
  console.error(`Fetching ${missing.length > 3 ? `${missing.length} packages` : missing.map(idOf).join(", ")}…`);
  for (const [index, result] of (await registry.bundle(missing, dir)).entries()) {
    const bundle = bundlePathOf(missing[index]!, registry);
    if ("bytes" in result) store(bundle, result.bytes);
    store(labelPathOf(bundle), JSON.stringify({ ...result, bytes: undefined }));
  }
}

function packageOf(
  pin: Pin,
  registry: Registry,
  { modules, commands = {}, plugins = [], asyncContext }: Omit<Bundled, "bytes">,
): Package {
  const { name, version, requires } = pin;
  return {
    runtime: registry.runtime,
    name,
    version,
    bundle: bundlePathOf(pin, registry),
    // Every lesson's page downloads this list, so what goes without saying is left out.
    ...(requires && { requires }),
    ...(modules && modules.join() !== name && { modules }),
    ...(Object.keys(commands).length > 0 && { commands }),
    ...(plugins.length > 0 && { plugins }),
    ...(asyncContext && { asyncContext }),
  };
}

/** Sees to it that each pin's bundle is on this machine. */
export async function obtainBundles(pins: Pin[], registry: Registry, dir: string): Promise<Obtained> {
  const builtInFor = (pin: Pin): Package | undefined =>
    BUILT_IN_PACKAGES.find((each) => each.runtime === registry.runtime && idOf(each) === idOf(pin) && !pin.path);
  const wanted = pins.filter((pin) => !builtInFor(pin));
  await (fetching = fetching.catch(() => {}).then(() => fetchMissing(wanted, registry, dir)));

  const obtained: Obtained = { packages: [], refusals: [] };
  for (const pin of pins) {
    const builtIn = builtInFor(pin);
    const label = builtIn ? undefined : readLabel(bundlePathOf(pin, registry))!;
    if (!label) obtained.packages.push(builtIn!);
    else if (!("refusal" in label)) obtained.packages.push(packageOf(pin, registry, label));
    else if (!pin.optional) {
      const dependant = pins.find(({ requires }) => requires?.includes(idOf(pin)));
      const subject = `${pin.name} ${pin.version}${dependant ? `, which ${dependant.name} needs,` : ""}`;
      obtained.refusals.push({ name: pin.name, message: `${subject} cannot run in the sandbox: ${label.refusal}` });
    }
  }
  return obtained;
}

/** The bundles of packages that have been obtained, each once. */
export function bundlesOf(packages: Package[]): string[] {
  return [...new Set(packages.flatMap(({ bundle }) => bundle ?? []))].toSorted();
}

export function readCached(name: string): Buffer {
  const file = findCached(name);
  if (!file) throw new UserError(`${name} has gone from the cache. Run the command again.`);
  return readFileSync(file);
}

export function noticeOfBundle(bundle: string): Notice {
  return (JSON.parse(readCached(labelPathOf(bundle)).toString()) as Bundled).notice;
}
