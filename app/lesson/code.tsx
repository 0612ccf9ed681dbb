import { Check, Copy, FileCode, FilePlus, Play } from "lucide-react";
import { useId, useState, type PropsWithChildren, type ReactNode } from "react";
import type { PropsOf } from "../../sandbox/lesson/components";
import { interpreterOf, type Language } from "../../sandbox/languages/languages";
import { commandFor, onOwnComputer } from "../../sandbox/languages/native";
import { useNativeLanguage } from "../native/use-native";
import { Button, IconButton } from "../ui/button";
import { askWorkbench } from "../workbench/requests";
import styles from "./code.module.css";
import { useLesson, useLessonLanguage } from "./use-lesson";

const COPIED_SHOWN_MS = 1500;

/** The compiler finds the file that a program's name stands for. */
interface Resolved {
  paths?: Record<string, string | undefined>;
}

function useHasWorkbench(): boolean {
  const lesson = useLesson();
  return !useNativeLanguage(lesson) && Object.keys(lesson.code).length > 0;
}

function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  // There is no clipboard over plain HTTP.
  if (!isSecureContext) return null;

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_SHOWN_MS);
  }

  const [icon, label] = copied ? [Check, "Copied"] : [Copy, "Copy"];
  return <IconButton size="small" icon={icon} label={label} className={styles.copy} onClick={() => void copy()} />;
}

type CodeProps = PropsWithChildren<{ code: string; title?: string; file?: string }>;

export function Code({ code, title, file, children }: CodeProps): ReactNode {
  const canOpen = useHasWorkbench();
  const caption = title ?? file;
  return (
    <figure className={styles.block}>
      {caption && (
        <figcaption>
          <span>{caption}</span>
          {file && canOpen && (
            <Button
              size="small"
              icon={FilePlus}
              onClick={() => askWorkbench({ type: "snippet", path: file, code: `${code}\n` })}
            >
              Open in editor
            </Button>
          )}
        </figcaption>
      )}
      <pre>
        <code>{children}</code>
      </pre>
      <CopyButton text={code} />
    </figure>
  );
}

export function Run({
  command,
  program,
  env,
  args,
  terminal,
  paths,
  inline,
}: PropsOf<"Run"> & Resolved & { inline: boolean }): ReactNode {
  const language = useLessonLanguage();
  const canRun = useHasWorkbench();
  const id = useId();
  const native = useNativeLanguage(useLesson());
  const inPage = (): string => command ?? `${interpreterOf(language as Language)} ${paths?.[language]}`;
  const start = native && (command ? onOwnComputer(command) : commandFor(program!, native));
  const line = [env, start ?? inPage(), args].filter(Boolean).join(" ");
  return (
    <span className={inline ? styles.inlineCommand : styles.command}>
      <code id={id}>{line}</code>
      {canRun ? (
        <IconButton
          size="small"
          icon={Play}
          label="Try in terminal"
          aria-describedby={id}
          onClick={() => askWorkbench({ type: "run", command: line, terminal })}
        />
      ) : (
        <CopyButton text={line} />
      )}
    </span>
  );
}

export function File({ name, paths }: PropsOf<"File"> & Resolved): ReactNode {
  const language = useLessonLanguage();
  const path = paths?.[language] ?? name;
  if (!useHasWorkbench()) return <code>{path}</code>;
  return (
    <button
      type="button"
      title="Open in editor"
      className={styles.file}
      onClick={() => askWorkbench({ type: "open", path })}
    >
      <FileCode size={13} aria-hidden />
      {path}
    </button>
  );
}
