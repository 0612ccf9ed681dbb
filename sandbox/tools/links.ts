// Symbolic links.

import { basename, join } from "pathe";
import { unsupported } from "../shell/errors";
import { ToolError } from "../shell/tool-error";
import { lines } from "../text/columns";
import type { Call, Tools } from "./call";

function ln(call: Call): void {
  const options = call.options("s,symbolic f,force n,no-dereference");
  const [target, name = ".", extra] = options.operands;
  if (target === undefined) throw new ToolError("ln: missing file operand");
  if (!options.has("s") || extra !== undefined) throw unsupported("ln other than as ln -s TARGET NAME");
  const isFolder = call.files.find(call.path(name), !options.has("n"))?.kind === "folder";
  const path = call.path(isFolder ? join(name, basename(target)) : name);
  const old = call.files.find(path, false);
  if (old && (!options.has("f") || old.kind === "folder")) {
    throw new ToolError(`ln: failed to create symbolic link '${name}': File exists`);
  }
  call.files.symlink(target, path);
}

function realpath(call: Call, names: string[]): void {
  if (names.length === 0) throw new ToolError(`${call.name}: missing operand`);
  // The machine's commands are no files, but `which` gives them a path.
  const resolved = (path: string): string => (path.startsWith("/usr/bin/") ? path : call.files.locate(path).path);
  call.print(lines(names.map((name) => resolved(call.path(name)))));
}

function readlink(call: Call): number | void {
  const options = call.options("f,canonicalize");
  if (options.has("f")) return realpath(call, options.operands);
  const targets = options.operands.flatMap((name) => call.files.find(call.path(name), false)?.target ?? []);
  call.print(lines(targets));
  return Number(targets.length === 0 || targets.length < options.operands.length);
}

export const LINK_TOOLS: Tools = { ln, readlink, realpath: (call) => realpath(call, call.options("").operands) };
