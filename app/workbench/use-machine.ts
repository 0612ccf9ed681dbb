import { useEffect, useState } from "react";
import type { LiveMachine } from "../../sandbox/host/shared/api";
import type { PublicLesson } from "../../sandbox/lesson/compiled";
import { languageOfFile } from "../../sandbox/languages/languages";
import { sitePath } from "../ui/base-path";
import type { Project } from "../work/project";
import { pageSandbox } from "./sandbox";
import { SPLIT_SETTING } from "./terminal/terminal-pane";
import { Terminals } from "./terminal/terminals";

export type MachineOptions = Pick<PublicLesson, "broker" | "runtime" | "packages">;

export interface MachineState {
  /** Absent until it has started. */
  live?: { machine: LiveMachine; terminals: Terminals };
  /** Why the WebContainer did not start. */
  containerFailure?: string;
}

/** Keeps the machine's files and the project's the same, until the returned function is called. */
function shareFiles(project: Project, machine: LiveMachine): () => void {
  machine.updateFiles(project.files);
  const stops = [
    machine.onFiles((updates) => project.update(updates, "machine")),
    project.subscribe((updates, origin) => origin === "machine" || machine.updateFiles(updates)),
  ];
  return () => stops.forEach((stop) => stop());
}

/** A machine for the project. A new `generation` replaces it with a fresh one. */
export function useMachine(project: Project, options: MachineOptions, generation: number): MachineState {
  const { broker, runtime, packages } = options;
  const [state, setState] = useState<MachineState>({});

  useEffect(() => {
    const cleanUp = new DisposalList();
    const builtIn = pageSandbox().startMachine({ files: project.files, broker, packages });
    cleanUp.add(() => builtIn.dispose());

    function connect(machine: LiveMachine): void {
      const terminals = new Terminals(machine, project.work.storage.get(SPLIT_SETTING) ?? true);
      cleanUp.add(shareFiles(project, machine));
      cleanUp.add(() => terminals.dispose());
      cleanUp.add(
        project.subscribe((updates) => {
          for (const path of Object.keys(updates).filter(languageOfFile)) terminals.noteEdit(path);
        }),
      );
      if (!cleanUp.isDone) setState({ live: { machine, terminals } });
    }

    async function bootContainer(): Promise<void> {
      const { bootWebContainer } = await import("../../sandbox/host/page/webcontainer/webcontainer");
      const container = await bootWebContainer(builtIn, project.files, sitePath("/assets/"));
      cleanUp.add(() => container.dispose());
      if (!cleanUp.isDone) connect(container);
    }

    if (runtime === "built-in" || project.language !== "javascript") connect(builtIn);
    else bootContainer().catch((error: Error) => cleanUp.isDone || setState({ containerFailure: error.message }));
    return () => {
      cleanUp.run();
      setState({});
    };
  }, [project, broker, runtime, packages, generation]);

  return state;
}

/** Steps to undo, last first. One that is added too late runs at once. */
class DisposalList {
  isDone = false;
  readonly #steps: (() => void)[] = [];

  add(step: () => void): void {
    if (this.isDone) step();
    else this.#steps.unshift(step);
  }

  run(): void {
    this.isDone = true;
    for (const step of this.#steps) step();
  }
}
