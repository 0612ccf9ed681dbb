import { PenLine } from "lucide-react";
import { useId, useState, type PropsWithChildren, type ReactNode } from "react";
import type { PropsOf } from "../../sandbox/lesson/components";
import { Button } from "../ui/button";
import { useAnswer } from "../work/hooks";
import { Card, splitChildren } from "./card";
import styles from "./cards.module.css";
import { useLesson } from "./use-lesson";

export function Written({ id, points, children }: PropsWithChildren<PropsOf<"Written">>): ReactNode {
  const promptId = useId();
  const [answer, setAnswer] = useAnswer(useLesson().slug, id);
  const [compared, setCompared] = useState(false);
  const [model, prompt] = splitChildren(children, ModelAnswer);
  const text = typeof answer === "string" ? answer : "";

  return (
    <Card
      icon={PenLine}
      label="In your own words"
      aside={points ? `${points} ${points === 1 ? "point" : "points"}, marked by hand` : "Saved as you type"}
      tone="accent"
    >
      <div id={promptId}>{prompt}</div>
      <textarea aria-labelledby={promptId} value={text} onChange={(event) => setAnswer(event.target.value)} />
      {model.length > 0 && (
        <Button disabled={text.trim() === ""} aria-expanded={compared} onClick={() => setCompared(!compared)}>
          Compare with a model answer
        </Button>
      )}
      <div aria-live="polite">{compared && model}</div>
    </Card>
  );
}

export function ModelAnswer({ children }: PropsWithChildren): ReactNode {
  return (
    <div className={styles.why}>
      <strong>A model answer</strong>
      {children}
    </div>
  );
}
