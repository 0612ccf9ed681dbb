// Answers that differ from the solution, and are just as right. A check that fails one is unfair.

import type { Change, Code, Edit } from "./code";
import { addQueueArgument, declaredQueues } from "./queues";

const SLOWER_SECONDS = 3;

export const VARIANTS = ["renamed", "extra-output", "slow-start", "lingering", "quorum-queues"] as const;
export type VariantName = (typeof VARIANTS)[number];

export interface Project {
  /** Every source file. */
  all: Code[];
  /** Those that the student writes or changes. */
  own: Code[];
  /** Those that the lesson runs. */
  programs: Code[];
}

function rename({ all, own }: Project): Edit[] {
  const fixed = new Set(
    all.flatMap((code) => code.nodes.filter((node) => code.syntax.isFixed(node)).map((node) => code.textOf(node))),
  );
  return own.flatMap((code) => {
    const names = code.nodes.filter((node) => code.is("variable", node));
    const defined = new Set(names.filter((node) => code.syntax.isDefined(node)).map((node) => code.textOf(node)));
    const isFree = (name: string): boolean => defined.has(name) && !fixed.has(name) && !name.startsWith("_");
    return names
      .filter((node) => isFree(code.textOf(node)))
      .map((node) => code.replace(node, `my_${code.textOf(node)}`));
  });
}

function printMore({ programs }: Project): Edit[] {
  return programs.flatMap((code) => {
    const { phrases, client } = code.syntax;
    const acks = code.statements.filter((each) => code.callOf(each)?.name === client.ack && code.standsAlone(each));
    return [
      ...code.insertAtStart(phrases.print("[debug] starting up")),
      ...acks.map((ack) => code.insertBefore(ack, phrases.print("[debug] settling a delivery"))),
    ];
  });
}

/** A quorum queue must be durable, and sorts by two levels of priority at most. */
function useQuorumQueues({ all }: Project): Edit[] {
  return declaredQueues(all)
    .filter(({ durable, settings }) => durable && !/queue.?type|max.?priority/i.test(settings))
    .flatMap((queue) => addQueueArgument(queue, "x-queue-type", "quorum"));
}

const MAKERS: Record<VariantName, (project: Project) => Edit[]> = {
  renamed: rename,
  "extra-output": printMore,
  "slow-start": ({ programs }) =>
    programs.flatMap((code) => code.insertAtStart(code.syntax.phrases.pause(SLOWER_SECONDS, code))),
  lingering: ({ programs }) =>
    programs.flatMap((code) => code.insertAtStart(code.syntax.phrases.lingerAtExit(SLOWER_SECONDS))),
  "quorum-queues": useQuorumQueues,
};

export function rightVariants(project: Project): Change[] {
  return VARIANTS.map((what) => ({ what, edits: MAKERS[what](project) }));
}
