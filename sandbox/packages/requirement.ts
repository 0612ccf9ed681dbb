import type { RuntimeName } from "../events/log-event";

/** A wish for a package, as people type it after `pip install` or `npm install`. */
export interface Requirement {
  text: string;
  /** In its registry's normal form. */
  name: string;
  /** Empty for any version. */
  range: string;
}

/** How one registry names packages and versions. */
export interface Naming {
  runtime: RuntimeName;
  /** Undefined for what names no package of the registry's, such as an address or a folder. */
  parse(text: string): Requirement | undefined;
  satisfies(version: string, range: string): boolean;
}
