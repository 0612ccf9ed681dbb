import {
  Activity,
  ArrowUp,
  Eraser,
  Plus,
  RotateCw,
  Rows2,
  Square,
  SquareTerminal,
  UnfoldVertical,
  X,
} from "lucide-react";
import { useEffect, useRef, useSyncExternalStore, type ReactNode } from "react";
import { Button, IconButton } from "../../ui/button";
import { firstClickOnly } from "../../ui/first-click-only";
import { Tabs } from "../../ui/tabs";
import { useSaved, useWork } from "../../work/hooks";
import { BackToText } from "../back-to-text";
import { usePalette } from "../palette";
import { useTabInView } from "../use-tab-in-view";
import styles from "./terminal.module.css";
import type { TerminalSession } from "./terminal-session";
import { EXTRA_GROUP, type TerminalGroup, type Terminals } from "./terminals";

export const SPLIT_SETTING = "terminals/split";
const READER_SETTING = "terminals/screen-reader";

export function TerminalPane({ terminals }: { terminals: Terminals }): ReactNode {
  const { storage } = useWork();
  const groups = useSyncExternalStore(terminals.subscribe, terminals.groups);
  const readsAloud = useSaved(() => storage.get<boolean>(READER_SETTING) ?? false);
  const palette = usePalette();
  const isSplit = groups.length > 1;
  const pane = useRef<HTMLElement>(null);
  useTabInView(pane, groups);

  useEffect(() => {
    for (const { shown } of groups) shown.configure(palette, readsAloud);
  }, [groups, palette, readsAloud]);

  function toggleSplit(): void {
    terminals.split(!isSplit);
    storage.set(SPLIT_SETTING, !isSplit);
  }

  return (
    <section ref={pane} aria-label="Terminals" className={styles.pane}>
      <Button
        size="small"
        className={styles.reader}
        aria-pressed={readsAloud}
        onClick={() => storage.set(READER_SETTING, !readsAloud)}
      >
        Give terminal output to a screen reader
      </Button>
      <div className={styles.groups}>
        {groups.map((group, index) => (
          <TerminalTabs key={index} terminals={terminals} group={group}>
            {index === 0 && (
              <IconButton
                size="small"
                icon={isSplit ? UnfoldVertical : Rows2}
                label={isSplit ? "Show one terminal" : "Show two terminals"}
                onClick={toggleSplit}
              />
            )}
          </TerminalTabs>
        ))}
      </div>
    </section>
  );
}

interface TerminalTabsProps {
  terminals: Terminals;
  group: TerminalGroup;
  children: ReactNode;
}

/** `python worker.py 3` is known by `worker.py`. */
function tabLabel({ number, running }: TerminalSession): string {
  const program = running && (/[\w.-]{1,24}\.(?:py|[mc]?[jt]s)\b/.exec(running) ?? /\S{1,16}/.exec(running))?.[0];
  return program ? `${number}: ${program}` : `Terminal ${number}`;
}

function TerminalActions({ terminals, group: { sessions, shown }, children }: TerminalTabsProps): ReactNode {
  function stop(): void {
    shown.stop();
    shown.focus();
  }

  const name = `terminal ${shown.number}`;
  const stopWords = shown.interrupted ? "Force stop" : "Stop";
  return (
    <>
      {shown.outdated && (
        <Button
          size="small"
          className={styles.restart}
          icon={RotateCw}
          aria-label={`Restart ${name}`}
          title="This program still has the code from before your edit"
          onClick={() => {
            shown.restart();
            shown.focus();
          }}
        >
          {sessions.length === 1 && "Restart"}
        </Button>
      )}
      {shown.running !== null && (
        <Button size="small" className={styles.stop} icon={Square} aria-label={`${stopWords} ${name}`} onClick={stop}>
          {stopWords}
        </Button>
      )}
      <IconButton size="small" icon={Eraser} label={`Clear ${name}`} onClick={() => shown.clear()} />
      <IconButton size="small" icon={Plus} label="New terminal" onClick={() => terminals.open(shown.group).focus()} />
      {children}
      {(sessions.length > 1 || shown.group === EXTRA_GROUP) && (
        <IconButton
          size="small"
          icon={X}
          label={`Close ${name}`}
          onClick={firstClickOnly(() => terminals.close(shown))}
        />
      )}
    </>
  );
}

function TerminalTabs({ terminals, group, children }: TerminalTabsProps): ReactNode {
  const { sessions, shown } = group;
  const screen = useRef<HTMLDivElement>(null);
  useEffect(() => shown.attach(screen.current!), [shown]);

  return (
    <Tabs
      label="Terminals"
      tabs={sessions.map((session) => ({
        id: String(session.number),
        label: session === shown ? tabLabel(session) : String(session.number),
        icon: session.running === null ? SquareTerminal : Activity,
      }))}
      selected={String(shown.number)}
      onSelect={(id) => terminals.show(sessions.find(({ number }) => String(number) === id)!)}
      actions={
        <TerminalActions terminals={terminals} group={group}>
          {children}
        </TerminalActions>
      }
      className={styles.group}
    >
      <div ref={screen} className={styles.screen} data-terminal={shown.number} />
      <BackToText />
      {shown.hiddenError && (
        <button
          type="button"
          className={styles.error}
          title="Scroll up to the error"
          onClick={() => shown.scrollToError()}
        >
          <ArrowUp size={13} aria-hidden />
          <span>{shown.hiddenError.text}</span>
        </button>
      )}
    </Tabs>
  );
}
