import { Copy, Crown, House } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { formatNumber } from "../../../sandbox/text/quantities";
import { reachOf } from "../../../sandbox/world/causes/outages";
import { reachedFrom } from "../../../sandbox/world/cluster";
import type { Queue } from "../../../sandbox/world/world";
import { useScope } from "../context";
import { Link } from "../parts";
import styles from "./cluster.module.css";

const SHOWN_MESSAGES = 2;

export function QueueHead({ queue }: { queue: Queue }): ReactNode {
  const { declared, ready, unacked } = queue;
  return (
    <>
      <Link to={{ kind: "queue", name: declared.queue }} />
      <small>
        {declared.queueType}, holds {formatNumber(ready + unacked)}
      </small>
    </>
  );
}

/** `fromLeader` is how many columns to the right of the leader's this one is. */
function Member({ queue, node, fromLeader }: { queue: Queue; node: string; fromLeader: number }): ReactNode {
  const { world } = useScope().frame;
  const { leader, reached, working } = queue.placement;
  const isHome = queue.declared.queueType === "classic";
  const isDown = reachedFrom(world, node, [node]).length === 0;
  const isCurrent = !isDown && working && reached.includes(node);
  const role = isHome ? "home" : node === leader && !isDown ? "leader" : "member";
  const Icon = { home: House, leader: Crown, member: Copy }[role];
  const trouble = isDown ? "down" : working ? "behind" : "waiting";
  return (
    <span className={styles.member} data-role={role} data-current={isCurrent}>
      <Icon size={13} aria-hidden />
      {isCurrent ? role : `${role}, ${trouble}`}
      {isCurrent && queue.received > 0 && (
        // A new key starts the flight again, from the leader to this member.
        <i key={queue.received} className={styles.replica} style={{ "--from": -fromLeader } as CSSProperties} />
      )}
    </span>
  );
}

/** What a node has of a queue, and the messages that wait there to get into it. */
export function QueueCell({ queue, node, fromLeader }: { queue: Queue; node: string; fromLeader: number }): ReactNode {
  const { world } = useScope().frame;
  const waiting = [...queue.heldUp.values()].filter((event) => event.type === "message.waiting" && event.node === node);
  return (
    <>
      {queue.placement.members.includes(node) && <Member queue={queue} node={node} fromLeader={fromLeader} />}
      {waiting.length > 0 && (
        <p className={styles.waiting}>
          {waiting.slice(0, SHOWN_MESSAGES).map(({ message }) => (
            <Link key={message} to={{ kind: "message", message }}>
              #{message}
            </Link>
          ))}
          {waiting.length > SHOWN_MESSAGES && "and more "}not confirmed: {reachOf(world, queue, node)}
        </p>
      )}
    </>
  );
}
