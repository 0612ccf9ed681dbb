import { Cable, Play, Scissors, Skull, Square, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Fault } from "../../../sandbox/broker";
import type { NodeStatus } from "../../../sandbox/events/broker-events";
import { shortName } from "../../../sandbox/world/cluster";
import { IconButton } from "../../ui/button";
import { useScope } from "../context";
import styles from "./cluster.module.css";

const ACTIONS = {
  stop: { verb: "Stop", done: "Stopped", icon: Square },
  kill: { verb: "Kill", done: "Killed", icon: Skull },
  isolate: { verb: "Isolate", done: "Isolated", icon: Scissors },
  start: { verb: "Start", done: "Started", icon: Play },
  resume: { verb: "Resume", done: "Resumed", icon: Play },
  revive: { verb: "Revive", done: "Revived", icon: Play },
  heal: { verb: "Mend the network around", done: "Mended the network around", icon: Cable },
} satisfies Partial<Record<Fault, { verb: string; done: string; icon: LucideIcon }>>;

function describe(
  { state, paused, draining, alarm }: NodeStatus,
  hasMajority: boolean,
): [text: string, mood: "good" | "busy" | "bad"] {
  if (state === "starting") return ["waits for a majority", "busy"];
  if (state !== "running") return [state === "killed" ? "killed" : "stopped", "bad"];
  if (paused) return ["paused", "busy"];
  if (draining) return ["drained", "busy"];
  if (!hasMajority) return ["in a minority", "busy"];
  return alarm ? ["memory alarm", "busy"] : ["running", "good"];
}

function offered({ state, paused, draining }: NodeStatus, isCutOff: boolean): (keyof typeof ACTIONS)[] {
  if (state !== "running" && state !== "starting") return ["start"];
  return [paused ? "resume" : draining ? "revive" : "stop", "kill", isCutOff ? "heal" : "isolate"];
}

export function NodeHead({ node, hasMajority }: { node: NodeStatus; hasMajority: boolean }): ReactNode {
  const { controls, frame } = useScope();
  const name = shortName(node.name);
  const [text, mood] = describe(node, hasMajority);
  const isCutOff = !hasMajority && (frame.world.cluster?.cuts.some((pair) => pair.includes(node.name)) ?? false);
  return (
    <div className={styles.node} data-mood={mood} data-node={name}>
      <b>{name}</b>
      <span>{text}</span>
      {controls && (
        <span className={styles.actions}>
          {offered(node, isCutOff).map((fault) => (
            <IconButton
              key={fault}
              size="small"
              icon={ACTIONS[fault].icon}
              label={`${ACTIONS[fault].verb} ${name}`}
              onClick={() =>
                controls.act(() => controls.feed.inflict(fault, node.name), `${ACTIONS[fault].done} ${name}.`)
              }
            />
          ))}
        </span>
      )}
    </div>
  );
}
