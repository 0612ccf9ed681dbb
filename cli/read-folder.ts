import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { contentOf, type FileContent, type Files } from "../sandbox/lesson/files";
import { UserError } from "./user-error";

export const FOLDER_LIMITS = { files: 2000, megabytes: 32, depth: 20 };

/** What tools and operating systems leave in a project. */
const CLUTTER =
  /^(node_modules|__pycache__|__MACOSX|\.git|\.hg|\.svn|\.idea|\.vscode|\.?venv|site-packages|\.(mypy|pytest|ruff)_cache|\.ipynb_checkpoints|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.#.*|.*\.pyc|.*\.sw[op]|.*~)$/i;

/** Whether a path, with either kind of slash, is or lies in such clutter. */
export function isIgnoredPath(relativePath: string): boolean {
  return relativePath.split(/[\\/]/).some((name) => CLUTTER.test(name));
}

/** Text loses its byte-order mark and its Windows line ends. Anything else keeps every byte. */
export function fileContentOf(bytes: Uint8Array): FileContent {
  const content = contentOf(bytes);
  return typeof content === "string" ? content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") : content;
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** Where a path really leads, though its last parts may not exist yet. */
export function realLocation(file: string): string {
  const whole = path.resolve(file);
  return existsSync(whole) ? realpathSync(whole) : path.join(realLocation(path.dirname(whole)), path.basename(whole));
}

/**
 * Reads a project. A symbolic link is followed only if `mayFollow` accepts its target, which by default must lie in
 * `dir`, so that a student's folder cannot bring in the grader's files.
 */
export function readFolder(dir: string, mayFollow?: (target: string) => boolean): Files {
  const entries: [string, FileContent][] = [];
  let bytes = 0;

  function refuse(cause: string): never {
    throw new UserError(`${dir} ${cause}.`);
  }

  function checkLink(name: string): void {
    const target = realpathSync(path.join(dir, name));
    const allowed = mayFollow ? mayFollow(target) : isWithin(realpathSync(dir), target);
    if (!allowed) refuse(`holds ${name}, a link that leads outside it. Put a copy in the link's place`);
  }

  function readFile(name: string, size: number): void {
    bytes += size;
    if (entries.length === FOLDER_LIMITS.files) refuse(`holds more than ${FOLDER_LIMITS.files} files`);
    if (bytes > FOLDER_LIMITS.megabytes * 2 ** 20) refuse(`holds more than ${FOLDER_LIMITS.megabytes} MB, at ${name}`);
    entries.push([name.normalize(), fileContentOf(readFileSync(path.join(dir, name)))]);
  }

  function walk(names: string[]): void {
    if (names.length > FOLDER_LIMITS.depth) refuse(`nests folders more than ${FOLDER_LIMITS.depth} deep`);
    const children = readdirSync(path.join(dir, ...names), { withFileTypes: true });
    // A Python virtual environment may have any name.
    if (names.length > 0 && children.some((child) => child.name === "pyvenv.cfg")) return;
    for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (CLUTTER.test(child.name)) continue;
      const name = [...names, child.name].join("/");
      if (child.isSymbolicLink()) checkLink(name);
      const stats = statSync(path.join(dir, name));
      if (stats.isDirectory()) walk([...names, child.name]);
      else if (stats.isFile()) readFile(name, stats.size);
    }
  }

  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) refuse("is not a folder");
  try {
    walk([]);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) refuse(`cannot be read (${error.message})`);
    throw error;
  }
  return Object.fromEntries(entries);
}
