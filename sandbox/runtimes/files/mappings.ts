import type { Inode } from "../../kernel/files/inode";

export interface Mapping {
  inode: Inode;
  offset: number;
  /** The memory that shows the file. WebAssembly memory moves when it grows, so no view of it is kept. */
  memory(): Uint8Array;
}

interface Files {
  change(write: { op: "write"; inode: number; offset: number; data: Uint8Array }): void;
  retain(inode: Inode): void;
  release(inode: Inode): void;
}

/**
 * Shared memory maps, such as the index of SQLite's write-ahead log. Nothing tells of a write to memory, so a map is
 * compared with its file whenever somebody could next look: at a read, at a lock, and when the turn ends.
 */
export class Mappings {
  private readonly all = new Set<Mapping>();

  constructor(private readonly files: Files) {}

  add(mapping: Mapping): void {
    this.store(mapping.inode);
    this.all.add(mapping);
    this.files.retain(mapping.inode);
    this.load(mapping.inode);
  }

  remove(mapping: Mapping): void {
    this.store(mapping.inode);
    if (this.all.delete(mapping)) this.files.release(mapping.inode);
  }

  /** From the file to memory. */
  load(inode: Inode): void {
    for (const mapping of this.all) {
      if (mapping.inode !== inode) continue;
      const memory = mapping.memory();
      memory.set(inode.data.subarray(mapping.offset, mapping.offset + memory.length));
    }
  }

  /** From memory to one file, or to all. The last bytes go first, so a header never arrives before what it describes. */
  store(only?: Inode): void {
    if (this.all.size === 0) return;
    const writes = [...this.all]
      .filter(({ inode }) => inode === (only ?? inode))
      .flatMap((mapping) => changesIn(mapping).map((piece) => ({ ...piece, inode: mapping.inode })));
    for (const { inode, offset, data } of writes) this.files.change({ op: "write", inode: inode.id, offset, data });
    for (const inode of new Set(writes.map((write) => write.inode))) this.load(inode);
  }
}

function changesIn(mapping: Mapping): { offset: number; data: Uint8Array }[] {
  const memory = mapping.memory();
  const file = mapping.inode.data.subarray(mapping.offset, mapping.offset + memory.length);
  const [memoryWords, fileWords] = [wordsOf(memory, file.length), wordsOf(file, file.length)];
  const pieces = [];
  for (let end = file.length; end > 0; end--) {
    if (end % 4 === 0) while (end > 4 && memoryWords[end / 4 - 1] === fileWords[end / 4 - 1]) end -= 4;
    let start = end;
    while (start > 0 && memory[start - 1] !== file[start - 1]) start--;
    if (start === end) continue;
    pieces.push({ offset: mapping.offset + start, data: memory.slice(start, end) });
    end = start;
  }
  return pieces;
}

function wordsOf({ buffer, byteOffset }: Uint8Array, length: number): Int32Array {
  return new Int32Array(buffer, byteOffset, length >> 2);
}
