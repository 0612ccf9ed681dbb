import type { FileContent, Files } from "./files";

export function textOf(content: FileContent): string {
  return typeof content === "string" ? content : content.base64;
}

export function sameContent(a: FileContent | null | undefined, b: FileContent | null | undefined): boolean {
  return a == null || b == null ? a == null && b == null : typeof a === typeof b && textOf(a) === textOf(b);
}

/** FNV-1a and the length. It tells versions of a file apart, and is no protection against forgery. */
export function fingerprint(content: FileContent): string {
  const text = textOf(content);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length.toString(36)}-${(hash >>> 0).toString(36)}`;
}

/** The updates that turn one set of files into another. */
export function difference(from: Files, to: Files): Record<string, FileContent | null> {
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  const changed = paths.filter((path) => !sameContent(before.get(path), after.get(path)));
  return Object.fromEntries(changed.map((path) => [path, after.get(path) ?? null]));
}
