import type { LiveMachine } from "../../../sandbox/host/shared/api";
import { TerminalSession } from "./terminal-session";

/** Two groups are shown at once, since a lesson always has a sender and a receiver. */
const GROUPS = [0, 1];
/** Comes when both are busy, so that a third program hides neither. */
export const EXTRA_GROUP = 2;

export interface TerminalGroup {
  sessions: TerminalSession[];
  shown: TerminalSession;
}

/** A machine's terminals, in up to three groups of tabs. */
export class Terminals {
  /** The most recently shown first. */
  #sessions: TerminalSession[] = [];
  #groups: TerminalGroup[] = [];
  readonly #listeners = new Set<() => void>();

  constructor(
    private readonly machine: LiveMachine,
    public isSplit: boolean,
  ) {
    this.open(0);
    this.split(isSplit);
  }

  readonly groups = (): TerminalGroup[] => this.#groups;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  open(group: number): TerminalSession {
    let number = 1;
    while (this.#sessions.some((session) => session.number === number)) number++;
    const session = new TerminalSession(number, group, this.machine, () => this.#changed());
    this.show(session);
    return session;
  }

  show(session: TerminalSession): void {
    this.#sessions = [session, ...this.#sessions.filter((other) => other !== session)];
    this.#changed();
  }

  close(session: TerminalSession): void {
    this.#sessions = this.#sessions.filter((other) => other !== session);
    session.dispose();
    if (this.#sessions.length === 0) this.open(0);
    this.#changed();
    this.#sessions[0]!.focus();
  }

  split(isSplit: boolean): void {
    this.isSplit = isSplit;
    for (const group of isSplit ? GROUPS : []) {
      if (!this.#sessions.some((session) => session.group === group)) this.open(group);
    }
    this.#changed();
  }

  /** Uses an idle terminal: the one with that number, else one in view, else any. Opens one if all are busy. */
  run(command: string, number?: number): TerminalSession {
    const isIdle = ({ running }: TerminalSession): boolean => running === null;
    const named = this.#sessions.filter((session) => session.number === number);
    let session = [...named, ...this.#groups.map((group) => group.shown)].find(isIdle);
    if (!session) {
      session = this.#sessions.findLast(isIdle) ?? this.open(EXTRA_GROUP);
      session.group = EXTRA_GROUP;
    }
    this.show(session);
    session.run(command);
    return session;
  }

  noteEdit(path: string): void {
    for (const session of this.#sessions) session.noteEdit(path);
  }

  dispose(): void {
    for (const session of this.#sessions) session.dispose();
  }

  #changed(): void {
    const all = this.#sessions;
    const inGroup = (group: number): TerminalSession[] => all.filter((session) => session.group === group);
    const grouped = this.isSplit ? [...GROUPS, EXTRA_GROUP].map(inGroup) : [all];
    this.#groups = grouped.flatMap((sessions) =>
      sessions[0] ? [{ shown: sessions[0], sessions: sessions.toSorted((a, b) => a.number - b.number) }] : [],
    );
    for (const listener of this.#listeners) listener();
  }
}
