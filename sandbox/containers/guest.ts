import type { Host } from "../kernel/host";
import type { NetworkStack } from "../kernel/network-stack";
import type { Process } from "../kernel/process";
import type { Job, Stdio } from "../kernel/streams";
import type { Commands } from "../shell/context";
import { Shell } from "../shell/shell";
import { quote } from "../shell/syntax";
import type { DockerEngine } from "./engine";
import type { Image } from "./images/image";

export interface GuestCommand {
  cwd: string;
  env: Record<string, string>;
  stdio: Stdio;
  commands?: Commands;
}

/** A host that is made from an image: the inside of a container, or of a build. */
export class Guest {
  readonly host: Host;
  /** Those that it has, among the commands that not every image has. */
  readonly commands: Set<string>;
  /** The last thing that a command needed, and that is not simulated. */
  lacked: string | undefined;
  private readonly jobs = new Set<Job>();
  private readonly told = new Set<string>();

  constructor(
    private readonly engine: DockerEngine,
    readonly image: Image,
    network: NetworkStack,
    private readonly onNotice: (text: string) => void,
    inContainer?: Pick<Host, "placement" | "projectFileAt">,
  ) {
    const files = engine.kernel.newFileSystem();
    files.copyFrom(image.files, "/", "/");
    this.host = { files, network, packages: image.packages.copy(), ...inContainer };
    this.commands = new Set(image.commands);
    engine.guests.set(this.host, this);
  }

  get processes(): Process[] {
    return [...this.engine.kernel.processes.values()].filter(({ spec }) => spec.host === this.host);
  }

  /** Says once where the simulation differs from Docker. */
  notify(text: string): void {
    if (!this.told.has(text)) this.onNotice(`[simulated] ${text}`);
    this.told.add(text);
  }

  lack(feature: string): void {
    this.lacked = feature;
    this.engine.reportUnsupported(feature, this.host.placement);
  }

  start(words: string[], { stdio, commands = this.engine.commands, ...options }: GuestCommand): Job {
    const shell = new Shell(this.engine.kernel, commands, { ...options, host: this.host, onlyEnv: true });
    const job = shell.run(words.map(quote).join(" "), stdio);
    this.jobs.add(job);
    void job.done.then(() => shell.hasJobs || this.jobs.delete(job));
    return job;
  }

  killAll(): void {
    const { pids } = this.engine.kernel;
    for (const job of this.jobs) job.signal("SIGKILL");
    for (const pid of pids.on(this.host)) pids.kill(this.host, pid, "SIGKILL");
    this.jobs.clear();
  }
}
