import { parseDocument, visit, isSeq } from "yaml";
import { ShellError } from "../../../sandbox/shell/errors";
import { parseScript } from "../../../sandbox/shell/syntax";
import { applyEdits, excerpt, type Change } from "./code";

/** Drops each setting of a YAML file, such as a compose file, that fills a line of its own. */
function dropYamlSettings(file: string, text: string): Change[] {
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

/** Drops each line that the starter lacks. Comments stay, and so do the parts of a continued line. */
function dropNewLines(file: string, text: string, starter: string): Change[] {
  const given = new Set(starter.split("\n").map((line) => line.trim()));
  return [...text.matchAll(/(?<!\\\n)^[ \t]*([^#\s].*)(?<!\\)$\n?/gm)]
    .filter(([, line]) => !given.has(line!.trim()))
    .map(({ 0: line, index }) => ({
      what: `drop ${excerpt(line)}`,
      edits: [{ file, from: index, to: index + line.length, insert: "" }],
    }));
}

function isScript(text: string): boolean {
  try {
    parseScript(text);
    return true;
  } catch (error) {
    if (error instanceof ShellError) return false;
    throw error;
  }
}

/** The faults of a file that is no program: a compose file, a shell script, or a server's settings. */
export function dropSettings(file: string, text: string, starter: string): Change[] {
  if (/\.ya?ml$/.test(file)) return dropYamlSettings(file, text);
  if (/\.(conf|cfg)$/.test(file)) return dropNewLines(file, text, starter);
  if (!file.endsWith(".sh")) return [];
  return dropNewLines(file, text, starter).filter(({ edits }) => isScript(applyEdits(text, edits)));
}
