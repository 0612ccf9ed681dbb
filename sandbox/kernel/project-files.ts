import { join, relative } from "pathe";
import { bytesOf, contentOf, type FileContent } from "../lesson/files";
import type { FileSystem } from "./file-system";
import { PROJECT_DIR } from "./protocol";

/** Null removes a file. */
export function writeProjectFiles(
  files: FileSystem,
  updates: Record<string, FileContent | null>,
  author?: unknown,
): void {
  for (const [name, content] of Object.entries(updates)) {
    const path = join(PROJECT_DIR, name);
    files.apply(content === null ? { op: "remove", path } : { op: "write", path, data: bytesOf(content) }, author);
  }
}

export function readProjectFile(files: FileSystem, name: string): FileContent | null {
  const bytes = files.read(join(PROJECT_DIR, name));
  return bytes ? contentOf(bytes) : null;
}

export function projectFileNames(files: FileSystem): string[] {
  return files.filesBelow(PROJECT_DIR).map((path) => relative(PROJECT_DIR, path));
}
