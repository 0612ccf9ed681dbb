// The part of Go's templates that people write after `--format`: fields, `json`, `index`, `range` and `if`.

import { ToolError } from "../../shell/tool-error";

interface Block {
  action: string;
  body: Node[];
  otherwise: Node[];
}
type Node = string | Block;

function parse(tokens: string[]): [nodes: Node[], closer: string | undefined] {
  const nodes: Node[] = [];
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    const action = /^\{\{-?\s*(.*?)\s*-?\}\}$/s.exec(token)?.[1];
    if (action === "end" || action === "else") return [nodes, action];
    if (action === undefined) nodes.push(token);
    else {
      const [body, closer] = /^(range|if) /.test(action) ? parse(tokens) : [[]];
      nodes.push({ action, body, otherwise: closer === "else" ? parse(tokens)[0] : [] });
    }
  }
  return [nodes, undefined];
}

function field(value: unknown, name: string): unknown {
  const key =
    typeof value === "object" &&
    value &&
    Object.keys(value).find((one) => one === name || (one === "Id" && name === "ID"));
  if (!key) throw new ToolError(`template parsing error: map has no entry for key "${name}"`);
  return (value as Record<string, unknown>)[key];
}

function evaluate(expression: string, dot: unknown): unknown {
  const [name = "", ...args] = expression.match(/"[^"]*"|\([^()]*\)\S*|\S+/g) ?? [];
  const values = (): unknown[] => args.map((arg) => evaluate(arg, dot));
  if (name === "json") return JSON.stringify(values()[0]);
  if (name === "println") return `${values().map(show).join(" ")}\n`;
  if (name === "index") return values().reduce((value, key) => field(value, String(key)));
  if (/^("|\d+$)/.test(name)) return name.replaceAll('"', "");
  const [, inner, path] = /^(?:\((.*)\))?((?:\.\w*)*)$/.exec(name) ?? [];
  if (!name || path === undefined || args.length > 0)
    throw new ToolError(`the simulated --format does not know {{${expression}}}`);
  return path
    .split(".")
    .filter(Boolean)
    .reduce(field, inner ? evaluate(inner, dot) : dot);
}

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(" ")}]`;
  if (typeof value !== "object" || !value) return String((value as string | null) ?? "<nil>");
  return `map[${Object.entries(value)
    .map(([key, inner]) => `${key}:${show(inner)}`)
    .join(" ")}]`;
}

function render(nodes: Node[], dot: unknown): string {
  const texts = nodes.map((node) => {
    if (typeof node === "string") return node;
    const [, keyword, expression = ""] = /^(?:(range|if) )?(.*)/s.exec(node.action)!;
    const value = evaluate(expression, dot);
    if (keyword === "if") return render(value ? node.body : node.otherwise, dot);
    return keyword
      ? Object.values(value ?? {})
          .map((item) => render(node.body, item))
          .join("")
      : show(value);
  });
  return texts.join("");
}

export function fillTemplate(template: string, value: unknown): string {
  if (template === "json") return JSON.stringify(value);
  return render(parse(template.replaceAll("\\t", "\t").split(/(\{\{.*?\}\})/s))[0], value);
}
