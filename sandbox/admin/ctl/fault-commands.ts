// What Docker does to a container, for the nodes of `warren broker`, which have none.

import { applyFault, type Fault } from "../../broker";
import { type Command, type Commands, UsageError } from "./command";

const SUMMARIES: Record<Exclude<Fault, "stop" | "drain" | "revive">, string> = {
  start: "Starts nodes that were stopped or killed",
  kill: "Ends nodes without warning",
  pause: "Freezes nodes",
  resume: "Undoes pause",
  isolate: "Cuts each of these nodes off from every other; its clients stay connected",
  partition: "Cuts these nodes, as one side, off from the rest",
  heal: "Mends every cut",
};

function faultCommand(fault: Fault, summary: string): Command {
  return {
    usage: fault === "heal" ? "" : "<node> [...]",
    summary,
    arity: fault === "heal" ? [0, 0] : [0, Infinity],
    needs: "nothing",
    run({ broker, args, options }) {
      const wanted = args.length > 0 ? args : [options.get("node") ?? []].flat();
      if (wanted.length === 0 && fault !== "heal") throw new UsageError("not enough arguments.");
      const nodes = wanted.map((name) => {
        const node = broker.node(name) ?? broker.node(`rabbit@${name}`);
        if (!node)
          throw new UsageError(`there is no node ${name}, only ${broker.nodes.map((each) => each.name).join(", ")}.`);
        return node;
      });
      applyFault(broker, fault, nodes);
    },
  };
}

export const FAULT_COMMANDS: Commands = Object.fromEntries(
  Object.entries(SUMMARIES).map(([fault, summary]) => [fault, faultCommand(fault as Fault, summary)]),
);
