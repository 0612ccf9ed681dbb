import { join, relative } from "pathe";
import type { FileContent } from "../lesson/files";
import type { FileSystem } from "./file-system";
import { PROJECT_DIR } from "./protocol";

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function toBytes(content: FileContent): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return Uint8Array.from(atob(content.base64), (character) => character.charCodeAt(0));
}

function toContent(bytes: Uint8Array): FileContent {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return { base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }
}

/** Null removes a file. */
export function writeProjectFiles(
  files: FileSystem,
  updates: Record<string, FileContent | null>,
  author?: unknown,
): void {
  for (const [name, content] of Object.entries(updates)) {
    const path = join(PROJECT_DIR, name);
    files.apply(content === null ? { op: "remove", path } : { op: "write", path, data: toBytes(content) }, author);
  }
}

export function readProjectFile(files: FileSystem, name: string): FileContent | null {
  const bytes = files.read(join(PROJECT_DIR, name));
  return bytes ? toContent(bytes) : null;
}

export function projectFileNames(files: FileSystem): string[] {
  return files.filesBelow(PROJECT_DIR).map((path) => relative(PROJECT_DIR, path));
}
