// Commands that change the shell itself.

import { Jump, unsupported, untilReturn } from "../shell/errors";
import { fieldSeparator } from "../shell/expander";
import { VARIABLE_NAME, type Scope } from "../shell/scope";
import { writeText } from "../kernel/streams";
import type { Call, Tools } from "./call";
import { lines } from "../text/columns";
import { splitOnce } from "../text/split-once";
import { NO_VIRTUAL_ENVIRONMENT } from "./pip";
import { ToolError } from "../shell/tool-error";

const OPTION_LETTERS: Record<string, keyof Scope["options"]> = {
  e: "errexit",
  u: "nounset",
  x: "xtrace",
  a: "allexport",
};

function cd(call: Call): void {
  const { scope } = call;
  if (call.args.length > 1) throw new ToolError("bash: cd: too many arguments");
  const [name = scope.get("HOME") ?? "/"] = call.args;
  const path = call.path(name === "-" ? (scope.get("OLDPWD") ?? ".") : name);
  if (!call.files.isFolder(path)) {
    throw new ToolError(
      `bash: cd: ${name}: ${call.files.isFile(path) ? "Not a directory" : "No such file or directory"}`,
    );
  }
  scope.set("OLDPWD", scope.cwd);
  scope.set("PWD", (scope.cwd = path));
  if (name === "-") call.print(`${path}\n`);
}

function checkName(call: Call, name: string): string {
  if (!VARIABLE_NAME.test(name)) throw new ToolError(`bash: ${call.name}: \`${name}': not a valid identifier`);
  return name;
}

function declare(call: Call): void {
  const { scope } = call;
  const { operands } = call.options("p");
  if (call.name === "local" && !scope.hidden) throw new ToolError("bash: local: can only be used in a function");
  if (operands.length === 0) {
    call.print(lines(Object.entries(call.env).map(([name, value]) => `declare -x ${name}="${value}"`)));
  }
  for (const [name, value] of operands.map((operand) => splitOnce(operand, "="))) {
    checkName(call, name);
    if (call.name === "local" && !scope.hidden!.has(name)) scope.hidden!.set(name, scope.get(name));
    if (call.name === "local" || value !== undefined) scope.set(name, value);
    if (call.name === "export") scope.export(name);
  }
}

/** Applies the options at the start of `args`, as `set` and `bash` take them, and gives the rest. */
export function setOptions(scope: Scope, args: string[]): string[] {
  const rest = [...args];
  while (/^[-+][a-z]+$/.test(rest[0] ?? "") && rest[0] !== "-c") {
    const [sign, ...letters] = rest.shift()!;
    for (const letter of letters) {
      const name = letter === "o" ? rest.shift() : OPTION_LETTERS[letter];
      if (!name || !Object.hasOwn(scope.options, name))
        throw unsupported(`the option ${sign}${letter} ${name ?? ""}`.trim());
      Object.assign(scope.options, { [name]: sign === "-" });
    }
  }
  return rest;
}

function set(call: Call): void {
  const rest = setOptions(call.scope, call.args);
  if (rest.length === 1 && /^\w+=/.test(rest[0]!)) {
    throw new ToolError(`bash: set: that is how Windows sets a variable. Here, type: export ${rest[0]}`);
  }
  if (rest.length > 0) call.scope.args = rest.slice(rest[0] === "--" ? 1 : 0);
}

async function read(call: Call): Promise<number> {
  const options = call.options("r p=");
  const names = options.operands.map((name) => checkName(call, name));
  if (call.stdio.stdin.tty) writeText(call.stdio.stderr, options.value("p") ?? "");
  let line = "";
  let ended = true;
  for await (const text of call.lines("-")) {
    const continues = !options.has("r") && text.replace(/\\[^\n]/g, "").endsWith("\\\n");
    line += options.has("r") ? text : text.replace(/\\(?:\n|(.))/g, "$1");
    ended = continues || !text.endsWith("\n");
    if (!continues) break;
  }
  line = line.replace(/\n$/, "");
  if (names.length === 0) call.scope.set("REPLY", line);

  // Fields and separators alternate.
  const pieces = line.split(fieldSeparator(call.scope.get("IFS") ?? " \t\n"));
  if (pieces[0] === "" && pieces[1]?.trim() === "") pieces.splice(0, 2);
  if (pieces.at(-1) === "" && pieces.at(-2)?.trim() === "") pieces.splice(-2);
  for (const [index, name] of names.entries()) {
    call.scope.set(name, index < names.length - 1 ? (pieces[index * 2] ?? "") : pieces.slice(index * 2).join(""));
  }
  return Number(ended);
}

async function source(call: Call): Promise<number> {
  const [name, ...args] = call.args;
  if (!name) throw new ToolError(`bash: ${call.name}: filename argument required`, 2);
  const text = call.readText(name);
  if (text === undefined && /(^|\/)(bin|Scripts)\/?activate$/.test(name)) {
    call.warn(NO_VIRTUAL_ENVIRONMENT);
    return 0;
  }
  if (text === undefined) throw new ToolError(`bash: ${name}: No such file or directory`);
  const outerArgs = call.scope.args;
  if (args.length > 0) call.scope.args = args;
  try {
    return await untilReturn(call.shell.script(text, name));
  } finally {
    if (args.length > 0) call.scope.args = outerArgs;
  }
}

function numberOf(call: Call, fallback: number): number {
  const [text = String(fallback)] = call.args;
  if (!/^-?\d+$/.test(text)) throw new ToolError(`bash: ${call.name}: ${text}: numeric argument required`, 2);
  return Number(text);
}

function leave(call: Call, kind: "exit" | "return"): never {
  throw new Jump(kind, numberOf(call, call.scope.status) & 255);
}

function leaveLoop(call: Call, kind: "break" | "continue"): void {
  const { loops } = call.shell.context;
  if (loops > 0) throw new Jump(kind, Math.min(numberOf(call, 1), loops));
  call.warn(`bash: ${kind}: only meaningful in a \`for', \`while', or \`until' loop`);
}

function history(call: Call): void {
  const entries = call.shell.context.history;
  if (call.args[0] === "-c") return void entries.splice(0);
  call.print(
    lines(entries.map((line, index) => `${String(index + 1).padStart(5)}  ${line}`).slice(-numberOf(call, 0))),
  );
}

export const BUILTINS: Tools = {
  cd,
  set,
  read,
  source,
  history,
  ".": source,
  export: declare,
  local: declare,
  unset: (call) => call.options("v").operands.forEach((name) => call.scope.set(name, undefined)),
  shift(call) {
    const count = numberOf(call, 1);
    if (count > call.scope.args.length) return 1;
    call.scope.args = call.scope.args.slice(count);
    return 0;
  },
  eval: (call) => call.shell.script(call.args.join(" ")),
  async exec(call) {
    if (call.args.length === 0) throw unsupported("exec without a command");
    throw new Jump("exit", await call.shell.execute(call.args));
  },
  exit(call) {
    if (call.scope.interactive) call.warn("This terminal stays open until you close it.");
    leave(call, "exit");
  },
  return: (call) => leave(call, "return"),
  break: (call) => leaveLoop(call, "break"),
  continue: (call) => leaveLoop(call, "continue"),
};
