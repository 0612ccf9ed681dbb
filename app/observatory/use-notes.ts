import { useEffect, useMemo, useState } from "react";
import { createStore, useStore } from "zustand";
import type { Note } from "../../sandbox/events/note";
import type { BrokerFeed } from "../../sandbox/host/shared/api";

export const keyOf = (note: Note): string => `${note.id} ${note.at} ${note.title}`;

/** The Coach tab and the editor's marks both leave these out. */
const dismissed = createStore<{ keys: string[] }>(() => ({ keys: [] }));

export function dismiss(note: Note): void {
  dismissed.setState(({ keys }) => ({ keys: [...keys, keyOf(note)] }));
}

/** The coach's notes that have not been dismissed, the newest first. */
export function useStandingNotes(feed: BrokerFeed | undefined): Note[] {
  const [latest, setLatest] = useState<{ feed: BrokerFeed; notes: Note[] }>();
  const { keys } = useStore(dismissed);
  useEffect(() => feed?.onNotes((notes) => setLatest({ feed, notes })), [feed]);
  return useMemo(() => {
    const notes = latest && latest.feed === feed ? latest.notes : [];
    return notes.filter((note) => !keys.includes(keyOf(note))).toSorted((a, b) => b.at - a.at);
  }, [latest, feed, keys]);
}
