import type { RuntimeStatus, Sandbox } from "../../sandbox/host/shared/api";
import { createSandbox } from "../../sandbox/host/page/client";
import { interpreterOf, type Language } from "../../sandbox/languages/languages";
import { sitePath } from "../ui/base-path";
import { runtimeStatuses } from "./runtime-statuses";

let sandbox: Sandbox | undefined;

/** One serves the whole page, so a runtime stays warm from lesson to lesson. */
export function pageSandbox(): Sandbox {
  return (sandbox ??= createSandbox({ assetsUrl: new URL(sitePath("/assets/"), location.href).href }));
}

/** Loads a language's runtime in the background. After a failure it tries again. */
export async function warmUp(language: Language): Promise<void> {
  const runtime = interpreterOf(language);
  const known = runtimeStatuses.getState()[runtime];
  if (known && known.state !== "unavailable") return;
  runtimeStatuses.setState({ [runtime]: { state: "loading" } });
  const status = await pageSandbox()
    .warm(runtime)
    .catch((error: Error): RuntimeStatus => ({ state: "unavailable", reason: error.message }));
  runtimeStatuses.setState({ [runtime]: status });
}
