import { Pause, Play, Skull, Square, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ContainerStatus } from "../../../sandbox/events/container-events";
import type { ContainerAction } from "../../../sandbox/host/shared/api";
import { plural } from "../../../sandbox/text/quantities";
import { containerLabel } from "../../../sandbox/world/programs";
import type { World } from "../../../sandbox/world/world";
import { Button } from "../../ui/button";
import { useScope } from "../context";
import { Hint } from "../parts";
import { ContainerLog } from "./container-log";
import styles from "./containers.module.css";

type Mood = "good" | "busy" | "bad" | "idle";

const ACTIONS: Record<ContainerAction, { label: string; icon: LucideIcon; done: string }> = {
  start: { label: "Start", icon: Play, done: "Started" },
  stop: { label: "Stop", icon: Square, done: "Stopped" },
  kill: { label: "Kill", icon: Skull, done: "Killed" },
  pause: { label: "Pause", icon: Pause, done: "Paused" },
  unpause: { label: "Unpause", icon: Play, done: "Unpaused" },
};

const OFFERED: Record<ContainerStatus["state"], ContainerAction[]> = {
  created: ["start"],
  running: ["stop", "kill", "pause"],
  paused: ["stop", "kill", "unpause"],
  restarting: ["stop"],
  exited: ["start"],
};

/** Those that the learner made. */
export function ownContainers(world: World): ContainerStatus[] {
  return [...world.containers.values()].filter(({ builtIn }) => !builtIn);
}

function describe({ state, health, booting, exitCode }: ContainerStatus): [text: string, mood: Mood] {
  if (state === "exited") return [`exited (${exitCode})`, exitCode === 0 ? "idle" : "bad"];
  if (state === "restarting") return [`restarting (${exitCode})`, "bad"];
  if (state !== "running") return [state, state === "paused" ? "busy" : "idle"];
  if (health === "unhealthy") return ["running, unhealthy", "bad"];
  if (booting) return ["booting", "busy"];
  if (health === "starting") return ["running, not yet healthy", "busy"];
  return [health ? "running, healthy" : "running", "good"];
}

function Actions({ status, label }: { status: ContainerStatus; label: string }): ReactNode {
  const { controls } = useScope();
  const [isStopping, setStopping] = useState(false);
  const containers = controls?.feed.containers;
  if (!controls || !containers) return null;

  function act(action: ContainerAction): void {
    // A program that ignores SIGTERM is given ten seconds.
    if (action === "stop") setStopping(true);
    const work = containers!.act(status.container, action).finally(() => setStopping(false));
    controls!.act(() => work, `${ACTIONS[action].done} ${label}.`);
  }

  return (
    <span className={styles.actions}>
      {OFFERED[status.state].map((action) => (
        <Button
          key={action}
          size="small"
          variant="ghost"
          icon={ACTIONS[action].icon}
          aria-label={`${ACTIONS[action].label} ${label}`}
          title={ACTIONS[action].label}
          disabled={isStopping && action !== "kill"}
          onClick={() => act(action)}
        >
          <span>{isStopping && action === "stop" ? "Stopping…" : ACTIONS[action].label}</span>
        </Button>
      ))}
    </span>
  );
}

/** Each container's state, and the log of the chosen one. */
export function Containers(): ReactNode {
  const { frame, controls } = useScope();
  const [chosen, choose] = useState<string>();
  const rows = [...frame.world.containers.values()]
    .filter(({ builtIn, state }) => !builtIn || state !== "exited")
    .map((status) => ({ status, label: containerLabel(frame.world, status) }))
    .toSorted((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
  const shown = rows.find(({ status }) => status.container === chosen) ?? rows[0];
  if (!shown) return <Hint>There are no containers. Start some with: docker compose up -d</Hint>;

  return (
    <div className={styles.containers}>
      <ul className={styles.list} aria-label="Containers">
        {rows.map(({ status, label }) => {
          const [text, mood] = describe(status);
          const { container, restarts, image, ports } = status;
          return (
            <li key={container} data-container={label} data-chosen={status === shown.status || undefined}>
              <button
                type="button"
                className={styles.name}
                aria-pressed={status === shown.status}
                title={[container, image, ...ports].join(" · ")}
                onClick={() => choose(container)}
              >
                <span className={styles.dot} data-mood={mood} />
                <b>{label}</b>
                <span className={styles.state} data-mood={mood}>
                  {text}
                  {restarts > 0 && `, ${plural(restarts, "restart")}`}
                </span>
              </button>
              <Actions status={status} label={label} />
            </li>
          );
        })}
      </ul>
      {controls?.feed.containers && (
        <ContainerLog key={shown.status.container} source={controls.feed.containers} {...shown} />
      )}
    </div>
  );
}
