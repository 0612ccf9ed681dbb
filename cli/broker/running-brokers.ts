// Each `warren broker` leaves an empty file, named by its process and its UI port, for `warren ctl` to find.

import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cacheDir } from "../packages/cache";

export const DEFAULT_UI_PORT = 15_672;

const folder = (): string => path.join(cacheDir(), "brokers");

export function announceBroker(uiPort: number): void {
  const file = path.join(folder(), `${process.pid}-${uiPort}`);
  try {
    mkdirSync(folder(), { recursive: true });
    writeFileSync(file, "");
    process.once("exit", () => rmSync(file, { force: true }));
  } catch {
    // The broker works without it, and `warren ctl --ui-port` still finds it.
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The UI ports of this user's brokers. */
export function announcedPorts(): number[] {
  try {
    return readdirSync(folder()).flatMap((name) => {
      const [, pid, port] = /^([1-9]\d*)-(\d+)$/.exec(name) ?? [];
      return pid && isAlive(Number(pid)) ? Number(port) : [];
    });
  } catch {
    return [];
  }
}
