import { createProcessor } from "@mdx-js/mdx";
import { visit } from "unist-util-visit";
import { parse } from "unbash";
import type { Program } from "../../../sandbox/lesson/compiled";

/** The words of a command's arguments, without their quotes and its redirections. */
function wordsOf(args: string): string[] {
  const command = parse(`program ${args}`).commands[0]?.command;
  return command?.type === "Command" ? command.suffix.flatMap((word) => (word.type === "Word" ? word.value : [])) : [];
}

/** By program: the arguments with which the lesson's front matter, `<Run>` buttons and code spans show it. */
export function exampleArguments(programs: Program[], mdx: string): Map<string, string[][]> {
  const shown = programs.map(({ name, args }) => ({ name, args }));
  visit(createProcessor().parse(mdx), (node) => {
    if (node.type === "inlineCode") {
      const [, name = "", args = ""] = /^(\S+) (.*)$/.exec(node.value) ?? [];
      // Capitals stand for any value, as in `take N`.
      if (!/\b[A-Z]+\b/.test(args)) shown.push({ name, args });
    } else if ((node.type === "mdxJsxFlowElement" || node.type === "mdxJsxTextElement") && node.name === "Run") {
      const [name, args] = ["program", "args"].map(
        (wanted) => node.attributes.find((attribute) => "name" in attribute && attribute.name === wanted)?.value,
      );
      if (typeof name === "string" && typeof args === "string") shown.push({ name, args });
    }
  });
  return new Map(
    programs.map(({ name }) => [name, shown.filter((each) => each.name === name).map(({ args }) => wordsOf(args))]),
  );
}
