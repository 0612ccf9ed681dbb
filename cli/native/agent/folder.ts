import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Packed } from "../protocol";

/** Checks read small files. */
const WATCHED = { files: 2000, bytes: 2 ** 20 };

function filesIn(dir: string, prefix = ""): string[] {
  return readdirSync(path.join(dir, prefix), { withFileTypes: true }).flatMap((entry) => {
    const name = prefix + entry.name;
    return entry.isDirectory() ? filesIn(dir, `${name}/`) : entry.isFile() ? name : [];
  });
}

/** A real folder, and what has changed in it. */
export class Folder {
  private stamps = new Map<string, string>();

  constructor(readonly dir: string) {
    mkdirSync(dir, { recursive: true });
  }

  write(name: string, data: string | null): void {
    const file = path.join(this.dir, name);
    if (data === null) return rmSync(file, { force: true });
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, data, { encoding: "base64", mode: 0o755 });
    this.stamps.set(name, this.stampOf(name));
  }

  pack(): Packed {
    return Object.fromEntries(filesIn(this.dir).map((name) => [name, this.read(name)]));
  }

  /** Null for a file that has gone. */
  changes(): [string, string | null][] {
    try {
      const names = filesIn(this.dir)
        .slice(0, WATCHED.files)
        .filter((name) => statSync(path.join(this.dir, name)).size <= WATCHED.bytes);
      const stamps = new Map(names.map((name) => [name, this.stampOf(name)]));
      const changes = [...new Set([...names, ...this.stamps.keys()])]
        .filter((name) => !name.startsWith("../") && stamps.get(name) !== this.stamps.get(name))
        .map((name): [string, string | null] => [name, stamps.has(name) ? this.read(name) : null]);
      this.stamps = stamps;
      return changes;
    } catch {
      // A program removed something meanwhile. The next look sees the outcome.
      return [];
    }
  }

  private read(name: string): string {
    return readFileSync(path.join(this.dir, name), "base64");
  }

  private stampOf(name: string): string {
    const { size, mtimeMs } = statSync(path.join(this.dir, name));
    return `${size} ${mtimeMs}`;
  }
}
