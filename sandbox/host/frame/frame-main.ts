// Runs inside the isolated frame. It starts and ends workers; their messages go straight to the machine.

import { expose } from "comlink";
import type { RuntimeName } from "../../events/log-event";
import type { BootMessage } from "../../runtimes/runtime";
import { LOADERS } from "../shared/loaders";

const loaded = new Map<RuntimeName, { url: string; boot: unknown }>();
const workers = new Map<number, Worker>();

const frame = {
  async load(runtime: RuntimeName, script: Blob, assets: Record<string, Blob>): Promise<void> {
    // A copy in memory. Firefox keeps a download of over 1 MiB in a file, and then some workers never start.
    const url = URL.createObjectURL(new Blob([await script.arrayBuffer()], { type: "text/javascript" }));
    loaded.set(runtime, { url, boot: await LOADERS[runtime].prepare(assets) });
  },

  start(id: number, runtime: RuntimeName, port: MessagePort, isSpare: boolean): void {
    const { url, boot } = loaded.get(runtime)!;
    const worker = new Worker(url);
    workers.set(id, worker);
    worker.postMessage({ type: "boot", port, isSpare, boot } satisfies BootMessage<unknown>, [port]);
  },

  terminate(id: number): void {
    workers.get(id)?.terminate();
    workers.delete(id);
  },

  ping(): void {},
};

export type FrameApi = typeof frame;

addEventListener("message", ({ ports, source }) => source === parent && ports[0] && expose(frame, ports[0]));
