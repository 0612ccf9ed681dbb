import type { Code, RootContent } from "mdast";
import { languageOfFence, type Language } from "../../../sandbox/languages/languages";
import { tag, type Report, type Tag } from "./tree";

export type CodeProps = {
  code: string;
  lang: string;
  /** Line numbers, from 1. */
  highlight: number[];
  title?: string;
  /** Makes it a snippet, which a click adds to the project under this path. */
  file?: string;
};

const OPTION = /(title|file)=(?:"([^"]+)"|'([^']+)'|(\S+))|\{([\d\s,-]+)\}|\S+/g;

function linesIn(ranges: string, code: string): number[] {
  const spans = ranges.split(",").map((range) => range.split("-").map(Number));
  const lines = code.split("\n").map((_, index) => index + 1);
  return lines.filter((line) => spans.some(([from = 0, to = from]) => line >= from && line <= to));
}

function commandsIn(fence: Code): Tag[] {
  const lines = fence.value.replaceAll(/\s*\\\n\s*/g, " ").split("\n");
  const commands = lines.map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
  return commands.map((command) => tag("Run", { command }, [], fence));
}

function expand(fence: Code, report: Report): Tag[] {
  if (fence.meta?.trim() === "run") return commandsIn(fence);
  const props: CodeProps = { code: fence.value, lang: fence.lang?.toLowerCase() ?? "text", highlight: [] };
  for (const [option, key, double, single, bare, ranges] of (fence.meta ?? "").matchAll(OPTION)) {
    if (key) props[key as "title" | "file"] = double ?? single ?? bare;
    else if (ranges) props.highlight = linesIn(ranges, fence.value);
    else
      report(
        fence,
        `unknown option \`${option}\` on a code block (there are title="…", file="…", {1,3-5}, or run alone)`,
      );
  }
  if (props.file?.split("/").some((name) => ["", ".", ".."].includes(name))) {
    report(fence, `file="${props.file}" must be a path within the project`);
  }
  return [tag("Code", props, [], fence)];
}

function languageOf(node: RootContent | undefined): Language | undefined {
  return node?.type === "code" ? languageOfFence(node.lang?.toLowerCase()) : undefined;
}

/** Turns code blocks into components. Python and JavaScript blocks side by side are a pair: each reader sees one. */
export function expandFences(siblings: RootContent[], report: Report): RootContent[] {
  let pairEnd = -1;
  return siblings.flatMap<RootContent>((node, index) => {
    if (node.type !== "code") return [node];
    const only = languageOf(node);
    const next = languageOf(siblings[index + 1]);
    if (index > pairEnd && only && next && only !== next) pairEnd = index + 1;
    return index <= pairEnd ? [tag("Lang", { only }, expand(node, report), node)] : expand(node, report);
  });
}
