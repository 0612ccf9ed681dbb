import type { ContainerStatus } from "../../events/container-events";
import type { FileSystem } from "../../kernel/file-system";
import type { Job, Stdio } from "../../kernel/streams";
import type { Installation } from "../../packages/installation";
import type { Container } from "../container";

export interface Healthcheck {
  /** `["CMD", ...words]`, `["CMD-SHELL", line]` or `["NONE"]`. */
  test: string[];
  intervalMs: number;
  timeoutMs: number;
  startPeriodMs: number;
  startIntervalMs: number;
  retries: number;
}

/** What an image says about the containers that are made from it. */
export interface ImageConfig {
  env: Record<string, string>;
  workdir: string;
  entrypoint: string[];
  command: string[];
  shell: string[];
  exposed: number[];
  volumes: string[];
  healthcheck?: Partial<Healthcheck>;
  stopSignal?: string;
}

/** One run of a server's command. */
export interface ServerLaunch {
  container: Container;
  args: string[];
  env: Record<string, string>;
  stdio: Stdio;
}

/** A program that the simulator plays itself, such as RabbitMQ. It listens on `container.host.network`. */
export interface Server extends Job {
  /** It does not accept connections yet. Call `container.announce()` when that changes. */
  readonly booting: boolean;
  /** What it adds to its container's status. */
  readonly status?: Pick<ContainerStatus, "defaultUserSkipped">;
  setPaused(paused: boolean): void;
}

/** What one tag of a public image holds. */
export interface Edition {
  config: Partial<ImageConfig>;
  /** By absolute path. */
  files?: Record<string, string>;
  /** The commands that it has among those that not every image has, such as `curl`. */
  commands: string[];
  /** The names of the packages that it has from the start, if the machine offers them. */
  packages?: string[];
  /** What runs in place of the version that the tag names. */
  notice?: string;
}

/** A public image that is simulated. To add one, write such a descriptor and list it in `catalog.ts`. */
export interface ImageKind {
  /** As on Docker Hub. */
  name: string;
  /** Undefined for a tag that does not exist. */
  edition(tag: string): Edition | undefined;
  usualTag?: string;
  /** By command. */
  servers?: Record<string, (launch: ServerLaunch) => Server>;
  /** What its entry point script prints before it exits with 1, if it will not run with these variables. */
  objection?(env: Record<string, string>): string | undefined;
}

/** A project file as it was when an image was built from it. */
export interface ImageSource {
  path: string;
  data: Uint8Array;
  /** Where the image has it. */
  target?: string;
}

export interface Image {
  /** The same for two builds from the same sources. */
  id: string;
  name: string;
  /** The public image that it started from. */
  base: { kind: ImageKind; tag: string; notice?: string };
  config: ImageConfig;
  commands: Set<string>;
  files: FileSystem;
  packages: Installation;
  sources: ImageSource[];
}
