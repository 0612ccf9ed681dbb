import { Users, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "../ui/button";
import { useWork } from "../work/hooks";
import { earlierWork, isOutsideLaunch, NEWCOMER } from "../work/open-work";
import styles from "../work/work.module.css";

const OUTSIDE =
  "This tab is outside the learning system, so it holds other work, which all who use this browser share.";
const UNNAMED = "This browser holds work on this course that was saved under nobody's name. Is it yours?";

/** Speaks up where work cannot be told to be this student's. */
export function WhoseWork(): ReactNode {
  const work = useWork();
  const [text, setText] = useState(() => {
    if (isOutsideLaunch()) return OUTSIDE;
    return work.storage.get(NEWCOMER) && earlierWork(work.course).length > 0 ? UNNAMED : undefined;
  });
  if (!text) return null;

  function take(): void {
    work.storage.adopt(earlierWork(work.course));
    work.resumeLanguage();
    setText(undefined);
  }

  return (
    <div role="alert" className={styles.alert}>
      <Users size={18} aria-hidden />
      <p>{text}</p>
      {text === UNNAMED && (
        <Button size="small" onClick={take}>
          It is mine
        </Button>
      )}
      <IconButton size="small" icon={X} label="Hide this message" onClick={() => setText(undefined)} />
    </div>
  );
}
