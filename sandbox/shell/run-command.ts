import { basename, resolve } from "pathe";
import type { RunCommand } from "../kernel/children";
import type { Kernel } from "../kernel/kernel";
import type { Commands } from "./context";
import { Shell } from "./shell";
import { quote } from "./syntax";

/** How the kernel starts a program's child: as a line in a shell of its own, which has only the given variables. */
export function commandRunner(kernel: Kernel, commands: Commands): RunCommand {
  return ([name = "", ...args], { stdio, ...options }) => {
    const { files } = options.host;
    const path = resolve(options.cwd, name);
    if (name.includes("/") && files.isFolder(path)) return "EACCES";
    const isFile = name.includes("/") && files.isFile(path);
    if (!isFile && !commands.names().includes(basename(name).replace(/\.\d+$/, ""))) return "ENOENT";

    const shell = new Shell(kernel, commands, { ...options, onlyEnv: true });
    return shell.run([name, ...args].map(quote).join(" "), stdio);
  };
}
