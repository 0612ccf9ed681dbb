import { useMemo, type ReactNode } from "react";
import { MAX_NODES, type BrokerSetup } from "../../sandbox/lesson/broker-setup";
import { useCourse } from "../course/use-course";
import { useSavedValue } from "../work/hooks";
import { PLAYGROUND } from "../work/work";

const COUNTS = Array.from({ length: MAX_NODES }, (_, index) => index + 1);

/** Where the size of the student's own playground is saved, or that of a shared one. */
export const nodesKey = (slug: string): string =>
  slug === PLAYGROUND ? "playground/nodes" : `playground/nodes/${slug}`;

/** A playground's broker, and the control that chooses its size. */
export function useNodeCount(slug: string, initial = 1): { broker: BrokerSetup; nodes: number; choice: ReactNode } {
  const { rabbitmq } = useCourse();
  const [saved, save] = useSavedValue<number>(nodesKey(slug));
  const nodes = COUNTS.find((count) => count === saved) ?? initial;
  const broker = useMemo(() => ({ nodes, rabbitmq }), [nodes, rabbitmq]);
  const choice = (
    <select
      aria-label="Nodes"
      title="The size of the cluster, on ports 5672 and up. A change starts a fresh machine, with the same files and topology."
      value={nodes}
      onChange={(event) => save(Number(event.target.value))}
    >
      {COUNTS.map((count) => (
        <option key={count} value={count}>
          {count === 1 ? "1 node" : `${count} nodes`}
        </option>
      ))}
    </select>
  );
  return { broker, nodes, choice };
}
