import type { Command } from "unbash";
import { writeText } from "../kernel/streams";
import { assign, assignedText, concernsArray, prepareArray } from "./assignment";
import { callFunction } from "./control-flow";
import type { Expander } from "./expander";
import type { Interpreter } from "./interpreter";
import { redirect } from "./redirects";
import { quote } from "./syntax";

/** Of `local a=(1 2)`, the command gets only the name. The array is stored once that has been declared. */
async function argumentsOf(
  expander: Expander,
  node: Command,
): Promise<{ args: string[]; arrays: (() => Promise<void>)[] }> {
  const lists: string[][] = [];
  const arrays = [];
  for (const word of node.name ? [node.name, ...node.args] : []) {
    if (word.type === "Word") lists.push(await expander.fields(word));
    else if (!concernsArray(word)) lists.push([`${word.name}=${await assignedText(expander, word)}`]);
    else {
      arrays.push(await prepareArray(expander, word));
      lists.push([word.name]);
    }
  }
  return { args: lists.flat(), arrays };
}

/** Assignments, words and redirections. */
export async function runSimpleCommand(shell: Interpreter, node: Command): Promise<number> {
  const { expander, context } = shell;
  const { scope, host } = context;
  shell.substitutionStatus = 0;
  const { args, arrays } = await argumentsOf(expander, node);
  const stdio = await redirect(context.stdio, node.redirects, expander, host);
  const undo: (() => void)[] = [];
  try {
    for (const assignment of node.prefix.filter((item) => item.type === "Assignment")) {
      if (args.length === 0) await assign(expander, assignment);
      else undo.unshift(scope.override(assignment.name, await assignedText(expander, assignment)));
    }
    if (args.length === 0) return shell.substitutionStatus;
    if (scope.options.xtrace) writeText(context.stdio.stderr, `+ ${args.map(quote).join(" ")}\n`);
    const definition = scope.functions.get(args[0]!);
    if (definition) return await callFunction(shell.nested({ stdio, loops: 0 }), definition, args.slice(1));
    const status = await shell.with({ stdio }).execute(args);
    if (status === 0) for (const store of arrays) await store();
    return status;
  } finally {
    for (const restore of undo) restore();
  }
}
