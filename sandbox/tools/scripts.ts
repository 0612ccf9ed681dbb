import { basename } from "pathe";
import { interpreterOf, languageOfFile } from "../languages/languages";
import { Scope } from "../shell/scope";
import { setOptions } from "./builtins";
import type { Call } from "./call";
import { ToolError } from "../shell/tool-error";

/** `bash x.sh`, `bash -c '...'`, or a script on standard input. It sees only exported variables. */
export async function bash(call: Call): Promise<number> {
  const scope = new Scope(call.cwd, call.env);
  const [first, ...rest] = setOptions(scope, call.args);
  if (first === undefined && call.stdio.stdin.tty) throw new ToolError("bash: you are in a shell already", 0);
  const file = first === "-c" ? undefined : first;
  let text = first === undefined ? call.textOf(await call.bytes("-"), "standard input") : undefined;
  text ??= file === undefined ? rest.shift() : call.readText(file);
  if (text === undefined) {
    throw new ToolError(`bash: ${first}: ${file ? "No such file or directory" : "option requires an argument"}`, 127);
  }
  scope.name = file ?? rest.shift() ?? call.name;
  scope.args = rest;
  scope.set("BASH_SOURCE", file);
  return call.shell.subshell({ scope, tested: false }, (shell) => shell.script(text, file));
}

/** `./send.py`: the file's first line says what runs it. */
export function runFile(call: Call): Promise<number> {
  const { name, args } = call;
  if (call.files.isFolder(call.path(name))) throw new ToolError(`bash: ${name}: Is a directory`, 126);
  const text = call.readText(name);
  if (text === undefined) throw new ToolError(`bash: ${name}: No such file or directory`, 127);
  const [program, ...options] = /^#!\s*(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const language = languageOfFile(name);
  if (!program && language) {
    const interpreter = interpreterOf(language);
    throw new ToolError(
      `bash: ${name}: its first line does not say what runs it.\n` +
        `Type "${interpreter} ${name}", or start the file with #!/usr/bin/env ${interpreter}`,
      126,
    );
  }
  return call.shell.subshell({}, (shell) => shell.execute([basename(program ?? "bash"), ...options, name, ...args]));
}
