import type { Commands } from "../shell/context";
import { Shell } from "../shell/shell";
import { toMilliseconds } from "./duration";
import { PATIENCE } from "./expectations";
import { RunningProgram } from "./running-program";
import type { Scene } from "./scene";

/** For a line that waits for containers. Docker's first health check comes after 30 seconds, and its third after 90. */
const CONTAINER_PATIENCE_MS = 300_000;
const WAITS_FOR_CONTAINERS = /^docker(-compose)? (.* )?(-d|--detach|--wait|down|stop|restart|start|scale)( |$)/;
const ONLY_FOR_THE_BROKER = /^rabbitmq[\w-]* [^;&|<>`]*$/;

/** Runs a shell line for a check. With `waitForBoot`, each of its commands lets a booting broker finish. */
export async function runLine(scene: Scene, line: string, waitForBoot: boolean): Promise<RunningProgram> {
  if (!ONLY_FOR_THE_BROKER.test(line)) scene.requireSandbox(`the sandbox's shell, for \`${line}\``);
  const { machine } = scene;
  const { docker } = machine;
  let waiting = 0;
  const commands: Commands = {
    ...machine.commands,
    async run(shell, name, args) {
      const waits = Number(WAITS_FOR_CONTAINERS.test([name, ...args].join(" ")));
      waiting += waits;
      const status = await machine.commands.run(shell, name, args).finally(() => (waiting -= waits));
      if (waitForBoot && docker.isBooting) await shell.context.task.wait(docker.until(() => !docker.isBooting));
      return status;
    },
  };
  const program = new RunningProgram(scene, line, (stdio) => new Shell(machine, commands).run(line, stdio));
  const finish = (): Promise<boolean> => scene.runUntil(() => !program.running, toMilliseconds(PATIENCE));
  if (!(await finish()) && waiting > 0) {
    await scene.runUntil(() => waiting === 0, CONTAINER_PATIENCE_MS);
    await finish();
  }
  return program;
}
