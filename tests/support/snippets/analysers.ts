import type { SyntaxNode, Tree } from "@lezer/common";
import { parser as javaParser } from "@lezer/java";
import { parser as phpParser } from "@lezer/php";
import { parse } from "acorn";
import { analyze, type Scope } from "eslint-scope";
import { execFileSync } from "node:child_process";
import path from "node:path";
import type { Analyser, Names } from "./in-place";

/** Asks the language's own parser. */
const byScript = (command: string, script: string) => (sources: string[]) =>
  JSON.parse(
    execFileSync(command, [path.join(import.meta.dirname, script)], {
      input: JSON.stringify(sources),
      encoding: "utf8",
    }),
  ) as Names[];

const seenFrom = (scope: Scope | null): string[] =>
  scope ? [...scope.variables.map(({ name }) => name), ...seenFrom(scope.upper)] : [];

function javascriptNames(source: string): Names | null {
  // A snippet may be a part of a function, or a few properties of an object.
  for (const whole of [source, `({\n${source}\n})`]) {
    let tree;
    try {
      tree = parse(whole, {
        ecmaVersion: "latest",
        sourceType: "module",
        allowReturnOutsideFunction: true,
        ranges: true,
      });
    } catch {
      continue;
    }
    const { scopes, globalScope } = analyze(tree as never, { ecmaVersion: 2022, sourceType: "module" });
    const uses = globalScope!.through.map(({ identifier }) => identifier.name).filter((name) => !(name in globalThis));
    return { uses: [...new Set(uses)], scopes: scopes.slice(1).map(seenFrom) };
  }
  return null;
}

/** Only variables, and a file counts as one scope. */
function variables(source: string, tree: Tree, roleOf: (node: SyntaxNode) => "defined" | "used" | undefined) {
  const found = { defined: new Set<string>(), used: new Set<string>() };
  let parses = true;
  tree.iterate({
    enter({ node, type, from, to }) {
      if (type.isError) parses = false;
      const role = roleOf(node);
      if (role) found[role].add(source.slice(from, to));
    },
  });
  return parses
    ? { uses: [...found.used].filter((name) => !found.defined.has(name)), scopes: [[...found.defined]] }
    : null;
}

function javaNames(source: string): Names | null {
  return variables(source, javaParser.parse(source), ({ name, from, parent, prevSibling }) => {
    if (name === "Definition") return "defined";
    const isMember = prevSibling?.name === "." || ["MethodName", "ScopedIdentifier"].includes(parent?.name ?? "");
    return name === "Identifier" && !isMember && /[a-z]/.test(source[from]!) ? "used" : undefined;
  });
}

function isAssigned({ parent, prevSibling }: SyntaxNode): boolean {
  if (["ValueList", "ArrayExpression", "ListExpression"].includes(parent!.name)) return isAssigned(parent!);
  return parent!.name === "AssignmentExpression" && !prevSibling;
}

function phpNames(snippet: string): Names | null {
  const source = `${snippet.startsWith("<?php") ? "" : "<?php\n"}${snippet}\n$argv = $argc = 0;`;
  return variables(source, phpParser.parse(source), (node) => {
    if (node.name !== "VariableName") return undefined;
    const isDefined = isAssigned(node) || node.parent!.name === "Parameter" || node.prevSibling?.name === "as";
    return isDefined ? "defined" : "used";
  });
}

export const ANALYSERS = {
  python: { language: "python", extension: ".py", analyse: byScript("python3", "names.py") },
  javascript: { language: "javascript", extension: ".js", analyse: (sources) => sources.map(javascriptNames) },
  java: { language: "java", extension: ".java", analyse: (sources) => sources.map(javaNames) },
  php: { language: "php", extension: ".php", analyse: (sources) => sources.map(phpNames) },
  ruby: { language: "ruby", extension: ".rb", analyse: byScript("ruby", "names.rb") },
} satisfies Record<string, Analyser>;
