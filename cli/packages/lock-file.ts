import { existsSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { readYaml } from "../course/source-file";
import { writeWhole } from "./cache";
import { REGISTRY_NAMES } from "./registries";
import { pinSchema } from "./registry";

export const LOCK_FILE = "packages.lock";

const HEADING = "# Warren writes this file. Commit it, and delete it to take newer versions.\n";

const lockSchema = z.strictObject({
  format: z.literal(1, "this Warren reads format 1 of the lock file. Upgrade Warren, or delete the file"),
  /** One for each different list of requirements in the course. */
  resolutions: z.array(
    z.strictObject({
      registry: z.enum(REGISTRY_NAMES),
      requirements: z.array(z.string()),
      packages: z.array(pinSchema),
    }),
  ),
});

export type Resolution = z.infer<typeof lockSchema>["resolutions"][number];
export type Request = Omit<Resolution, "packages">;

export function keyOf({ registry, requirements }: Request): string {
  return JSON.stringify([registry, requirements]);
}

export function readLock(dir: string): Resolution[] {
  const file = path.join(dir, LOCK_FILE);
  return existsSync(file) ? readYaml(file, lockSchema).value.resolutions : [];
}

export function writeLock(dir: string, resolutions: Resolution[]): void {
  const sorted = resolutions.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  writeWhole(path.join(dir, LOCK_FILE), HEADING + stringify({ format: 1, resolutions: sorted }, { lineWidth: 0 }));
}
