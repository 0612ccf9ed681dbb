import { createContext, use } from "react";
import { languageForLesson, type PublicLesson } from "../../sandbox/lesson/compiled";
import type { Language } from "../../sandbox/languages/languages";
import { useLanguage } from "../work/hooks";

export const LessonContext = createContext<PublicLesson | null>(null);

export function useLesson(): PublicLesson {
  const lesson = use(LessonContext);
  if (!lesson) throw new Error("A lesson's components work only inside its article.");
  return lesson;
}

export function useLessonLanguage(): Language {
  const [chosen] = useLanguage();
  return languageForLesson(useLesson(), chosen);
}
