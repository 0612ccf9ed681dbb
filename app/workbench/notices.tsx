import { X } from "lucide-react";
import { useEffect, useState, type MouseEventHandler, type ReactNode } from "react";
import { useStore } from "zustand";
import { interpreterOf, languageName } from "../../sandbox/languages/languages";
import { Button, IconButton } from "../ui/button";
import { firstClickOnly } from "../ui/first-click-only";
import { SAVED_OUTPUT } from "../work/authorship";
import { runtimeStatuses } from "./runtime-statuses";
import { warmUp } from "./sandbox";
import type { Bench } from "./use-bench";
import { CompareDialog } from "./versions/compare-dialog";
import styles from "./workbench.module.css";

export function Notice({
  tone,
  text,
  children,
}: {
  tone: "info" | "bad";
  text: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div role={tone === "bad" ? "alert" : "status"} className={styles.notice} data-tone={tone}>
      <p>{text}</p>
      {children}
    </div>
  );
}

/** What the student should know about the runtime and the files, above the editor. */
export function Notices({ bench }: { bench: Bench }): ReactNode {
  const { project, announcement, announce } = bench;
  const status = useStore(runtimeStatuses, (statuses) => statuses[interpreterOf(project.language)]);
  const { work } = project;
  const otherLanguage = work.course.languages.find((language) => language !== project.language);
  const open = bench.open.path;

  // Undo would take back the new typing as well.
  useEffect(() => project.subscribe((_, origin) => origin === "editor" && announce(undefined)), [project, announce]);

  const thenEdit = (action: () => void): MouseEventHandler =>
    firstClickOnly(() => {
      action();
      bench.focusEditor();
    });

  return (
    <>
      {status?.state === "unavailable" && (
        <Notice tone="bad" text={status.reason}>
          <Button size="small" onClick={() => (status.needsReload ? location.reload() : void warmUp(project.language))}>
            Try again
          </Button>
          {otherLanguage && (
            <Button size="small" onClick={() => work.chooseLanguage(otherLanguage)}>
              Switch to {languageName(otherLanguage)}
            </Button>
          )}
        </Notice>
      )}
      {project.outdated.length > 0 && <StarterChanged bench={bench} />}
      {open !== undefined && project.unsaved.includes(open) && (
        <Notice
          tone="info"
          text={`Only ${SAVED_OUTPUT.characters / 1000} kB and ${SAVED_OUTPUT.files} files of what programs write are saved. ${open}, as it is now, lasts until you leave this page, and is neither checked nor handed in.`}
        />
      )}
      {announcement && (
        <Notice tone={announcement.tone ?? "bad"} text={announcement.text}>
          {announcement.way && (
            <Button size="small" onClick={thenEdit(bench.undo)}>
              Undo
            </Button>
          )}
          <IconButton size="small" icon={X} label="Dismiss" onClick={thenEdit(() => announce(undefined))} />
        </Notice>
      )}
    </>
  );
}

function StarterChanged({ bench }: { bench: Bench }): ReactNode {
  const { project } = bench;
  const [comparing, setComparing] = useState(false);
  const { outdated, starter } = project;
  const renewed = { ...project.files, ...Object.fromEntries(outdated.map((path) => [path, starter[path]!])) };
  return (
    <>
      <Notice
        tone="info"
        text={`The starter of ${outdated.join(", ")} has changed since you began. Your code is kept.`}
      >
        <Button size="small" onClick={() => setComparing(true)}>
          Compare
        </Button>
        <Button
          size="small"
          onClick={() => {
            project.acceptStarter();
            bench.focusEditor();
          }}
        >
          Keep mine
        </Button>
      </Notice>
      <CompareDialog
        open={comparing}
        onClose={() => setComparing(false)}
        title="The new starter"
        bench={bench}
        files={renewed}
        action="Use the new starter"
        onUse={() => {
          bench.replace(renewed, "Before the new starter", "You have the new starter.");
          project.acceptStarter();
          bench.focusEditor();
        }}
      />
    </>
  );
}
