import type { LogEvent } from "../../sandbox/events/log-event";
import { History } from "./model/history";
import { isBeat } from "./model/narrate";
import { reduce } from "../../sandbox/world/reduce";
import type { World } from "../../sandbox/world/world";
import { graphOf, type Graph } from "./scene/graph";
import { movesOf } from "./scene/moves";
import { Stage, type Flight, type Flow } from "./scene/stage";

/** `live` follows the broker. `playing` goes through what has already happened. */
export type Mode = "live" | "playing" | "paused";

/** All that is drawn. `world` is changed in place, so only a new frame says that it has changed. */
export interface Frame {
  world: World;
  vhost: string;
  graph: Graph;
  flights: Flight[];
  /** The stage's clock, which tells the flights that have begun from those that wait. */
  nowMs: number;
  flows: Flow[];
  position: number;
  mode: Mode;
  speed: number;
}

/** Calls back once, before the next paint, with the time since the previous call. */
export type RequestFrame = (callback: (nowMs: number) => void) => void;

const BURST_EVENTS = 400;
const BURST_REDRAW_MS = 200;
const PAUSED_REDRAW_MS = 100;
const MAX_GAP_MS = 1_200;
const MIN_BEAT_MS = 380;
/** In playback, a second with more beats than this passes at its own pace, not beat by beat. */
const CROWDED_BEATS = 60;
const CROWDED_SLICE_MS = 100;
const CROWDED_SLICE_EVENTS = 2_000;

/** A position in a history, and the stage that shows how it was reached. It asks for frames only while something moves. */
export class Player {
  readonly history = new History();
  readonly stage = new Stage();
  frame: Frame;
  private mode: Mode = "live";
  private speed = 1;
  private position = 0;
  private world = this.history.present;
  private chosenVhost: string | undefined;
  private drawn: { world: World; shape: number; vhost: string; graph: Graph } | undefined;
  /** A pause holds messages in mid-air, except those of a step. */
  private isStepping = false;
  private nextBeatMs = 0;
  private isFrameRequested = false;
  private lastTickMs: number | undefined;
  private lastRedrawMs = -Infinity;
  private isStale = false;
  private readonly frameListeners = new Set<() => void>();
  private readonly tickListeners = new Set<() => void>();

  /** With a `recording`, it plays that from the start and never goes live. */
  constructor(
    private readonly requestFrame: RequestFrame,
    readonly recording?: LogEvent[],
  ) {
    if (recording) {
      for (const event of recording) this.history.append(event);
      this.jump(this.history.start);
      this.mode = "playing";
    }
    this.frame = this.compose();
  }

  readonly onFrame = (listener: () => void): (() => void) => {
    this.frameListeners.add(listener);
    this.wake();
    return () => this.frameListeners.delete(listener);
  };

  /** Called whenever the stage's clock moves. */
  onTick(listener: () => void): () => void {
    this.tickListeners.add(listener);
    return () => this.tickListeners.delete(listener);
  }

  receive(events: LogEvent[]): void {
    if (this.mode === "live") {
      // A batch that begins with a reset describes the present; nothing in it is happening now.
      if (events[0]?.type === "broker.reset") {
        this.stage.clear();
        for (const event of events) this.history.append(event);
      } else this.perform(events, (event) => this.history.append(event));
      this.position = this.history.end;
    } else {
      for (const event of events) this.history.append(event);
      if (this.position < this.history.start) this.jump(this.history.start);
    }
    this.invalidate();
  }

  pause(): void {
    if (this.mode === "live") this.world = this.history.worldAt(this.position);
    this.isStepping = false;
    this.switchTo("paused");
  }

  play(): void {
    if (this.recording && this.position === this.history.end) this.jump(this.history.start);
    this.nextBeatMs = this.stage.nowMs + this.stage.remainingMs;
    this.switchTo("playing");
  }

  goLive(): void {
    if (this.position < this.history.end) this.stage.clear();
    this.position = this.history.end;
    this.world = this.history.present;
    this.switchTo("live");
  }

  seek(position: number): void {
    this.jump(Math.min(Math.max(position, this.history.start), this.history.end));
    this.switchTo("paused");
  }

  /** Pauses just after the beat at `position`, and shows that beat happening. */
  showBeat(position: number): void {
    this.seek(position);
    this.stepForward();
  }

  stepForward(): void {
    this.pause();
    this.stage.clear();
    this.isStepping = true;
    this.advanceTo(this.endOfBeat(this.position));
    this.switchTo("paused");
  }

  stepBack(): void {
    let position = this.position - 1;
    while (position > this.history.start && !isBeat(this.history.eventAt(position)!)) position--;
    this.seek(position);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.redraw();
  }

  chooseVhost(vhost: string): void {
    this.chosenVhost = vhost;
    this.stage.clear();
    this.redraw();
  }

  private get vhost(): string {
    const { vhosts, latestVhost } = this.world;
    for (const name of [this.chosenVhost, latestVhost, "/"]) if (name !== undefined && vhosts.has(name)) return name;
    return vhosts.keys().next().value ?? "/";
  }

  private graph(): Graph {
    const { world, vhost, drawn } = this;
    if (drawn?.world === world && drawn.shape === world.shape && drawn.vhost === vhost) return drawn.graph;
    this.drawn = { world, shape: world.shape, vhost, graph: graphOf(world, vhost) };
    return this.drawn.graph;
  }

  private perform(events: LogEvent[], apply: (event: LogEvent) => void): void {
    const { stage } = this;
    if (events.length > BURST_EVENTS) stage.beginBurst();
    for (const event of events) {
      const isElsewhere = "vhost" in event && event.vhost !== this.vhost;
      const moves = isElsewhere ? [] : movesOf(event, this.world, this.history.findMessage);
      const before = moves.length > 0 && !stage.isBursting ? this.graph() : undefined;
      apply(event);
      for (const move of moves) {
        stage.meter(move, event.at);
        if (before && !stage.isBursting) stage.launch(move, [this.graph(), before]);
      }
    }
    if (events.length > 0) stage.settleMeters(events.at(-1)!.at);
  }

  private jump(position: number): void {
    this.stage.clear();
    this.position = position;
    this.world = this.history.worldAt(position);
  }

  private advanceTo(position: number): void {
    const events: LogEvent[] = [];
    while (this.position < position) events.push(this.history.eventAt(this.position++)!);
    this.perform(events, (event) => reduce(this.world, event, this.history.findMessage));
  }

  /** Past the next beat and the quiet events that belong to the same instant. */
  private endOfBeat(from: number): number {
    const { history } = this;
    let position = from;
    while (position < history.end && !isBeat(history.eventAt(position)!)) position++;
    const at = history.eventAt(position)?.at;
    do position++;
    while (position < history.end && history.eventAt(position)!.at === at && !isBeat(history.eventAt(position)!));
    return Math.min(position, history.end);
  }

  /** The end of the events within `spanMs` of the next one, looking at no more than `limit`. */
  private endOfSpan(spanMs: number, limit: number): number {
    const untilMs = this.history.eventAt(this.position)!.at + spanMs;
    const last = Math.min(this.history.end, this.position + limit);
    let position = this.position;
    while (position < last && this.history.eventAt(position)!.at < untilMs) position++;
    return position;
  }

  private playOn(): void {
    const { history, stage } = this;
    if (this.position === history.end) return this.recording ? this.finishRecording() : this.goLive();

    let beats = 0;
    const secondEnd = this.endOfSpan(1_000, CROWDED_SLICE_EVENTS);
    for (let position = this.position; position < secondEnd; position++) {
      if (isBeat(history.eventAt(position)!)) beats++;
    }
    const isCrowded = beats > CROWDED_BEATS;
    this.advanceTo(isCrowded ? this.endOfSpan(CROWDED_SLICE_MS, CROWDED_SLICE_EVENTS) : this.endOfBeat(this.position));

    const lastAt = history.eventAt(this.position - 1)!.at;
    const gapMs = Math.min(MAX_GAP_MS, (history.eventAt(this.position)?.at ?? lastAt) - lastAt);
    const dwellMs = isCrowded ? CROWDED_SLICE_MS : Math.max(MIN_BEAT_MS, stage.remainingMs);
    this.nextBeatMs = stage.nowMs + Math.max(gapMs, dwellMs);
    this.isStale = true;
  }

  private finishRecording(): void {
    this.isStepping = true;
    this.switchTo("paused");
  }

  private switchTo(mode: Mode): void {
    this.mode = mode;
    this.redraw();
    this.wake();
  }

  private invalidate(): void {
    this.isStale = true;
    this.wake();
  }

  private get isRunning(): boolean {
    if (this.mode === "paused") return this.isStepping && this.stage.isMoving;
    return this.mode === "playing" || this.stage.isMoving;
  }

  private wake(): void {
    if (this.isFrameRequested || this.frameListeners.size === 0 || !(this.isStale || this.isRunning)) return;
    this.isFrameRequested = true;
    this.requestFrame((nowMs) => this.tick(nowMs));
  }

  private tick(nowMs: number): void {
    this.isFrameRequested = false;
    if (this.isRunning) {
      if (this.stage.advance((nowMs - (this.lastTickMs ?? nowMs)) * this.speed)) this.isStale = true;
      if (this.mode === "playing" && this.stage.nowMs >= this.nextBeatMs) this.playOn();
      for (const listener of this.tickListeners) listener();
    }
    const restMs = this.mode === "paused" ? PAUSED_REDRAW_MS : this.stage.isBursting ? BURST_REDRAW_MS : 0;
    if (this.isStale && nowMs - this.lastRedrawMs >= restMs) {
      this.lastRedrawMs = nowMs;
      this.redraw();
    }
    this.lastTickMs = this.isRunning ? nowMs : undefined;
    this.wake();
  }

  private compose(): Frame {
    const { world, vhost, stage, position, mode, speed } = this;
    const graph = stage.withDeparted(this.graph());
    return {
      world,
      vhost,
      graph,
      flights: stage.flights,
      nowMs: stage.nowMs,
      flows: stage.flows(),
      position,
      mode,
      speed,
    };
  }

  private redraw(): void {
    this.isStale = false;
    this.frame = this.compose();
    for (const listener of this.frameListeners) listener();
  }
}
