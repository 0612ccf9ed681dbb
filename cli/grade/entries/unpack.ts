import { posix } from "node:path";
import { generatedBeside } from "../../../sandbox/languages/native";
import { FOLDER_LIMITS } from "../../read-folder";
import { childrenOf, Ungradable, unreadable, type FileNode, type TreeNode } from "./tree";
import { isZip, openZip } from "./zip";

/** For one entry. Its zips may be large, since they often hold `node_modules`, which is never unpacked. */
export const ARCHIVE_LIMITS = { megabytes: 256, names: 200_000, depth: 4 };

/** No program reads these, so they count against no limit. */
const DOCUMENT = /\.(pdf|docx?|pptx?|odt|pages|mp4|mov|mkv|avi|webm|exe|dmg)$/i;
const OTHER_ARCHIVE = /\.(rar|7z|tar|tgz|tar\.(gz|bz2|xz|zst))$/i;

/** All that one entry holds. What lies in `a.zip` has a path that starts with `a.zip/`. */
export interface Contents {
  files: Map<string, Buffer>;
  documents: string[];
  /** Archives and links that could not be opened, by path, with the cause. */
  closed: Map<string, string>;
}

class Unpacker {
  readonly contents: Contents = { files: new Map(), documents: [], closed: new Map() };
  private readonly used = { files: 0, folders: 0, bytes: 0, archiveBytes: 0, archiveNames: 0 };

  async add(node: TreeNode, parents: string[]): Promise<void> {
    const names = [...parents, node.name];
    const path = posix.join(...names);
    this.count(node, names);
    if (node.kind === "unreadable") this.contents.closed.set(path, node.cause);
    else if (node.kind === "folder") await this.addChildren(childrenOf(node), names);
    else if (isZip(node)) await this.addZip(node, names);
    else await this.addFile(node, path);
  }

  /** The entry's own folder, which is named `.`, or its own zip is no part of what it holds. */
  private count(node: TreeNode, names: string[]): void {
    const { files, depth } = FOLDER_LIMITS;
    if (node.name === "." || (node.kind === "file" && DOCUMENT.test(node.name))) return;
    const kind = node.kind === "folder" ? "folders" : "files";
    const isWholeEntry = names.length === 1 && isZip(node);
    if (!isWholeEntry && ++this.used[kind] > files)
      throw new Ungradable(`too large: it holds more than ${files} ${kind}`);
    if (kind === "folders" && names.filter((name) => name !== "." && !/\.zip$/i.test(name)).length > depth) {
      throw new Ungradable(`too deep: it nests folders more than ${depth} deep`);
    }
  }

  private async addChildren(children: TreeNode[], names: string[]): Promise<void> {
    // A Python virtual environment may have any name, and a student may have put the programs in it.
    const isEnvironment = children.some(({ name }) => name === "pyvenv.cfg");
    const generated = generatedBeside(children.map(({ name }) => name));
    for (const child of children.filter(({ name }) => !generated.includes(name))) {
      if (!isEnvironment || !/^(bin|lib(64)?|include|scripts|share)$/i.test(child.name)) await this.add(child, names);
    }
  }

  private async addFile(file: FileNode, path: string): Promise<void> {
    if (DOCUMENT.test(path)) return void this.contents.documents.push(path);
    if (OTHER_ARCHIVE.test(path)) return void this.contents.closed.set(path, "is an archive, but not a zip");
    const { megabytes } = FOLDER_LIMITS;
    if ((this.used.bytes += file.size) > megabytes * 2 ** 20) {
      throw new Ungradable(`too large: it holds more than ${megabytes} MB, at ${path}`);
    }
    const bytes = await file.read().catch((error: unknown) => {
      throw new Ungradable(`unreadable: ${path} ${unreadable(error)}`);
    });
    if (this.contents.files.get(path)?.equals(bytes) === false) {
      throw new Ungradable(`ambiguous: it holds two different files named ${path}`);
    }
    this.contents.files.set(path, bytes);
  }

  private async addZip(file: FileNode, names: string[]): Promise<void> {
    const { megabytes, depth } = ARCHIVE_LIMITS;
    if (names.filter((name) => /\.zip$/i.test(name)).length > depth) {
      throw new Ungradable(`too deep: it nests zips more than ${depth} deep`);
    }
    if ((this.used.archiveBytes += file.size) > megabytes * 2 ** 20) {
      throw new Ungradable(`too large: its zips pass ${megabytes} MB, at ${posix.join(...names)}`);
    }
    const folder = await openZip(file, (count) => {
      if ((this.used.archiveNames += count) <= ARCHIVE_LIMITS.names) return;
      throw new Ungradable(`too large: its zips list more than ${ARCHIVE_LIMITS.names} names`);
    }).catch((error: unknown) => {
      if (error instanceof Ungradable) throw error;
      this.contents.closed.set(posix.join(...names), unreadable(error));
    });
    if (folder) await this.addChildren(childrenOf(folder), names);
  }
}

export async function unpack(nodes: TreeNode[]): Promise<Contents> {
  const unpacker = new Unpacker();
  for (const node of nodes) {
    await unpacker.add(node, []).catch((error: unknown) => {
      if (!(error instanceof Error && "syscall" in error)) throw error;
      throw new Ungradable(`unreadable: a folder in ${node.name} ${unreadable(error)}`);
    });
  }
  return unpacker.contents;
}
