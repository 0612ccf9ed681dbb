"use client";

import { createContext, use, useEffect, useMemo, useSyncExternalStore, type ReactNode } from "react";
import type { Answers, CourseOutline } from "../../sandbox/lesson/compiled";
import type { Language } from "../../sandbox/languages/languages";
import { StorageAlert } from "./storage-alert";
import { answerKey, Work, type Progress } from "./work";

const WorkContext = createContext<Work | null>(null);

interface WorkProviderProps {
  course: CourseOutline;
  basePath: string;
  children: ReactNode;
}

// One for each course as long as the page lives, since it may hold work that the browser refused to store.
const opened = new Map<string, Work>();

function openWork(course: CourseOutline, basePath: string): Work {
  const work = opened.get(course.id) ?? new Work(course, basePath);
  work.course = course;
  opened.set(course.id, work);
  return work;
}

export function WorkProvider({ course, basePath, children }: WorkProviderProps): ReactNode {
  const work = useMemo(() => openWork(course, basePath), [course, basePath]);
  useEffect(() => work.storage.watch(), [work]);
  return (
    <WorkContext value={work}>
      {children}
      <StorageAlert work={work} />
    </WorkContext>
  );
}

export function useWork(): Work {
  const work = use(WorkContext);
  if (!work) throw new Error("Saved work is available only inside a WorkProvider.");
  return work;
}

/** Renders again only when what `select` returns, as JSON, has changed. */
export function useSaved<Value>(select: (work: Work) => Value): Value {
  const work = useWork();
  const snapshot = (): string => JSON.stringify({ value: select(work) });
  const text = useSyncExternalStore(work.storage.subscribe, snapshot, snapshot);
  return useMemo(() => (JSON.parse(text) as { value: Value }).value, [text]);
}

export function useLanguage(): [Language, (language: Language) => void] {
  const work = useWork();
  return [useSaved(() => work.language), (language) => work.chooseLanguage(language)];
}

export function useAnswer(
  slug: string,
  question: string,
): [Answers[string] | undefined, (answer: Answers[string]) => void] {
  const { storage } = useWork();
  const key = answerKey(slug, question);
  return [useSaved(() => storage.get<Answers[string]>(key)), (answer) => storage.set(key, answer)];
}

export function useProgress(): Record<string, Progress> {
  return useSaved((work) => work.progress());
}

export function useLastLesson(): string | undefined {
  return useSaved((work) => work.lastLesson);
}
