import type { Broker } from "../broker";
import { DockerEngine } from "../containers/engine";
import { startBuiltIn } from "../containers/rabbitmq/built-in";
import type { LogEvent } from "../events/log-event";
import type { FileSystem } from "../kernel/file-system";
import { Kernel, type KernelOptions } from "../kernel/kernel";
import { writeProjectFiles } from "../kernel/project-files";
import type { BrokerSetup } from "../lesson/broker-setup";
import type { Files } from "../lesson/files";
import type { Commands } from "../shell/context";
import { commandRunner } from "../shell/run-command";
import type { Computer } from "../tools/call";
import { commandsOf } from "../tools/registry";

export interface MachineOptions extends KernelOptions {
  files: Files;
  broker: BrokerSetup;
}

/** A learner's computer, put together: the kernel, the project's files, Docker and the commands. */
export class Machine extends Kernel implements Computer {
  readonly files: FileSystem = this.host.files;
  readonly commands: Commands = commandsOf(this);
  readonly docker: DockerEngine = new DockerEngine(this, this.commands);

  constructor(options: MachineOptions) {
    super(options);
    this.runCommand = commandRunner(this, this.commands);
    writeProjectFiles(this.files, options.files);
    startBuiltIn(this.docker, options.broker);
  }

  /** The one that the event log follows. */
  get broker(): Broker {
    return this.docker.rabbitNodes.watched;
  }

  override snapshot(): LogEvent[] {
    // A reader should know a process and its container before it hears of their connections.
    const [reset, ...broker] = this.broker.snapshot();
    return [reset!, ...this.docker.snapshot(), ...super.snapshot(), ...broker];
  }

  override dispose(): void {
    super.dispose();
    this.docker.dispose();
  }
}
