import type { RuntimeName } from "../../events/log-event";
import { nodeLoader } from "../../runtimes/node/loader";
import { pythonLoader } from "../../runtimes/python/loader";
import type { RuntimeLoader } from "../../runtimes/runtime";

export const LOADERS: Record<RuntimeName, RuntimeLoader<unknown>> = { node: nodeLoader, python: pythonLoader };
