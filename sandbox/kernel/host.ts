import type { FileSystem } from "./file-system";
import type { Network } from "./network";

/** What a process sees around it. */
export interface Host {
  readonly files: FileSystem;
  readonly network: Network;
}
