import type { FileSystemAPI } from "@webcontainer/api";
import { dirname, join } from "pathe";
import { FileSystem } from "../../../kernel/file-system";
import { projectFileNames, readProjectFile, writeProjectFiles } from "../../../kernel/project-files";
import { PROJECT_DIR } from "../../../kernel/protocol";
import type { FileUpdates, Unsubscribe } from "../../shared/api";

/** What `npm install` brings stays in the container. */
const NOT_SHARED = /(^|\/)(node_modules|\.git|\.npm)(\/|$)/;

export type ContainerFs = Pick<FileSystemAPI, "mkdir" | "readdir" | "readFile" | "rm" | "watch" | "writeFile">;

/** Keeps the editor's files and the container's the same. */
export class ContainerFiles {
  /** What both sides last agreed on, by which a program's change is told from an echo of the editor's. */
  private readonly agreed = new FileSystem();
  private readonly listeners = new Set<(updates: FileUpdates) => void>();
  private readonly watcher: ReturnType<ContainerFs["watch"]>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly fs: ContainerFs) {
    this.watcher = fs.watch(".", { recursive: true }, (_event, name) => {
      if (typeof name === "string" && !NOT_SHARED.test(name)) this.inTurn(() => this.pull(name)).catch(console.error);
    });
  }

  update(updates: FileUpdates): Promise<void> {
    return this.inTurn(async () => {
      writeProjectFiles(this.agreed, updates);
      for (const name of Object.keys(updates)) {
        const bytes = this.agreed.read(join(PROJECT_DIR, name));
        if (!bytes) {
          await this.fs.rm(name, { force: true, recursive: true });
          continue;
        }
        await this.fs.mkdir(dirname(name), { recursive: true });
        await this.fs.writeFile(name, bytes.slice());
      }
    });
  }

  subscribe(listener: (updates: FileUpdates) => void): Unsubscribe {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    this.listeners.clear();
    this.watcher.close();
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  /** The watcher does not say whether a name is a file, a folder, or gone. */
  private async pull(name: string): Promise<void> {
    const data = await this.fs.readFile(name).catch(() => undefined);
    if (data) {
      const before = readProjectFile(this.agreed, name);
      this.agreed.apply({ op: "write", path: join(PROJECT_DIR, name), data });
      const after = readProjectFile(this.agreed, name);
      if (JSON.stringify(after) !== JSON.stringify(before)) this.announce({ [name]: after });
      return;
    }
    const children = await this.fs.readdir(name).catch(() => undefined);
    if (children) {
      for (const child of children) if (!NOT_SHARED.test(child)) await this.pull(join(name, child));
      return;
    }
    const gone = projectFileNames(this.agreed).filter((file) => file === name || file.startsWith(`${name}/`));
    this.agreed.apply({ op: "remove", path: join(PROJECT_DIR, name) });
    if (gone.length > 0) this.announce(Object.fromEntries(gone.map((file) => [file, null])));
  }

  private announce(updates: FileUpdates): void {
    for (const listener of this.listeners) listener(updates);
  }
}
