import { Ellipsis, FolderDown, History, Play, Power, RotateCcw } from "lucide-react";
import { use, useEffect, useEffectEvent, useId, useRef, useState, type ReactNode } from "react";
import { Button, IconButton } from "../ui/button";
import { ShowView } from "./frame";
import type { Bench } from "./use-bench";
import { VersionsDialog } from "./versions/versions-dialog";
import styles from "./workbench.module.css";

export interface ToolbarProps {
  bench: Bench;
  /** Names the project in a download. */
  title: string;
  /** Buttons beside Reset. */
  secondary?: ReactNode;
  /** A button beside Run. */
  primary?: ReactNode;
}

/** Ctrl+Enter, or Cmd+Enter. */
function useRunKey(run: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    if ((event.target as Element).closest("dialog, form, a")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) run();
  });
  useEffect(() => {
    // In the capture phase, before the editor or a terminal takes the key.
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);
}

export function Toolbar({ bench, title, secondary, primary }: ToolbarProps): ReactNode {
  const { project, command, live } = bench;
  const showView = use(ShowView);

  function run(takesFocus: boolean): void {
    if (!command || !live) return;
    showView("terminal");
    const terminal = live.terminals.run(command);
    if (takesFocus) terminal.focus();
  }

  useRunKey(() => run(false));

  function reset(): void {
    bench.replace(project.starter, "Before Reset", "You have the starter again, on a fresh machine.");
    bench.restart();
    showView("code");
  }

  return (
    <div className={styles.toolbar}>
      <Button
        variant="primary"
        icon={Play}
        disabled={!command || !live}
        title={command && `${command} (Ctrl+Enter)`}
        aria-keyshortcuts="Control+Enter"
        onClick={() => run(true)}
      >
        Run
      </Button>
      {primary}
      <span className={styles.grow} />
      {secondary}
      <Button
        variant="ghost"
        icon={RotateCcw}
        title="Back to the starter. Your code is kept as a version."
        onClick={reset}
      >
        Reset
      </Button>
      <MoreActions bench={bench} title={title} />
    </div>
  );
}

function MoreActions({ bench, title }: Pick<ToolbarProps, "bench" | "title">): ReactNode {
  const menuId = useId();
  const [showsVersions, setShowsVersions] = useState(false);
  const menuButton = useRef<HTMLButtonElement>(null);
  const closesMenu = { variant: "ghost", popoverTarget: menuId, popoverTargetAction: "hide" } as const;

  function showVersions(): void {
    // A dialog hands the focus back to where it was, and the menu's own button is hidden by then.
    menuButton.current?.focus();
    setShowsVersions(true);
  }

  function download(): void {
    import("./download/save-project")
      .then(({ saveProject }) => saveProject(title, bench))
      .catch(() => bench.announce({ text: "The project could not be packed. Are you online?" }));
  }

  return (
    <>
      <IconButton ref={menuButton} icon={Ellipsis} label="More actions" popoverTarget={menuId} />
      <div id={menuId} popover="auto" className={styles.menu}>
        <Button {...closesMenu} icon={Power} onClick={bench.restart}>
          Fresh machine, same files
        </Button>
        <Button {...closesMenu} icon={History} onClick={showVersions}>
          Earlier versions
        </Button>
        <Button {...closesMenu} icon={FolderDown} onClick={download}>
          Download as a project
        </Button>
      </div>
      <VersionsDialog open={showsVersions} bench={bench} onClose={() => setShowsVersions(false)} />
    </>
  );
}
