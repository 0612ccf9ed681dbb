import { z } from "zod";
import type { Package } from "../../sandbox/packages/package";
import type { Naming } from "../../sandbox/packages/requirement";
import { UserError } from "../user-error";
import type { Notice } from "./notice";

/** One version of a package, as the lock file pins it. Its fields reach pip and npm, so none may pass for an option. */
export const pinSchema = z.strictObject({
  name: z.string().regex(/^(@[\w.-]+\/)?\w[\w.-]*$/),
  version: z.string().regex(/^\d[\w.!+-]*$/),
  /** Of the file that the registry serves, as pip or npm writes it. */
  hash: z.string().regex(/^sha\d+[:-][\w+/=]+$/),
  /** The name under which npm's registry has it, for an alias. */
  of: z
    .string()
    .regex(/^(@[\w.-]+\/)?\w[\w.-]*$/)
    .optional(),
  /** A wheel of the author's own, from the folder of the request. */
  path: z.string().optional(),
  requires: z.array(z.string()).optional(),
  /** Those that need it can do without. */
  optional: z.literal(true).optional(),
});

export type Pin = z.infer<typeof pinSchema>;

export interface ResolveOptions {
  /** Where paths start. */
  dir: string;
  /** Versions to keep, as far as the requirements allow. */
  keep: Pick<Pin, "name" | "version">[];
  /** The text of a project's own lock file, in the installer's format. */
  projectLock?: string;
}

/** A package, made ready for its runtime. */
export interface Bundled extends Pick<Package, "modules" | "commands" | "plugins" | "asyncContext"> {
  bytes: Uint8Array;
  notice: Notice;
}

export interface Refused {
  refusal: string;
}

/** A registry, reached through the author's own installer, so that their mirror, proxy and login apply. */
export interface Registry extends Naming {
  /** Changes whenever the same package would give another bundle. */
  format: string;
  /** All that the requirements need. Where a name comes twice, programs get the first. */
  resolve(requirements: string[], options: ResolveOptions): Promise<Pin[]>;
  /** Downloads them, verifies their hashes, and answers in their order. */
  bundle(pins: Pin[], dir: string): Promise<(Bundled | Refused)[]>;
}

/** `culprit` is the name of the package at fault, where that is known. */
export class PackageError extends UserError {
  constructor(
    message: string,
    readonly culprit?: string,
  ) {
    super(message);
  }
}
