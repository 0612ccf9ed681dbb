import { use, useEffect, useState, useSyncExternalStore } from "react";
import type { Program } from "../../sandbox/lesson/compiled";
import type { Files } from "../../sandbox/lesson/files";
import { languageOfFile, type Language } from "../../sandbox/languages/languages";
import { difference } from "../../sandbox/lesson/contents";
import type { Package } from "../../sandbox/packages/package";
import { usePackages } from "../course/use-packages";
import { useWork } from "../work/hooks";
import { Project, type Snapshot } from "../work/project";
import type { OpenFile } from "./editor/file-editor";
import { ShowView } from "./frame";
import { commandFor, inTabOrder } from "./programs";
import { warmUp } from "./sandbox";
import { useMachine, type MachineOptions, type MachineState } from "./use-machine";

export interface BenchOptions extends MachineOptions {
  /** With `language`, names the saved work. Neither may change while the bench is mounted. */
  slug: string;
  language: Language;
  starter: Files;
  programs: Program[];
}

/** What just happened to the files, with the way back if there is one. */
export interface Announcement {
  text: string;
  tone?: "info";
  way?: WayBack;
}

interface WayBack {
  snapshot: Snapshot;
  reason: string;
  /** What was announced before, and can be undone next. */
  earlier: Announcement | undefined;
}

/** A project, its machine, and what the panes do with them. */
export interface Bench extends MachineState {
  project: Project;
  packages: Package[];
  programs: Program[];
  /** In the order of the tabs. */
  paths: string[];
  open: OpenFile;
  /** What Run runs: the open file, or the last program that was open. */
  command: string | undefined;
  announcement: Announcement | undefined;
  announce: (announcement: Announcement | undefined) => void;
  select: (path: string) => void;
  /** Opens a file and moves the focus there. */
  show: (path: string, line?: number) => void;
  /** Replaces the files, and keeps the old ones as a version named `reason`. */
  replace: (files: Files, reason: string, done: string) => void;
  restore: (snapshot: Snapshot) => void;
  /** Takes back what was last announced. */
  undo: () => void;
  /** For a control that is about to go, and would take the keyboard's place with it. */
  focusEditor: () => void;
  /** Ends every program and empties the broker. The files stay. */
  restart: () => void;
  leaveContainer: () => void;
}

/** Renders again when a file comes or goes, or a notice about the files is due; not on every keystroke. */
function outlineOf(project: Project): string {
  const kinds = Object.entries(project.files).map(([path, content]) => [path, typeof content]);
  return JSON.stringify([kinds, project.outdated, project.unsaved]);
}

export function useBench({ slug, language, starter, programs, broker, runtime, ...rest }: BenchOptions): Bench {
  const packages = usePackages(rest.packages);
  const work = useWork();
  const showView = use(ShowView);
  const [project] = useState(() => new Project(work, slug, language, starter));
  useEffect(() => project.watch(), [project]);
  useEffect(() => project.changeStarter(starter), [project, starter]);
  useSyncExternalStore(project.subscribe, () => outlineOf(project));
  useEffect(() => void warmUp(language), [language]);

  const [generation, setGeneration] = useState(0);
  const [leftContainer, setLeftContainer] = useState(false);
  const machine = useMachine(project, { broker, packages, runtime: leftContainer ? "built-in" : runtime }, generation);

  const openSetting = `open/${slug}/${language}`;
  const [chosen, setChosen] = useState<OpenFile>(() => ({ path: work.storage.get(openSetting) }));
  const [lastProgram, setLastProgram] = useState(chosen.path);
  const [announcement, announce] = useState<Announcement>();
  const paths = inTabOrder(Object.keys(project.files), programs, language);
  const open = paths.some((path) => path === chosen.path) ? chosen : { ...chosen, path: paths[0] };
  const program = [open.path, lastProgram, ...paths].find(
    (path) => path !== undefined && paths.includes(path) && languageOfFile(path),
  );

  function choose(next: OpenFile & { path: string }): void {
    setChosen(next);
    if (languageOfFile(next.path)) setLastProgram(next.path);
    work.storage.set(openSetting, next.path);
  }

  function change(reason: string, text: string, apply: () => void): void {
    const { snapshot, files } = project;
    apply();
    const changed = Object.keys(difference(files, project.files)).length > 0;
    announce((last) => {
      const earlier = last?.way && last;
      // A second press must not put its own way back in place of the first's.
      if (earlier && (!changed || earlier.way?.reason === reason)) return { ...earlier, text };
      return { text, tone: "info", way: changed ? { snapshot, reason, earlier } : undefined };
    });
  }

  function undo(): void {
    if (!announcement?.way) return;
    project.restore(announcement.way.snapshot, "Before an undo");
    announce(announcement.way.earlier);
  }

  return {
    ...machine,
    project,
    programs,
    packages,
    paths,
    open,
    command: program && commandFor(program, programs),
    announcement,
    announce,
    select: (path) => choose({ path }),
    show(path, line) {
      showView("code");
      if (project.read(path) === undefined) announce({ text: `There is no file named ${path} in this project.` });
      else choose({ path, focus: { line } });
    },
    replace: (files, reason, done) => change(reason, done, () => project.replace(files, reason)),
    restore(snapshot) {
      const reason = "Before restoring a version";
      change(reason, "Restored.", () => project.restore(snapshot, reason));
    },
    undo,
    focusEditor: () => setChosen((present) => ({ ...present, focus: {} })),
    restart: () => setGeneration((present) => present + 1),
    leaveContainer: () => setLeftContainer(true),
  };
}
