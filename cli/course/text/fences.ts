import type { Code, RootContent } from "mdast";
import { languageOfFence } from "../../../sandbox/languages/languages";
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

/** Whether the lesson has code in the native language of that id. */
export type IsNative = (id: string) => boolean;

/** Turns code blocks into components. Of blocks side by side in different languages, each reader sees one. */
export function expandFences(siblings: RootContent[], report: Report, isNative: IsNative): RootContent[] {
  const languages = siblings.map((node) => {
    const name = node.type === "code" ? node.lang?.toLowerCase() : undefined;
    return name && (languageOfFence(name) ?? (isNative(name) ? name : undefined));
  });
  let groupEnd = -1;
  return siblings.flatMap<RootContent>((node, index) => {
    if (node.type !== "code") return [node];
    const only = languages[index];
    if (index > groupEnd && only) {
      let end = index;
      while (languages[end + 1] && !languages.slice(index, end + 1).includes(languages[end + 1])) end++;
      if (end > index) groupEnd = end;
    }
    return index <= groupEnd ? [tag("Lang", { only }, expand(node, report), node)] : expand(node, report);
  });
}
