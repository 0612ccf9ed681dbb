import type { RuntimeName } from "../events/log-event";
import type { Call } from "./call";

export function spawn(call: Call, runtime: RuntimeName, args: string[]): Promise<number> {
  const { machine, task, env, cwd, stdio } = call;
  task.throwIfStopped();
  task.spent.programs++;
  const { host, lineage } = call.shell.context;
  return task.supervise(machine.spawn({ host, lineage, runtime, args, env, cwd, stdio }));
}

/** `tsx`, `ts-node` and `nodemon`. The Node runtime reads TypeScript itself, and nothing watches files. */
export function runWithNode(call: Call): Promise<number> {
  const args = call.args.slice(
    Math.max(
      0,
      call.args.findIndex((arg) => !/^(watch|-T|--esm|--transpile-only)$/.test(arg)),
    ),
  );
  if (call.name === "nodemon" || call.args[0] === "watch") {
    call.warn(`${call.name}: files are not watched here. Run the command again after a change.`);
  }
  return spawn(call, "node", args);
}
