// Linux gives the first process of a container no signal for which it has no handler. That is why `docker stop` takes
// ten seconds for a program that does not handle SIGTERM, and for any program behind a shell.

import { basename } from "pathe";
import type { Process } from "../kernel/process";
import type { Job, Signal } from "../kernel/streams";
import type { Commands } from "../shell/context";
import type { Scope } from "../shell/scope";
import type { Guest, GuestCommand } from "./guest";

export const ENTRY_SCRIPT = "docker-entrypoint.sh";
/** They pass signals on to a child, which is no first process. */
const PASS_SIGNALS_ON = /^(npm|npx|yarn|nodemon|tsx|tini|dumb-init|timeout)$/;

/** Runs a container's command, and follows which program has taken the place of its first process. */
export class FirstProcess implements Job {
  readonly done: Promise<number>;
  private readonly job: Job;
  private name = "";
  private isShell = false;
  /** Bash and BusyBox replace themselves with the last command of `-c`. Debian's `sh` does not. */
  private replacesItself = false;
  /** The shell that started the first process, and that process's own if it is a shell. */
  private outer: Scope | undefined;
  private script: Scope | undefined;
  private earlier = new Set<Process>();

  constructor(
    private readonly guest: Guest,
    words: string[],
    { commands, ...options }: Required<GuestCommand>,
    private readonly hasInit: boolean,
  ) {
    const watched: Commands = {
      ...commands,
      run: (shell, name, args) => {
        const { scope, loops } = shell.context;
        if (this.outer && scope.leader !== this.outer) this.script ??= scope.leader;
        const isLast = this.replacesItself && loops === 0 && name !== "trap" && !this.script?.traps.actions.size;
        const isExec = !this.name || (this.isShell && name === "exec");
        if (isExec || isLast) {
          this.become([name, ...args], !isExec);
          if (this.isShell) [this.outer, this.script] = [scope.leader, undefined];
        }
        return commands.run(shell, name, args);
      },
    };
    this.job = guest.start(words, { ...options, commands: watched });
    this.done = this.job.done;
  }

  signal(signal: Signal): void {
    const isServer = this.name in (this.guest.image.base.kind.servers ?? {});
    if (signal === "SIGKILL" || this.hasInit || isServer || PASS_SIGNALS_ON.test(this.name))
      return this.job.signal(signal);
    if (this.script?.traps.actions.has(signal)) return this.script.signal(signal, { alone: true });
    if (this.isShell || this.script?.traps.actions.size) return;
    this.guest.processes
      .find((process) => !this.earlier.has(process))
      ?.signal(signal, { ifHandled: true, alone: true });
  }

  /** `provisionally`, since which command of `-c` is the last shows only when it does not end. */
  private become(words: string[], provisionally = false): void {
    const start = words.findIndex((word) => !/^(exec|env|\w+=.*|-.*)$/.test(word));
    const [command = "", ...args] = words.slice(Math.max(start, 0));
    const { files } = this.guest.host;
    const isScript =
      command.endsWith(".sh") || (command.includes("/") && files.isFile(command) && !/\.\w+$/.test(command));
    this.name = basename(command);
    if (/^(gosu|su-exec)$/.test(this.name)) return this.become(args.slice(1), provisionally);
    this.isShell = isScript || /^(ba|a|da)?sh$/.test(this.name);
    const isBashOrBusybox = this.name === "bash" || !this.guest.commands.has("apt-get");
    this.replacesItself = this.isShell
      ? args[0] === "-c" && isBashOrBusybox
      : provisionally && !PASS_SIGNALS_ON.test(this.name);
    this.earlier = new Set(this.guest.processes);
  }
}
