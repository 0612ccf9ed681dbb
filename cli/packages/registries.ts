import { BUILT_IN_PACKAGES, type Package } from "../../sandbox/packages/package";
import { npmRegistry } from "./npm-registry";
import { pypiRegistry } from "./pypi-registry";
import type { Registry } from "./registry";

/** By their keys under `packages:`. */
export const REGISTRIES = { pypi: pypiRegistry, npm: npmRegistry };

export type RegistryName = keyof typeof REGISTRIES;
export const REGISTRY_NAMES = Object.keys(REGISTRIES) as [RegistryName, ...RegistryName[]];

export function builtInPackagesOf({ runtime }: Registry): Package[] {
  return BUILT_IN_PACKAGES.filter((each) => each.runtime === runtime);
}
