import type { LogEvent } from "../../events/log-event";
import { code } from "../../world/causes/wording";
import { queueSetting } from "../../world/settings";
import { findQueue } from "../../world/world";
import type { Rule } from "../rule";

export const policies: Rule = ({ world, tell }) => ({
  "policy.applied"(event) {
    const { vhost, to, policy, definition } = event;
    const queue = to.kind === "queue" ? findQueue(world, { vhost, queue: to.name }) : undefined;
    if (!queue || policy === null) return;
    const isMendedBy = (later: LogEvent): boolean =>
      later !== event &&
      (later.type === "policy.applied"
        ? later.to.name === to.name
        : later.type === "queue.deleted" && later.queue === to.name);
    const common = { severity: "tip", subject: `${to.name} ${event.at}`, isMendedBy } as const;

    const old = event.outranked ?? queue.policy;
    const dropped = Object.keys(old?.definition ?? {}).filter((key) => !(key in definition));
    if (old && old.policy !== policy && dropped.length > 0) {
      tell({
        ...common,
        id: "policy-replaced",
        title: "One policy has replaced another",
        message: `Only one policy applies to a queue: the one with the highest priority. ${code(policy)} has taken ${code(to.name)} from ${code(old.policy)}, so ${dropped.map(code).join(" and ")} does not hold there. Put all the keys in one policy.`,
      });
    }
    const inForce = (key: string): unknown => queueSetting({ ...queue, policy: { ...event, policy } }, key);
    const overridden = Object.keys(definition).find((key) => inForce(key) !== definition[key] && key !== "overflow");
    if (overridden === undefined) return;
    tell({
      ...common,
      id: "policy-overridden",
      title: "The queue's own argument wins",
      message: `${code(policy)} sets ${code(overridden)}, but ${code(to.name)} was declared with ${code(`x-${overridden}`)}. Of two limits the lower applies, and otherwise the argument does, so it stays ${code(JSON.stringify(inForce(overridden)))}. Delete the queue, and declare it without the argument.`,
      source: queue.declared.source,
    });
  },
});
