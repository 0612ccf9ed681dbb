// Commands that declare, fill and unset variables.

import { writeText } from "../kernel/streams";
import { unsupported } from "../shell/errors";
import { fieldSeparator } from "../shell/pieces";
import { splitSubscript, VARIABLE_NAME } from "../shell/scope";
import { ShellArray } from "../shell/shell-array";
import { ToolError } from "../shell/tool-error";
import { lines } from "../text/columns";
import { splitOnce } from "../text/split-once";
import type { Call, Tools } from "./call";

function checkName(call: Call, name: string): string {
  if (!VARIABLE_NAME.test(name)) throw new ToolError(`bash: ${call.name}: \`${name}': not a valid identifier`);
  return name;
}

function declare(call: Call): void {
  const { scope, name: command } = call;
  const options = call.options("a A g p r x i l n u f F");
  const lacked = options.given.find(({ name }) => !"aAgrx".includes(name) && !(name === "p" && command === "export"));
  if (lacked) throw unsupported(`${command} -${lacked.name}`);
  if (command === "local" && !scope.hidden) throw new ToolError("bash: local: can only be used in a function");
  if (options.operands.length === 0) {
    call.print(lines(Object.entries(call.env).map(([name, value]) => `declare -x ${name}="${value}"`)));
  }
  const hidden = command === "export" || command === "readonly" || options.has("g") ? undefined : scope.hidden;
  for (const [name, value] of options.operands.map((operand) => splitOnce(operand, "="))) {
    checkName(call, name);
    if (hidden && !hidden.has(name)) {
      hidden.set(name, scope.writable(name));
      scope.replace(name, { exported: scope.variable(name).exported });
    }
    if (options.has("A") && !scope.elements(name).associative) scope.set(name, new ShellArray(true));
    if (options.has("a")) scope.array(name);
    if (value !== undefined) scope.set(name, value);
    scope.replace(name, {
      ...scope.variable(name),
      ...((command === "export" || options.has("x")) && { exported: true }),
      ...((command === "readonly" || options.has("r")) && { readOnly: true }),
    });
  }
}

async function unset(call: Call): Promise<void> {
  const options = call.options("v f");
  for (const target of options.operands) {
    const [name, subscript] = splitSubscript(target);
    if (options.has("f")) call.scope.functions.delete(name);
    else if (call.scope.variable(name).readOnly)
      throw new ToolError(`bash: unset: ${name}: cannot unset: readonly variable`);
    else await call.shell.expander.store(subscript === "@" || subscript === "*" ? name : target, undefined);
  }
}

async function read(call: Call): Promise<number> {
  const options = call.options("r p= a=");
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
  if (names.length === 0 && !options.has("a")) call.scope.set("REPLY", line);

  // Fields and separators alternate.
  const pieces = line.split(fieldSeparator(call.scope.get("IFS") ?? " \t\n"));
  if (pieces[0] === "" && pieces[1]?.trim() === "") pieces.splice(0, 2);
  if (pieces.at(-1) === "" && pieces.at(-2)?.trim() === "") pieces.splice(-2);
  if (options.has("a")) {
    const fields = pieces.filter((piece, index) => index % 2 === 0 && (piece !== "" || index < pieces.length - 1));
    call.scope.set(checkName(call, options.value("a")!), ShellArray.of(fields));
  }
  for (const [index, name] of names.entries()) {
    call.scope.set(name, index < names.length - 1 ? (pieces[index * 2] ?? "") : pieces.slice(index * 2).join(""));
  }
  return Number(ended);
}

async function mapfile(call: Call): Promise<void> {
  const options = call.options("t");
  const array = new ShellArray();
  call.scope.set(checkName(call, options.operands[0] ?? "MAPFILE"), array);
  for await (const line of call.lines("-"))
    array.set(String(array.end), options.has("t") ? line.replace(/\n$/, "") : line);
}

export const VARIABLE_TOOLS: Tools = {
  declare,
  unset,
  read,
  mapfile,
  export: declare,
  local: declare,
  readonly: declare,
  typeset: declare,
  readarray: mapfile,
};
