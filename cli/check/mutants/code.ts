// A parsed source file, in terms that are the same for every language, and the edits that can be made to it.

import type { SyntaxNode } from "@lezer/common";
import type { Argument, CallShape, NodeNames, Syntax } from "../../../sandbox/languages/syntax/syntax";

export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  file: string;
  insert: string;
}

/** One way to alter a solution. `what` names it, and so must not change when other lines do. */
export interface Change {
  what: string;
  edits: Edit[];
}

/** An argument, or an entry of a table, with its name. */
export interface Item extends Argument, Span {
  value: SyntaxNode;
}

export interface Call extends CallShape {
  node: SyntaxNode;
  args: Item[];
}

const EXCERPT_LENGTH = 64;

export function excerpt(text: string): string {
  const line = text.trim().replaceAll(/\s+/g, " ").replace(/;$/, "");
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}...` : line;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) if (!child.type.isSkipped) children.push(child);
  return children;
}

export function ancestorsOf({ parent }: SyntaxNode): SyntaxNode[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

export function applyEdits(text: string, edits: Edit[]): string {
  const lastFirst = edits.toReversed().toSorted((a, b) => b.from - a.from || b.to - a.to);
  return lastFirst.reduce((result, { from, to, insert }) => result.slice(0, from) + insert + result.slice(to), text);
}

export class Code {
  /** In the order of the text, each before those inside it. */
  readonly nodes: SyntaxNode[] = [];
  readonly statements: SyntaxNode[];
  readonly calls: Call[];

  constructor(
    readonly file: string,
    readonly text: string,
    readonly syntax: Syntax,
  ) {
    syntax.parse(text, file).iterate({ enter: ({ node }) => void this.nodes.push(node) });
    this.statements = this.nodes.filter((node) => node.type.is("Statement") && !this.is("block", node));
    this.calls = this.nodes.flatMap((node) => {
      const list = node.name === "CallExpression" && node.getChild("ArgList");
      if (!list) return [];
      const callee = text.slice(node.from, list.from).trim();
      return { node, callee, name: /\w*$/.exec(callee)![0], args: this.itemsOf(list) };
    });
  }

  is(sort: keyof NodeNames, node: SyntaxNode | null | undefined): boolean {
    return this.syntax.nodes[sort].includes(node?.name ?? "");
  }

  textOf({ from, to }: Span): string {
    return this.text.slice(from, to);
  }

  lineOf({ from }: Span): Span {
    const end = this.text.indexOf("\n", from);
    return { from: this.text.lastIndexOf("\n", from - 1) + 1, to: end < 0 ? this.text.length : end };
  }

  /** What lies between the commas of an argument list or a table. */
  itemsOf(list: SyntaxNode): Item[] {
    const groups: SyntaxNode[][] = [[]];
    for (const child of childrenOf(list).slice(1, -1)) {
      if (child.name === ",") groups.push([]);
      else groups.at(-1)!.push(...(child.name === "Property" ? childrenOf(child) : [child]));
    }
    return groups.flatMap((group) => {
      const [first, sign, third] = group;
      if (!first) return [];
      const { to } = group.at(-1)!;
      const isNamed = third && /^[:=]$/.test(this.textOf(sign!));
      const value = isNamed ? third : first;
      const name = isNamed ? this.textOf(first).replaceAll(/^["']|["']$/g, "") : undefined;
      return { name, value, text: this.text.slice(value.from, to), from: first.from, to };
    });
  }

  statementsIn(block: SyntaxNode): SyntaxNode[] {
    return this.statements.filter(({ parent }) => parent?.name === block.name && parent.from === block.from);
  }

  statementOf(node: SyntaxNode): SyntaxNode {
    return this.statements.findLast((statement) => holds(statement, node))!;
  }

  callsIn(span: Span): Call[] {
    return this.calls.filter(({ node }) => holds(span, node));
  }

  /** The call that is all that a statement does. */
  callOf(statement: SyntaxNode): Call | undefined {
    return statement.name === "ExpressionStatement" ? this.callsIn(statement)[0] : undefined;
  }

  /** The statement that gives a plain name its value. */
  declarationOf(name: string): SyntaxNode | undefined {
    const defined = this.nodes.find((node) => this.textOf(node) === name && this.syntax.isDefined(node));
    return defined?.parent && this.syntax.declares(defined.parent) ? defined.parent : undefined;
  }

  replace({ from, to }: Span, insert: string): Edit {
    return { file: this.file, from, to, insert };
  }

  withArguments({ node, callee }: Call, args: Argument[]): Edit {
    return this.replace(node, `${callee}(${args.map((each) => this.syntax.phrases.argument(each)).join(", ")})`);
  }

  /** Whether lines can be put before and after the statement. */
  standsAlone(statement: SyntaxNode): boolean {
    return this.is("block", statement.parent) && this.indentOf(statement).trim() === "";
  }

  /** A compound statement may end with its line break. */
  spanOf(statement: SyntaxNode): Span {
    return { from: statement.from, to: statement.from + this.textOf(statement).trimEnd().length };
  }

  replaceByLines(statement: SyntaxNode, lines: string[]): Edit {
    return this.replace(this.spanOf(statement), lines.join(`\n${this.indentOf(statement)}`));
  }

  insertBefore(statement: SyntaxNode, line: string): Edit {
    return this.replace({ from: statement.from, to: statement.from }, `${line}\n${this.indentOf(statement)}`);
  }

  /** Before all that the file does, though after its imports. */
  insertAtStart(line: string): Edit[] {
    const first = this.statementsIn(this.nodes[0]!).find(
      (statement) => !this.is("import", statement) && !this.is("text", statement.firstChild),
    );
    return first ? [this.insertBefore(first, line)] : [];
  }

  remove(statement: SyntaxNode): Edit {
    const span = this.spanOf(statement);
    const end = this.lineOf({ from: span.to, to: span.to }).to;
    const fillsItsLines = this.standsAlone(statement) && this.text.slice(span.to, end).trim() === "";
    if (!fillsItsLines || this.statementsIn(statement.parent!).length === 1) {
      return this.replace(span, this.syntax.phrases.nothing);
    }
    return this.replace({ from: this.lineOf(statement).from, to: end + 1 }, "");
  }

  private indentOf(statement: SyntaxNode): string {
    return this.text.slice(this.lineOf(statement).from, statement.from);
  }
}
