import { BookOpen } from "lucide-react";
import { use, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useLessonSlug } from "../course/navigation";
import { Button } from "../ui/button";
import { ShowView } from "./frame";
import styles from "./workbench.module.css";

export const TEXT_ID = "lesson-text";

let placeInText: HTMLElement | undefined;

export function followPlaceInText(text: HTMLElement | null): void {
  text?.addEventListener("focusin", ({ target }) => (placeInText = target as HTMLElement));
}

/** The stop after the editor and each terminal. It leads to where the keyboard left the lesson's text. */
export function BackToText(): ReactNode {
  const showView = use(ShowView);
  if (!useLessonSlug()) return null;

  function goBack(): void {
    flushSync(() => showView("lesson"));
    (placeInText?.isConnected ? placeInText : document.getElementById(TEXT_ID))?.focus();
  }

  return (
    <Button size="small" icon={BookOpen} className={styles.skip} onClick={goBack}>
      Back to the lesson&apos;s text
    </Button>
  );
}
