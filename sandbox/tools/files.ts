import { basename, dirname, join } from "pathe";
import { PROJECT_DIR } from "../kernel/protocol";
import type { Call, Tools } from "./call";
import { columns, lines } from "../text/columns";
import { formatTime } from "../time/format-time";
import { ToolError } from "../shell/tool-error";

function exists(call: Call, name: string): boolean {
  return call.files.find(call.path(name), false) !== undefined;
}

function operandsOf(call: Call, operands: string[], least = 1): string[] {
  if (operands.length < least) throw new ToolError(`${call.name}: missing operand`);
  return operands;
}

/** Does `action` for each name, going on after one that fails. */
function forEach(call: Call, names: string[], action: (name: string, path: string) => string | void): number {
  let status = 0;
  for (const name of names) {
    const problem = action(name, call.path(name));
    if (!problem) continue;
    call.warn(`${call.name}: ${problem}`);
    status = 1;
  }
  return status;
}

function ls(call: Call): number {
  const options = call.options(
    "a,all A,almost-all l h,human-readable 1 r,reverse F,classify d,directory R,recursive color",
  );
  const { files } = call;
  const show = (folder: string, names: string[]): void => {
    const entries = (options.has("r") ? names.toReversed() : names).map((name) => {
      const path = call.path(name.startsWith("/") ? name : join(folder, name));
      const label = files.isFolder(path) && options.has("F") ? `${name}/` : name;
      if (!options.has("l")) return label;
      const size = String(files.read(path)?.length ?? 4096).padStart(6);
      const { kind, mode, modifiedAt, links, target } = files.find(path, false)!;
      const bits = "rwxrwxrwx".replace(/./g, (letter, index: number) => (mode & (0o400 >> index) ? letter : "-"));
      const status = `${{ file: "-", folder: "d", symlink: "l" }[kind]}${bits} ${kind === "folder" ? 2 : links.length}`;
      const time = formatTime("%b %e %H:%M", modifiedAt);
      return `${status} student student ${size} ${time} ${label}${target ? ` -> ${target}` : ""}`;
    });
    const inColumns = call.stdio.stdout.tty && !options.has("l") && !options.has("1");
    call.print(inColumns ? columns(entries, Number(call.env.COLUMNS) || 80) : lines(entries));
  };

  const operands = options.operands.length > 0 ? options.operands : ["."];
  const missing = operands.filter((name) => !exists(call, name));
  for (const name of missing) call.warn(`ls: cannot access '${name}': No such file or directory`);
  const folders = operands.filter((name) => files.isFolder(call.path(name)) && !options.has("d"));
  const plain = operands.filter((name) => exists(call, name) && !folders.includes(name));
  show(".", plain.toSorted());
  let separator = plain.length > 0 ? "\n" : "";
  const list = (folder: string): void => {
    if (operands.length > 1 || options.has("R")) call.print(`${separator}${folder}:\n`);
    separator = "\n";
    const showHidden = options.has("a") || options.has("A");
    const names = files.list(call.path(folder)).filter((name) => showHidden || !name.startsWith("."));
    show(folder, options.has("a") ? [".", "..", ...names] : names);
    if (!options.has("R")) return;
    for (const inner of names.map((name) => `${folder}/${name}`)) if (files.isFolder(call.path(inner))) list(inner);
  };
  folders.toSorted().forEach(list);
  return missing.length > 0 ? 2 : 0;
}

/** Removing these would take the learner's saved work with them, and nothing could bring it back. */
function holdsProject(path: string): boolean {
  return path === "/" || `${PROJECT_DIR}/`.startsWith(`${path}/`);
}

function rm(call: Call): number {
  const options = call.options("r,R,recursive f,force");
  return forEach(call, operandsOf(call, options.operands, options.has("f") ? 0 : 1), (name, path) => {
    if (!name || !exists(call, name)) {
      return options.has("f") ? undefined : `cannot remove '${name}': No such file or directory`;
    }
    if (call.files.isFolder(path) && !options.has("r")) return `cannot remove '${name}': Is a directory`;
    if (/(^|\/)\.\.?\/?$/.test(name)) return `refusing to remove '.' or '..' directory: skipping '${name}'`;
    if (holdsProject(path)) return `cannot remove '${name}': it holds your project`;
    return call.files.apply({ op: "remove", path });
  });
}

function rmdir(call: Call): number {
  return forEach(call, operandsOf(call, call.options("").operands), (name, path) => {
    if (!call.files.isFolder(path)) return `failed to remove '${name}': No such directory`;
    if (call.files.list(path).length > 0 || holdsProject(path))
      return `failed to remove '${name}': Directory not empty`;
    return call.files.apply({ op: "remove", path });
  });
}

function mkdir(call: Call): number {
  const options = call.options("p,parents");
  return forEach(call, operandsOf(call, options.operands), (name, path) => {
    const problem = `cannot create directory '${name}'`;
    if (options.has("p") ? call.files.isFile(path) : exists(call, name)) return `${problem}: File exists`;
    if (!options.has("p") && !call.files.isFolder(dirname(path))) return `${problem}: No such file or directory`;
    return call.files.apply({ op: "mkdir", path });
  });
}

function touch(call: Call): number {
  return forEach(call, operandsOf(call, call.options("").operands), (name, path) => {
    if (!call.files.isFolder(dirname(path))) return `cannot touch '${name}': No such file or directory`;
    if (!exists(call, name)) return call.files.apply({ op: "write", path, data: new Uint8Array() });
    const now = Math.floor(call.machine.clock.now());
    return call.files.setAttributes(path, { accessedAt: now, modifiedAt: now });
  });
}

function copyTree(call: Call, from: string, to: string): void {
  const data = call.files.read(from);
  call.files.apply(data ? { op: "write", path: to, data: data.slice() } : { op: "mkdir", path: to });
  if (!data) for (const name of call.files.list(from)) copyTree(call, join(from, name), join(to, name));
}

function copyOrMove(call: Call): number {
  const moving = call.name === "mv";
  const options = call.options(moving ? "f,force n,no-clobber" : "r,R,recursive,a f,force n,no-clobber p");
  const sources = operandsOf(call, options.operands, 2).slice(0, -1);
  const target = options.operands.at(-1)!;
  const intoFolder = call.files.isFolder(call.path(target));
  if (!intoFolder && (sources.length > 1 || (target.endsWith("/") && call.files.isFile(call.path(sources[0]!))))) {
    throw new ToolError(`${call.name}: target '${target}': No such directory`);
  }
  return forEach(call, sources, (name, from) => {
    const to = call.path(intoFolder ? join(target, basename(name)) : target);
    if (!exists(call, name)) return `cannot stat '${name}': No such file or directory`;
    if (call.files.isFolder(from) && !moving && !options.has("r"))
      return `-r not specified; omitting directory '${name}'`;
    if (from === to) return `'${name}' and '${target}' are the same file`;
    if (from === "/" || to.startsWith(`${from}/`)) return `cannot put the directory '${name}' into itself`;
    if (moving && holdsProject(from)) return `cannot move '${name}': it holds your project`;
    if (moving && call.files.list(to).length > 0) return `cannot overwrite '${target}': Directory not empty`;
    if (!call.files.isFolder(dirname(to))) return `cannot create '${target}': No such file or directory`;
    if (options.has("n") && exists(call, to)) return undefined;
    if (moving && call.files.locate(from).mountTop === call.files.locate(to).mountTop)
      return call.files.rename(from, to);
    copyTree(call, from, to);
    return moving ? call.files.apply({ op: "remove", path: from }) : undefined;
  });
}

/** `644`, or clauses such as `u+x,go-w`. Undefined if it is neither. */
function changedMode(mode: number, change: string): number | undefined {
  if (/^[0-7]{1,4}$/.test(change)) return parseInt(change, 8);
  for (const clause of change.split(",")) {
    const [, who = "", operator, rights = ""] = /^([ugoa]*)([-+=])([rwxX]*)$/.exec(clause) ?? [];
    if (!operator) return undefined;
    const sum = (bits: Record<string, number>, letters: string): number =>
      Object.entries(bits).reduce((total, [letter, bit]) => (letters.includes(letter) ? total | bit : total), 0);
    // With nobody named, the umask keeps the right to write from all but the owner.
    const people = who ? sum({ u: 0o700, g: 0o070, o: 0o007, a: 0o777 }, who) : 0o755;
    const bits = people & sum({ r: 0o444, w: 0o222, x: 0o111, X: mode & 0o111 && 0o111 }, rights);
    mode = operator === "-" ? mode & ~bits : (operator === "=" ? mode & ~people : mode) | bits;
  }
  return mode;
}

/** Programs heed modes. The shell does not: any script may be run. */
function chmod(call: Call): number {
  const [change, ...names] = operandsOf(
    call,
    call.args.filter((arg) => arg !== "-R"),
    2,
  );
  if (changedMode(0, change!) === undefined) throw new ToolError(`chmod: invalid mode: '${change}'`);
  const apply = (name: string, path: string): string | void => {
    const inode = call.files.find(path);
    if (!inode) return `cannot access '${name}': No such file or directory`;
    call.files.setAttributes(path, { mode: changedMode(inode.mode, change!) });
    for (const [inner, { kind }] of call.args.includes("-R") ? inode.entries : []) {
      if (kind !== "symlink") apply(inner, join(path, inner));
    }
  };
  return forEach(call, names, apply);
}

export const FILE_TOOLS: Tools = {
  ls,
  rm,
  rmdir,
  mkdir,
  touch,
  chmod,
  cp: copyOrMove,
  mv: copyOrMove,
  pwd: (call) => call.print(`${call.cwd}\n`),
  dirname: (call) => call.print(lines(operandsOf(call, call.args).map((path) => dirname(path)))),
  basename: (call) => call.print(`${basename(operandsOf(call, call.args)[0]!, call.args[1])}\n`),
};
