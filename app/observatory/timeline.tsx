import { Pause, Play, StepBack, StepForward } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { Button, IconButton } from "../ui/button";
import { useScope } from "./context";
import { latestLines } from "./model/story";
import type { Frame, Player } from "./player";
import { Prose } from "../ui/prose";
import styles from "./timeline.module.css";

const SPEEDS = [0.25, 0.5, 1, 2, 4];

/** What has just happened, and to which message. */
function captionOf(player: Player, frame: Frame): { text: string; message: number | undefined } {
  const { position, mode, world } = frame;
  const isBursting = frame.flows.length > 0 && mode !== "paused";
  const lines = isBursting ? [] : latestLines(player.history, position, world, 2);
  // A short program's last act says more than its tidy exit.
  const isTidyExit =
    mode === "live" && lines[0]?.event.type === "connection.closed" && lines[0].event.reason === "client";
  const line = isTidyExit && lines[1]?.event.type.startsWith("message.") ? lines[1] : lines[0];
  const text =
    line?.text ??
    (isBursting ? "Too many messages to follow one by one, so the picture shows rates." : "Nothing has happened yet.");
  return { text, message: line && "message" in line.event ? line.event.message : undefined };
}

export function Timeline(): ReactNode {
  const { player, frame, select } = useScope();
  const { position, mode } = frame;
  const { start, end } = player.history;
  const { text, message } = captionOf(player, frame);
  const plainText = text.replaceAll("`", "");

  return (
    <div className={styles.timeline}>
      <input
        type="range"
        className={styles.scrubber}
        style={{ "--played": `${end > start ? ((position - start) / (end - start)) * 100 : 100}%` } as CSSProperties}
        data-live={mode === "live"}
        aria-label="Timeline"
        aria-valuetext={plainText}
        min={start}
        max={end}
        value={position}
        onChange={(event) => player.seek(event.target.valueAsNumber)}
      />
      {mode === "paused" ? (
        <IconButton size="small" icon={Play} label="Play" onClick={() => player.play()} />
      ) : (
        <IconButton size="small" icon={Pause} label="Pause" onClick={() => player.pause()} />
      )}
      <IconButton size="small" icon={StepBack} label="Step back" onClick={() => player.stepBack()} />
      <IconButton size="small" icon={StepForward} label="Step forward" onClick={() => player.stepForward()} />
      {/* A screen reader hears each step, but not the chatter of a live broker. */}
      <p className={styles.caption} aria-live={mode === "paused" ? "polite" : "off"} title={plainText}>
        {message === undefined ? (
          <span>
            <Prose text={text} />
          </span>
        ) : (
          <button type="button" onClick={() => select({ kind: "message", message })}>
            <span>
              <Prose text={text} />
            </span>
          </button>
        )}
      </p>
      <select
        className={styles.speed}
        aria-label="Speed"
        value={frame.speed}
        onChange={(event) => player.setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      {!player.recording && (
        <Button
          size="small"
          variant={mode === "live" ? "ghost" : "primary"}
          className={styles.live}
          data-live={mode === "live"}
          onClick={() => player.goLive()}
        >
          {mode === "live" ? "Live" : "Go live"}
        </Button>
      )}
    </div>
  );
}
