import { asNative, runsInSandbox, type NativeLanguage } from "../../sandbox/languages/native";
import type { PublicLesson } from "../../sandbox/lesson/compiled";
import { useCourse } from "../course/use-course";
import { useSavedValue } from "../work/hooks";

/** The id of the native language that the student reads in, or empty for one of the sandbox's. */
export function useNativeChoice(): [string, (id: string) => void] {
  const { desk, nativeLanguages = [] } = useCourse();
  const [saved = desk?.language, choose] = useSavedValue<string>("native-language");
  return [nativeLanguages.find(({ id }) => id === saved)?.id ?? "", choose];
}

/** Nothing, if the lesson is to be done in the page. */
export function useNativeLanguage({ slug, code, nativeLanguages = [] }: PublicLesson): NativeLanguage | undefined {
  const { desk } = useCourse();
  const [chosen] = useNativeChoice();
  const wanted = desk?.slug === slug ? desk.language : chosen;
  if (runsInSandbox(wanted)) return asNative(wanted);
  const onlyWay = Object.keys(code).length === 0 ? nativeLanguages[0] : undefined;
  return nativeLanguages.find(({ id }) => id === wanted) ?? onlyWay;
}
