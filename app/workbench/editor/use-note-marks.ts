import { useEffect, useMemo } from "react";
import type { BrokerFeed } from "../../../sandbox/host/shared/api";
import { keyOf, useStandingNotes } from "../../observatory/use-notes";
import { classPage } from "../../work/class-page";
import type { Project } from "../../work/project";
import { anchor, type Anchor, type LineMark } from "./marks";

const anchorsOf = new WeakMap<Project, Map<string, Anchor>>();

/** The coach's notes, each tied to its lines as they read when the note came. */
export function useNoteMarks(feed: BrokerFeed | undefined, project: Project): (LineMark & Anchor)[] {
  const notes = useStandingNotes(feed);
  useEffect(() => classPage()?.tellNotes(project.slug, notes), [notes, project]);
  return useMemo(() => {
    const earlier = anchorsOf.get(project);
    const anchors = new Map<string, Anchor>();
    anchorsOf.set(project, anchors);
    return notes.flatMap((note) =>
      [note.source, note.otherSource].flatMap((source) => {
        if (!source) return [];
        const key = JSON.stringify([keyOf(note), source]);
        const place = earlier?.get(key) ?? anchor(source, project.read(source.file));
        anchors.set(key, place);
        return {
          ...place,
          severity: note.severity,
          author: "Coach" as const,
          message: `${note.title}\n${note.message}`,
        };
      }),
    );
  }, [notes, project]);
}
