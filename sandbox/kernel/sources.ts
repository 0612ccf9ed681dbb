import type { SourceLocation } from "../events/values";
import type { Host } from "./host";
import type { Effect } from "./protocol";

interface Traced {
  source?: SourceLocation;
}

/** A runtime names a file outside the project folder by its absolute path. In a container that may be a project file. */
export function traceToProject({ effects, error }: { effects: Effect[]; error?: Traced }, host: Host): void {
  const trace = (traced: Traced): void => {
    if (!traced.source?.file.startsWith("/")) return;
    const file = host.projectFileAt?.(traced.source.file);
    traced.source = file === undefined ? undefined : { file, line: traced.source.line };
  };
  for (const effect of effects) if ("source" in effect) trace(effect);
  if (error) trace(error);
}
