import { createContext, use } from "react";
import { languageForLesson, type PublicLesson } from "../../sandbox/lesson/compiled";
import type { AnyLanguage } from "../../sandbox/languages/native";
import { useNativeLanguage } from "../native/use-native";
import { useLanguage } from "../work/hooks";

export const LessonContext = createContext<PublicLesson | null>(null);

export function useLesson(): PublicLesson {
  const lesson = use(LessonContext);
  if (!lesson) throw new Error("A lesson's components work only inside its article.");
  return lesson;
}

export function useLessonLanguage(): AnyLanguage {
  const [chosen] = useLanguage();
  const lesson = useLesson();
  return useNativeLanguage(lesson)?.id ?? languageForLesson(lesson, chosen);
}
