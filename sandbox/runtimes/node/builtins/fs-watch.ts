// `fs.watch` and `fs.watchFile`. Both compare a file with how it last was, since a program learns of other programs'
// changes only between its turns.

import { basename, join } from "pathe";
import type { Inode } from "../../../kernel/files/inode";
import type { Program } from "../program";
import { running } from "../running";
import { EventEmitter } from "./events";
import { Stats } from "./fs-entries";
import { absolute, nameOf, onPaths } from "./fs-paths";
import { timers, type Timeout } from "./timers";

const WATCH_MS = 50;
const WATCH_FILE_MS = 5007;
const NO_FILE = { kind: "file", id: 0, mode: 0, size: 0, volume: { id: 0 }, entries: new Map(), links: [] };
const NO_TIMES = { accessedAt: 0, modifiedAt: 0, changedAt: 0, createdAt: 0 };

interface WatchOptions {
  persistent?: boolean;
  recursive?: boolean;
  interval?: number;
  signal?: AbortSignal;
}

class Watcher extends EventEmitter {
  readonly #timer: Timeout;

  constructor(look: () => void, intervalMs: number, { persistent = true, signal }: WatchOptions) {
    super();
    this.#timer = timers.setInterval(look, intervalMs);
    if (!persistent) this.unref();
    signal?.addEventListener("abort", () => this.close());
  }

  close(): void {
    this.#timer.close();
    running().loop.nextTick(() => this.emit("close"));
  }

  ref(): this {
    this.#timer.ref();
    return this;
  }

  unref(): this {
    this.#timer.unref();
    return this;
  }
}

function argumentsOf(args: unknown[]): [WatchOptions, ((...values: unknown[]) => void) | undefined] {
  const listener = args.find((arg) => typeof arg === "function") as () => void;
  return [args.find((arg) => typeof arg === "object" && arg !== null) ?? {}, listener];
}

function versionOf(inode: Inode | undefined): string {
  return inode?.kind === "folder" ? "" : `${inode?.modifiedAt} ${inode?.changedAt} ${inode?.size}`;
}

function entriesOf(folder: Inode, recursive: boolean, prefix = ""): [string, Inode][] {
  return [...folder.entries].flatMap(([name, inode]): [string, Inode][] => [
    [join(prefix, name), inode],
    ...(recursive ? entriesOf(inode, true, join(prefix, name)) : []),
  ]);
}

export function watch(target: unknown, ...args: unknown[]): Watcher {
  const [options, listener] = argumentsOf(args);
  const { inode: watched, path } = onPaths("watch", [target], (files, name) => files.existing(name));
  const survey = (): Map<string, { inode: Inode; version: string }> => {
    const own: [string, Inode][] = running().files.find(path) === watched ? [[basename(path), watched]] : [];
    const entries = watched.kind === "folder" ? entriesOf(watched, options.recursive ?? false) : own;
    return new Map(entries.map(([name, inode]) => [name, { inode, version: versionOf(inode) }]));
  };
  let last = survey();
  const look = (): void => {
    const before = last;
    last = survey();
    for (const name of new Set([...before.keys(), ...last.keys()])) {
      const [old, now] = [before.get(name), last.get(name)];
      if (old?.inode !== now?.inode) watcher.emit("change", "rename", name);
      if (old?.inode === now?.inode ? old?.version !== now?.version : !old && now?.inode.size) {
        watcher.emit("change", "change", name);
      }
    }
  };
  const watcher = new Watcher(look, WATCH_MS, options);
  return listener ? watcher.on("change", listener) : watcher;
}

const fileWatchers = new WeakMap<Program, Map<string, Watcher>>();

export function watchFile(target: unknown, ...args: unknown[]): Watcher {
  const [options, listener] = argumentsOf(args);
  const program = running();
  const path = absolute(nameOf(target));
  const survey = (): { version: string; stats: Stats } => {
    const inode = program.files.find(path);
    const stats = new Stats(inode ?? ({ ...NO_FILE, ...NO_TIMES } as unknown as Inode));
    return { version: `${inode?.id} ${inode?.modifiedAt} ${versionOf(inode)}`, stats };
  };
  let last = survey();
  const look = (): void => {
    const before = last;
    last = survey();
    if (last.version !== before.version) watcher.emit("change", last.stats, before.stats);
  };
  const watchers = fileWatchers.get(program) ?? new Map<string, Watcher>();
  const watcher: Watcher = watchers.get(path) ?? new Watcher(look, options.interval ?? WATCH_FILE_MS, options);
  fileWatchers.set(program, watchers.set(path, watcher));
  return watcher.on("change", listener!);
}

export function unwatchFile(target: unknown, listener?: () => void): void {
  const path = absolute(nameOf(target));
  const watchers = fileWatchers.get(running());
  const watcher = watchers?.get(path);
  if (listener && watcher?.off("change", listener).listenerCount("change")) return;
  watcher?.close();
  watchers?.delete(path);
}
