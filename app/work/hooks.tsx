"use client";

import { createContext, use, useEffect, useMemo, useState, useSyncExternalStore, type ReactNode } from "react";
import type { Language } from "../../sandbox/languages/languages";
import type { Answers, CourseOutline } from "../../sandbox/lesson/compiled";
import { KEYS } from "../../sandbox/lesson/work/saved";
import { openWork } from "./open-work";
import { StorageAlert } from "./storage-alert";
import type { Progress, Work } from "./work";

const WorkContext = createContext<Work | null>(null);

export function WorkProvider({ course, children }: { course: CourseOutline; children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState<{ work: Work }>();
  useEffect(() => void openWork(course).then((work) => setOpened({ work })), [course]);
  if (!opened) return null;
  const { work } = opened;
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

export function useSavedValue<Value>(key: string): [Value | undefined, (value: Value) => void] {
  const { storage } = useWork();
  return [useSaved(() => storage.get<Value>(key)), (value) => storage.set(key, value)];
}

export function useAnswer(slug: string, question: string): ReturnType<typeof useSavedValue<Answers[string]>> {
  return useSavedValue(KEYS.answer(slug, question));
}

export function useProgress(): Record<string, Progress> {
  return useSaved((work) => work.progress());
}

export function useLastLesson(): string | undefined {
  return useSaved((work) => work.lastLesson);
}
