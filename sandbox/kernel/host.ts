import type { Placement } from "../events/container-events";
import type { Installation } from "../packages/installation";
import type { FileSystem } from "./file-system";
import type { NetworkStack } from "./network-stack";

/** What a process sees around it: the learner's computer, or a container. */
export interface Host {
  readonly files: FileSystem;
  readonly network: NetworkStack;
  /** Absent on the learner's computer. */
  readonly placement?: Placement;
  /** The project file that lies at a path here, or was copied there. */
  projectFileAt?(path: string): string | undefined;
  readonly packages: Installation;
}
