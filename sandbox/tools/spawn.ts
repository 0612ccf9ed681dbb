import type { RuntimeName } from "../events/log-event";
import type { Call } from "./call";

export function spawn(call: Call, runtime: RuntimeName, args: string[]): Promise<number> {
  const { machine, task, env, cwd, stdio } = call;
  task.throwIfStopped();
  task.spent.programs++;
  const { host, lineage } = call.shell.context;
  return task.supervise(machine.spawn({ host, lineage, runtime, args, env, cwd, stdio }));
}
