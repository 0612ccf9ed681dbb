import { Broker } from "../broker";
import { RabbitServer } from "../containers/rabbit-server";
import type { LogEvent } from "../events/log-event";
import type { FileSystem } from "../kernel/file-system";
import { Kernel, type KernelOptions } from "../kernel/kernel";
import { LIMITS } from "../kernel/limits";
import { writeProjectFiles } from "../kernel/project-files";
import type { Files } from "../lesson/files";
import type { Commands } from "../shell/context";
import { commandRunner } from "../shell/run-command";
import { Random } from "../time/random";
import type { Computer } from "../tools/call";
import { commandsOf } from "../tools/registry";

export interface MachineOptions extends KernelOptions {
  files: Files;
  broker: "running" | "stopped";
}

/** A learner's computer, put together: the kernel, the project's files, RabbitMQ and the commands. */
export class Machine extends Kernel implements Computer {
  readonly files: FileSystem = this.host.files;
  readonly commands: Commands = commandsOf(this);
  readonly broker: Broker;
  readonly server: RabbitServer;

  constructor(options: MachineOptions) {
    super(options);
    this.runCommand = commandRunner(this, this.commands);
    writeProjectFiles(this.files, options.files);
    this.broker = new Broker({
      clock: this.clock,
      random: new Random(this.random.seed()),
      limits: { memoryBytes: LIMITS.brokerMemoryBytes },
    });
    this.broker.subscribe((event) => this.emit(event));
    this.server = new RabbitServer(this.broker, this.host.network, options.broker);
  }

  override snapshot(): LogEvent[] {
    return [...this.broker.snapshot(), ...super.snapshot()];
  }

  override dispose(): void {
    super.dispose();
    this.broker.stop();
  }
}
