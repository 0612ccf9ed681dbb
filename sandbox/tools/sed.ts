// `sed` with the two commands that Dockerfiles and start-up scripts use: `s` and `d`.

import { encodeText } from "../bytes/text";
import { ToolError } from "../shell/tool-error";
import { compileExpression, type Expression } from "../text/regular-expression";
import type { Call } from "./call";
import { posixSource } from "./grep";

const COMMAND =
  /\s*(?:\/((?:\\.|[^/\\])*)\/d|s([^\\\n])((?:\\.|(?!\2).)*)\2((?:\\.|(?!\2).)*)\2([gI]*))\s*(?:[;\n]|$)/y;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Gives the line's new text, or undefined to drop it. */
type Edit = (line: string) => string | undefined;

function editsOf(call: Call, script: string, extended: boolean): Edit[] {
  const matches = [...script.matchAll(new RegExp(COMMAND, "gy"))];
  if (matches.map(([text]) => text).join("") !== script) {
    call.machine.docker.guests.get(call.shell.context.host)?.lack(`sed ${script}`);
    throw new ToolError(`sed: this machine's sed has only s/old/new/ and /pattern/d, not: ${script}`);
  }
  const compile = (pattern: string, flags = ""): Expression => {
    const source = posixSource(
      pattern.replace(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole),
      extended,
    );
    const expression = compileExpression(source, flags.includes("I") ? "is" : "s");
    if (!expression) throw new ToolError(`sed: invalid regular expression: ${pattern}`);
    return expression;
  };
  return matches.map(([, dropped, , pattern = "", replacement = "", flags = ""]): Edit => {
    const expression = compile(dropped ?? pattern, flags);
    if (dropped !== undefined) return (line) => (expression.test(line) ? undefined : line);
    return (line) => {
      let [result, end] = ["", 0];
      for (const match of expression.matchAll(line)) {
        const filled = replacement.replace(/&|\\(.)/g, (_, escaped: string = "0") =>
          /\d/.test(escaped) ? (match[Number(escaped)] ?? "") : (ESCAPES[escaped] ?? escaped),
        );
        result += line.slice(end, match.index) + filled;
        end = match.index! + match[0].length;
        if (!flags.includes("g") || end === line.length) break;
      }
      return result + line.slice(end);
    };
  });
}

export function sed(call: Call): Promise<number> {
  const options = call.options("e,expression= i,in-place E,r,regexp-extended");
  const names = [...options.operands];
  const scripts = options.has("e") ? options.values("e") : names.splice(0, 1);
  if (scripts.length === 0) throw new ToolError("Usage: sed [-iE] SCRIPT [FILE]...");
  const edits = scripts.flatMap((script) => editsOf(call, script, options.has("E")));
  return call.forEachInput(names.length > 0 ? names : ["-"], async (name) => {
    let kept = "";
    for await (const line of call.lines(name)) {
      const text = edits.reduce<string | undefined>(
        (soFar, edit) => (soFar === undefined ? soFar : edit(soFar)),
        line.replace(/\n$/, ""),
      );
      const output = text === undefined ? "" : text + (line.endsWith("\n") ? "\n" : "");
      if (options.has("i")) kept += output;
      else call.print(output);
    }
    if (options.has("i")) call.files.apply({ op: "write", path: call.path(name), data: encodeText(kept) });
  });
}
