import type { Inode } from "../../../kernel/files/inode";
import type { InodeKind } from "../../../kernel/files/protocol";
import { statusOf } from "../../files/status";

class Entry {
  readonly #kind: InodeKind;

  constructor({ kind }: Inode) {
    this.#kind = kind;
  }

  isFile(): boolean {
    return this.#kind === "file";
  }

  isDirectory(): boolean {
    return this.#kind === "folder";
  }

  isSymbolicLink(): boolean {
    return this.#kind === "symlink";
  }
}

for (const kind of ["BlockDevice", "CharacterDevice", "FIFO", "Socket"]) {
  Object.defineProperty(Entry.prototype, `is${kind}`, { value: () => false, writable: true, configurable: true });
}

export class Dirent extends Entry {
  constructor(
    inode: Inode,
    readonly name: string,
    readonly parentPath: string,
  ) {
    super(inode);
  }
}

export class Stats extends Entry {
  constructor(inode: Inode, { bigint = false } = {}) {
    super(inode);
    const { accessedAt: atime, modifiedAt: mtime, changedAt: ctime, createdAt: birthtime } = inode;
    const times = Object.entries({ atime, mtime, ctime, birthtime });
    const numbers = [...Object.entries(statusOf(inode)), ...times.map(([name, ms]) => [`${name}Ms`, ms] as const)];
    for (const [name, value] of numbers) Object.assign(this, { [name]: bigint ? BigInt(Math.floor(value)) : value });
    for (const [name, ms] of times) {
      if (bigint) Object.assign(this, { [`${name}Ns`]: BigInt(Math.round(ms * 1000)) * 1000n });
      Object.assign(this, { [name]: new Date(Math.round(ms)) });
    }
  }
}
