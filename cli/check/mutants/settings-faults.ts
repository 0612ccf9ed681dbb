import { parseDocument, visit, isSeq } from "yaml";
import { excerpt, type Change } from "./code";

/** Drops each setting of a YAML file, such as a compose file, that fills a line of its own. */
export function dropSettings(file: string, text: string): Change[] {
  const changes: Change[] = [];
  visit(parseDocument(text), {
    Scalar(key, node, path) {
      if (!node.range || (key !== "value" && !isSeq(path.at(-1)))) return;
      const from = text.lastIndexOf("\n", node.range[0] - 1) + 1;
      const to = text.indexOf("\n", from) + 1 || text.length;
      const fillsItsLine = /^\s*(#.*\s*)?$/.test(text.slice(node.range[1], to)) && node.range[1] <= to;
      if (fillsItsLine)
        changes.push({ what: `drop ${excerpt(text.slice(from, to))}`, edits: [{ file, from, to, insert: "" }] });
    },
  });
  return changes;
}
