"use client";

import { History, TriangleAlert } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { LogEvent } from "../../sandbox/events/log-event";
import type { SourceLocation } from "../../sandbox/events/values";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { Button } from "../ui/button";
import { Tabs } from "../ui/tabs";
import { Canvas } from "./canvas/canvas";
import { Cluster } from "./cluster/cluster";
import { CoachPanel, NewNote, useNotes } from "./coach";
import { Containers, ownContainers } from "./containers/containers";
import { ScopeContext, type Controls, type FormRequest, type Scope } from "./context";
import { Dashboard } from "./dashboard/dashboard";
import { EmptyState } from "./empty-state";
import { EventLog } from "./event-log";
import { Forms } from "./forms/forms";
import { Inspector } from "./inspector/inspector";
import { reasonOf } from "./management";
import type { Program } from "../../sandbox/world/world";
import styles from "./observatory.module.css";
import { Player } from "./player";
import { isTall } from "./scene/graph";
import type { Size } from "./scene/layout";
import type { Selection } from "./selection";
import { Timeline } from "./timeline";
import { EditBar, Toolbar } from "./toolbar";
import { onNextPaint, useFrame, useLivePlayer } from "./use-player";
import { useSize } from "./use-size";

export interface Replay {
  title: string;
  events: LogEvent[];
  onClose: () => void;
}

export interface ObservatoryProps {
  feed: BrokerFeed;
  /** Shown in place of the live broker, which goes on being recorded. */
  replay?: Replay;
  onShowSource?: (source: SourceLocation) => void;
  /** Adds forms for exchanges, queues, bindings and definitions. */
  editable?: boolean;
  /** It already fills the window, so there is nothing to enlarge. */
  fillsWindow?: boolean;
}

type View = "picture" | "cluster" | "containers" | "dashboard" | "log" | "coach";
const OUTCOME_MS = 4_000;

/** State that starts afresh with each player: a replay opens on the picture, with nothing selected. */
function useStateOf<Value>(player: Player, initial: Value): [Value, (value: Value) => void] {
  const [state, setState] = useState({ player, value: initial });
  return [state.player === player ? state.value : initial, (value) => setState({ player, value })];
}

function useOutcome(): [{ text: string; failed: boolean } | undefined, (text: string, failed?: boolean) => void] {
  const [outcome, setOutcome] = useState<{ text: string; failed: boolean }>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_MS * (outcome.failed ? 3 : 1));
    return () => clearTimeout(timer);
  }, [outcome]);
  return [outcome, (text, failed = false) => setOutcome({ text, failed })];
}

/** Beside the picture, or below it, or, where neither fits, over it. */
function placeInspector(size: Size | undefined): "beside" | "below" | "over" {
  if (!size || size.width >= 700) return "beside";
  return size.height >= 500 ? "below" : "over";
}

function WholeWindow({ onClose, children }: { onClose: () => void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className={styles.wholeWindow}
      aria-label="Enlarged picture"
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      {children}
    </dialog>
  );
}

/** A broker's picture, dashboard, log and coach, over one timeline. It fills its parent. */
export function Observatory({
  feed,
  replay,
  onShowSource,
  editable = false,
  fillsWindow,
}: ObservatoryProps): ReactNode {
  const live = useLivePlayer(feed);
  const recording = replay?.events;
  const player = useMemo(() => (recording ? new Player(onNextPaint, recording) : live), [recording, live]);
  const frame = useFrame(player);
  const notes = useNotes(feed);
  const [view, setView] = useStateOf<View>(player, "picture");
  const [selection, select] = useStateOf<Selection | undefined>(player, undefined);
  const [form, openForm] = useState<FormRequest>();
  const [isEnlarged, setEnlarged] = useState<boolean>();
  const [outcome, report] = useOutcome();
  const [size, measure] = useSize();
  const inspectorPlace = placeInspector(size);

  function uncoverPicture(): void {
    if (inspectorPlace === "over") select(undefined);
  }
  function finish(text: string): void {
    uncoverPicture();
    openForm(undefined);
    live.goLive();
    report(text);
  }
  function show(next: View): void {
    if (next === "coach" || view === "coach") notes.markRead();
    setView(next);
  }
  const controls: Controls = {
    feed,
    editable,
    openForm,
    act: (action, done) =>
      void Promise.resolve(action()).then(
        () => finish(done),
        (error: unknown) => report(reasonOf(error), true),
      ),
  };
  const scope: Scope = {
    player,
    frame,
    select,
    showMoment(position) {
      player.showBeat(position);
      show("picture");
      uncoverPicture();
    },
    controls: replay ? undefined : controls,
    showSource:
      onShowSource &&
      ((source) => {
        setEnlarged(false);
        onShowSource(source);
      }),
  };
  const canKill = !replay && feed.killProcess !== undefined;
  const kill = ({ pid, label }: Program): void => controls.act(() => feed.killProcess?.(pid!), `Killed ${label}.`);
  const { running, blocked } = frame.world;
  const hasContainers = view === "containers" || ownContainers(frame.world).length > 0;
  const isEmpty = frame.graph.nodes.size === 0;

  const content = (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape, from whatever has the focus
    <section
      ref={measure}
      className={styles.observatory}
      aria-label="Broker"
      onKeyDown={(event) => {
        if (event.key !== "Escape" || !selection || form) return;
        event.preventDefault();
        select(undefined);
      }}
    >
      <Tabs<View>
        label="Views of the broker"
        className={styles.tabs}
        tabs={[
          { id: "picture", label: "Picture" },
          ...(view === "cluster" || frame.world.cluster ? [{ id: "cluster" as const, label: "Cluster" }] : []),
          ...(hasContainers ? [{ id: "containers" as const, label: "Containers" }] : []),
          { id: "dashboard", label: "Dashboard" },
          { id: "log", label: "Log" },
          { id: "coach", label: "Coach", badge: notes.all.length },
        ]}
        selected={view}
        onSelect={show}
        actions={<Toolbar isEnlarged={isEnlarged} onEnlarge={fillsWindow ? undefined : setEnlarged} />}
      >
        <div className={styles.split} data-inspector={selection && inspectorPlace}>
          <div className={styles.main}>
            {replay && (
              <div className={styles.strip} data-kind="replay">
                <History size={14} aria-hidden />
                <span>
                  <b>Replay:</b> {replay.title}
                </span>
                <Button size="small" variant="ghost" className={styles.last} onClick={replay.onClose}>
                  Back to live
                </Button>
              </div>
            )}
            {(blocked || (!running && !isEmpty)) && (
              <output className={styles.strip} data-kind="alarm">
                <TriangleAlert size={14} aria-hidden />
                <span>{running ? "A resource alarm blocks all publishers." : "The broker is stopped."}</span>
              </output>
            )}
            {view === "picture" && <EditBar />}
            <div className={styles.view}>
              {view === "picture" ? (
                <>
                  <Canvas
                    player={player}
                    frame={frame}
                    selection={selection}
                    onSelect={select}
                    onKill={canKill ? kill : undefined}
                  />
                  {isEmpty && <EmptyState />}
                </>
              ) : (
                // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by the arrow keys
                <div key={view} className={styles.page} tabIndex={0}>
                  {view === "cluster" && <Cluster />}
                  {view === "containers" && <Containers />}
                  {view === "dashboard" && <Dashboard />}
                  {view === "log" && <EventLog />}
                  {view === "coach" && <CoachPanel notes={notes.all} />}
                </div>
              )}
            </div>
            {view !== "coach" && !replay && (
              <NewNote notes={notes} isBrief={isTall(frame.graph)} onOpen={() => show("coach")} />
            )}
          </div>
          {selection && (
            <div className={styles.side}>
              <Inspector selection={selection} onClose={() => select(undefined)} />
            </div>
          )}
          <output className={styles.outcome} data-failed={outcome?.failed}>
            {outcome?.text}
          </output>
        </div>
      </Tabs>
      <Timeline />
      <Forms request={form} feed={feed} frame={frame} onDone={finish} onClose={() => openForm(undefined)} />
    </section>
  );

  return (
    <ScopeContext value={scope}>
      {isEnlarged ? <WholeWindow onClose={() => setEnlarged(false)}>{content}</WholeWindow> : content}
    </ScopeContext>
  );
}
