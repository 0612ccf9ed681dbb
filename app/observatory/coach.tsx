import { CircleAlert, Lightbulb, TriangleAlert, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Note } from "../../sandbox/events/note";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { Button, IconButton } from "../ui/button";
import styles from "./coach.module.css";
import { Hint, Sources } from "./parts";
import { Prose } from "../ui/prose";
import { dismiss, keyOf, useStandingNotes } from "./use-notes";

const LOOKS = {
  error: { Icon: CircleAlert, word: "Error" },
  warning: { Icon: TriangleAlert, word: "Warning" },
  tip: { Icon: Lightbulb, word: "Tip" },
};

export interface Notes {
  /** The newest first. */
  all: Note[];
  unread: Note[];
  markRead(): void;
}

export function useNotes(feed: BrokerFeed): Notes {
  const [read, setRead] = useState(new Set<string>());
  const all = useStandingNotes(feed);
  return {
    all,
    unread: all.filter((note) => !read.has(keyOf(note))),
    markRead: () => setRead(new Set(all.map(keyOf))),
  };
}

function NoteCard({ note, children }: { note: Note; children?: ReactNode }): ReactNode {
  const { Icon, word } = LOOKS[note.severity];
  return (
    <div className={styles.note} data-severity={note.severity} data-note={note.id}>
      <Icon size={16} aria-hidden />
      <strong>
        <span className="visually-hidden">{word}: </span>
        <Prose text={note.title} />
      </strong>
      <p>
        <Prose text={note.message} />
      </p>
      <div className={styles.foot}>
        <Sources sources={[note.source, note.otherSource]} />
        {children}
      </div>
    </div>
  );
}

export function CoachPanel({ notes }: { notes: Note[] }): ReactNode {
  if (notes.length === 0) {
    return (
      <Hint>
        No notes. When a program makes one of the usual mistakes, the coach says here what happened, why, and how to
        mend it.
      </Hint>
    );
  }
  return (
    <div className={styles.notes}>
      {notes.map((note) => (
        <NoteCard key={keyOf(note)} note={note}>
          <Button size="small" onClick={() => dismiss(note)}>
            Dismiss
          </Button>
        </NoteCard>
      ))}
    </div>
  );
}

interface NewNoteProps {
  notes: Notes;
  /** In a low pane, it keeps to one line. */
  isBrief: boolean;
  onOpen: () => void;
}

/** The gravest of the unread notes. */
export function NewNote({ notes, isBrief, onOpen }: NewNoteProps): ReactNode {
  const { unread } = notes;
  const note = Object.keys(LOOKS).flatMap((severity) => unread.filter((each) => each.severity === severity))[0];
  return (
    <div className={styles.popup} data-brief={isBrief} aria-live="polite">
      {note && (
        <NoteCard key={keyOf(note)} note={note}>
          <Button size="small" onClick={onOpen}>
            {unread.length > 1 ? `Read all ${unread.length}` : "Read"}
          </Button>
          <IconButton size="small" icon={X} label="Dismiss the note" onClick={() => notes.markRead()} />
        </NoteCard>
      )}
    </div>
  );
}
