import type { RuntimeName } from "../events/log-event";
import { Installation } from "./installation";
import type { Package } from "./package";

const IMPORTED_NAME = /\b(?:import|from|require)\b[\s("'`]*((?:@[\w.-]+\/)?[\w-]+)/g;

/** Versions by name of what a project needs on another computer: the built-in packages, and those that it imports. */
export function neededPackages(offered: Package[], runtime: RuntimeName, sources: string[]): Record<string, string> {
  const imported = new Set(sources.flatMap((source) => [...source.matchAll(IMPORTED_NAME)].map(([, name]) => name)));
  const builtIn = Installation.complete();
  const isNeeded = ({ name, modules = [name] }: Package): boolean =>
    builtIn.find(runtime, name) !== undefined || modules.some((module) => imported.has(module));
  const needed = Installation.complete(offered).list(runtime).filter(isNeeded);
  return Object.fromEntries(needed.map(({ name, version }) => [name, version]));
}
