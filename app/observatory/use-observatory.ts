import { useEffect, useMemo, useState, type RefCallback } from "react";
import { useNotes, type Notes } from "./coach";
import type { Controls, FormRequest, ObservatoryProps, Scope } from "./context";
import { reasonOf } from "./management";
import { Player } from "./player";
import type { Size } from "./scene/layout";
import type { Selection } from "./selection";
import { onNextPaint, useFrame, useLivePlayer } from "./use-player";
import { useSize } from "./use-size";

export type View = "picture" | "cluster" | "containers" | "dashboard" | "log" | "coach";
type InspectorPlace = "beside" | "below" | "over";

interface Outcome {
  text: string;
  failed: boolean;
}

export interface ObservatoryState {
  scope: Scope;
  notes: Notes;
  view: View;
  show: (view: View) => void;
  selection: Selection | undefined;
  deselect: () => void;
  inspectorPlace: InspectorPlace;
  form: FormRequest | undefined;
  openForm: (form: FormRequest | undefined) => void;
  /** What came of the last thing that was done by hand. */
  outcome: Outcome | undefined;
  /** Closes the form, returns to the present, and says what was done. */
  finish: (text: string) => void;
  isEnlarged: boolean | undefined;
  setEnlarged: (isEnlarged: boolean) => void;
  measure: RefCallback<HTMLElement>;
}

const OUTCOME_MS = 4_000;

/** State that starts afresh with each player: a replay opens on the picture, with nothing selected. */
function useStateOf<Value>(player: Player, initial: Value): [Value, (value: Value) => void] {
  const [state, setState] = useState({ player, value: initial });
  return [state.player === player ? state.value : initial, (value) => setState({ player, value })];
}

function useOutcome(): [Outcome | undefined, (text: string, failed?: boolean) => void] {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_MS * (outcome.failed ? 3 : 1));
    return () => clearTimeout(timer);
  }, [outcome]);
  return [outcome, (text, failed = false) => setOutcome({ text, failed })];
}

/** Beside the picture, or below it, or, where neither fits, over it. */
function placeInspector(size: Size | undefined): InspectorPlace {
  if (!size || size.width >= 700) return "beside";
  return size.height >= 500 ? "below" : "over";
}

export function useObservatory({ feed, replay, onShowSource, editable = false }: ObservatoryProps): ObservatoryState {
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
  return {
    scope,
    deselect: () => select(undefined),
    notes,
    view,
    show,
    selection,
    inspectorPlace,
    form,
    openForm,
    outcome,
    finish,
    isEnlarged,
    setEnlarged,
    measure,
  };
}
