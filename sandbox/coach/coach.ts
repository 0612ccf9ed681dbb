import type { LogEvent } from "../events/log-event";
import type { SourceLocation } from "../events/values";
import type { Note } from "../events/note";
import { type FindMessage } from "../world/copies";
import { reduce } from "../world/reduce";
import { emptyWorld, processOf, type Process, type Published } from "../world/world";
import { Recent } from "./recent";
import type { Advice, Desk, Handlers, Rule } from "./rule";
import { acknowledgements } from "./rules/acknowledgements";
import { brokerErrors } from "./rules/broker-errors";
import { connecting } from "./rules/connecting";
import { connectionHabits } from "./rules/connection-habits";
import { declarations } from "./rules/declarations";
import { lostMessages } from "./rules/lost-messages";
import { messageContents } from "./rules/message-contents";
import { prefetch } from "./rules/prefetch";
import { programErrors } from "./rules/program-errors";
import { publishing } from "./rules/publishing";
import { replies } from "./rules/replies";
import { routing } from "./rules/routing";

const RULES: Rule[] = [
  // First, so that the others know whether a crash has been explained.
  programErrors,
  acknowledgements,
  brokerErrors,
  connecting,
  connectionHabits,
  declarations,
  lostMessages,
  messageContents,
  prefetch,
  publishing,
  replies,
  routing,
];

/** A loop that repeats a mistake with other names should not bury the other notes. */
const NOTES_PER_ID = 3;
/** Of each write. An error and its stack fit. */
const READ_BYTES = 2048;
const DECODER = new TextDecoder();

interface Told extends Pick<Advice, "stillHolds"> {
  note: Note;
  run: Process | undefined;
  /** Its program has been started again since. */
  isSuperseded: boolean;
}

export interface CoachOptions {
  /** For a student who mends a program and runs it again. A report wants the notes of every run. */
  latestRunsOnly?: boolean;
}

/** The same line is the same mistake, whatever names it was given this time. */
function isSameMistake(note: Note, { message, source }: Pick<Note, "message" | "source">): boolean {
  const isSameLine = source !== undefined && note.source?.file === source.file && note.source.line === source.line;
  return isSameLine || note.message === message;
}

/** Reads the event log, and names the mistakes in it. */
export class Coach {
  private readonly told = new Map<string, Told>();
  /** By identity: programs may share a file, but a rule passes on the very object that an event brought. */
  private readonly runOfSource = new WeakMap<SourceLocation, Process>();
  private readonly world = emptyWorld();
  private readonly handlers = new Map<keyof Handlers, ((argument: never) => void)[]>();
  private readonly published = new Recent<number, Published>();
  private readonly findMessage: FindMessage = (id) => this.published.get(id);
  private now = 0;
  /** The run whose event is being handled. */
  private acting: Process | undefined;

  constructor(
    private readonly onNotes: (notes: Note[]) => void = () => {},
    private readonly options: CoachOptions = {},
  ) {
    const desk: Desk = {
      world: this.world,
      tell: (advice) => this.tell(advice),
      explainedSince: (since) => this.notes.some(({ severity, at }) => severity === "error" && at >= since),
      retract: (id, subject) => this.told.delete(`${id} ${subject}`) && this.onNotes(this.notes),
    };
    for (const [type, handler] of RULES.flatMap((rule) => Object.entries(rule(desk)))) {
      this.handlers.set(type as keyof Handlers, [...(this.handlers.get(type as keyof Handlers) ?? []), handler]);
    }
  }

  get notes(): Note[] {
    return [...this.told.values()].map(({ note }) => note);
  }

  observe(event: LogEvent): void {
    this.now = event.at;
    this.acting = processOf(this.world, event);
    if (this.acting && "source" in event && event.source) this.runOfSource.set(event.source, this.acting);
    for (const handle of this.handlers.get(event.type) ?? []) handle(event as never);
    if (event.type === "message.published") this.published.set(event.message, event);
    reduce(this.world, event, this.findMessage);
    // The world learns of a program from its first event, and forgets it with its last.
    const run = this.acting ?? processOf(this.world, event);
    this.acting = undefined;
    if (!run || !this.options.latestRunsOnly) return;
    if (event.type === "process.started" || event.type === "process.ended") this.withdrawOldNotes(run, !run.hasEnded);
  }

  /** Takes what a program printed. */
  read(pid: number, data: Uint8Array): void {
    const output = { pid, text: DECODER.decode(data.subarray(0, READ_BYTES)) };
    for (const read of this.handlers.get("output") ?? []) read(output as never);
  }

  /** Looks for mistakes that show as silence. */
  settle(now: number): void {
    this.now = now;
    for (const settle of this.handlers.get("settle") ?? []) settle(now as never);
  }

  private tell({ subject = "", severity = "warning", pid, stillHolds, ...advice }: Advice): void {
    const key = `${advice.id} ${subject}`;
    const run = (advice.source && this.runOfSource.get(advice.source)) ?? this.world.processes.get(pid) ?? this.acting;
    const alike = [...this.told.values()].filter(({ note }) => note.id === advice.id);
    const same = this.told.get(key) ?? alike.find(({ note }) => isSameMistake(note, advice));
    if (same) {
      // The newer run has made the mistake too, so the note must outlive the older.
      if (same.isSuperseded && run && run !== same.run) Object.assign(same, { run, isSuperseded: false });
      return;
    }
    if (alike.length >= NOTES_PER_ID) return;
    this.told.set(key, { note: { ...advice, severity, at: this.now }, run, stillHolds, isSuperseded: false });
    this.onNotes(this.notes);
  }

  /** A note goes once its own run has ended and its program has started again, in either order. */
  private withdrawOldNotes({ started }: Process, hasStarted: boolean): void {
    const before = this.told.size;
    for (const [key, told] of this.told) {
      if (told.run?.started.label !== started.label || told.stillHolds?.()) continue;
      told.isSuperseded ||= hasStarted;
      if (told.isSuperseded && told.run.hasEnded) this.told.delete(key);
    }
    if (this.told.size < before) this.onNotes(this.notes);
  }
}
