// Turns an ES module into a function, with every line left where it was. (The frame cannot load real modules.)
//
// Imported names become variables around the body. They stay live because an exporter calls `changed` after whatever
// might assign to an exported name, and its importers then read their variables again.

import type * as acorn from "acorn";
import { ancestor, simple } from "acorn-walk";
import MagicString from "magic-string";

export const RUNTIME = "__warren";
const DEFAULT_EXPORT = "__default";

/** `name` is what the other module calls it; "*" is its whole namespace. */
export interface Import {
  specifier: string;
  name: string;
  /** Where the source names it. */
  offset: number;
}

export interface ModuleShape {
  specifiers: { specifier: string; offset: number; type: unknown }[];
  /** In the order in which the module's setter takes them. */
  imports: Import[];
  reexports: Map<string, Import>;
  starExports: string[];
  /** Whether it exports anything that it imports. */
  forwards: boolean;
  hasAwait: boolean;
}

export interface RewrittenModule {
  prefix: string;
  body: string;
  suffix: string;
  shape: ModuleShape;
}

export function rewriteDynamicImports(source: string, ast: acorn.Program): string {
  const text = new MagicString(source);
  redirectImportExpressions(text, ast);
  return text.toString();
}

export function rewriteModule(source: string, ast: acorn.Program): RewrittenModule {
  const rewriter = new ModuleRewriter(source, ast);
  const { locals, exported, shape } = rewriter;
  const variables = locals.length > 0 ? `let ${locals.join()};` : "";
  const getters = [...exported].map(([name, local]) => `[${JSON.stringify(name)}]:()=>${local}`);
  const announce = `${RUNTIME}.announce({${getters.join()}},(${RUNTIME})=>{[${locals.join()}]=${RUNTIME}});`;
  // The generator pauses once its functions exist, so that a cycle of imports can call them early.
  const opening = shape.hasAwait ? `async function(){${announce}` : `function*(){${announce}yield;`;
  const prefix = `(function(${RUNTIME}){"use strict";${variables}return(${opening}`;
  return { prefix, body: rewriter.text.toString(), suffix: "})()})", shape };
}

class ModuleRewriter {
  readonly text: MagicString;
  readonly locals: string[] = [];
  /** Local names, by exported name. */
  readonly exported = new Map<string, string>();
  readonly shape: ModuleShape;

  constructor(
    private readonly source: string,
    ast: acorn.Program,
  ) {
    this.text = new MagicString(source);
    this.shape = {
      specifiers: [],
      imports: [],
      reexports: new Map(),
      starExports: [],
      forwards: false,
      hasAwait: source.includes("await") && hasTopLevelAwait(ast),
    };
    for (const node of ast.body) {
      if (node.type === "ImportDeclaration") this.takeImport(node);
      else if (node.type === "ExportAllDeclaration") this.takeExportAll(node);
      else if (node.type === "ExportNamedDeclaration") this.takeNamedExport(node);
      else if (node.type === "ExportDefaultDeclaration") this.takeDefaultExport(node);
    }
    const { reexports, starExports } = this.shape;
    const exportsImport = [...this.exported.values()].some((name) => this.locals.includes(name));
    this.shape.forwards = exportsImport || reexports.size > 0 || starExports.length > 0;
    redirectImportExpressions(this.text, ast);
    this.announceAssignments(ast);
  }

  private takeImport(node: acorn.ImportDeclaration): void {
    const specifier = this.depend(node.source, node.attributes);
    for (const item of node.specifiers) {
      const whole = item.type === "ImportDefaultSpecifier" ? "default" : "*";
      const name = item.type === "ImportSpecifier" ? nameOf(item.imported) : whole;
      this.locals.push(item.local.name);
      this.shape.imports.push({ specifier, name, offset: item.start });
    }
    this.replace(node.start, node.end, ";");
  }

  private takeExportAll(node: acorn.ExportAllDeclaration): void {
    const specifier = this.depend(node.source, node.attributes);
    if (node.exported) this.shape.reexports.set(nameOf(node.exported), { specifier, name: "*", offset: node.start });
    else this.shape.starExports.push(specifier);
    this.replace(node.start, node.end, ";");
  }

  private takeNamedExport(node: acorn.ExportNamedDeclaration): void {
    const { declaration } = node;
    if (declaration) {
      const patterns = "declarations" in declaration ? declaration.declarations.map(({ id }) => id) : [declaration.id];
      for (const name of patterns.flatMap(namesBoundBy)) this.exported.set(name, name);
      this.replace(node.start, declaration.start, ";");
      this.text.appendRight(node.end, `;${RUNTIME}.changed();`);
      return;
    }
    const specifier = node.source && this.depend(node.source, node.attributes);
    for (const { local, exported, start } of node.specifiers) {
      if (specifier) this.shape.reexports.set(nameOf(exported), { specifier, name: nameOf(local), offset: start });
      else this.exported.set(nameOf(exported), nameOf(local));
    }
    this.replace(node.start, node.end, ";");
  }

  private takeDefaultExport({ start, end, declaration }: acorn.ExportDefaultDeclaration): void {
    const isDeclaration = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
    const name = isDeclaration ? declaration.id?.name : undefined;
    const keywordsEnd = this.source.indexOf("default", start) + "default".length;
    this.exported.set("default", name ?? DEFAULT_EXPORT);
    this.replace(start, keywordsEnd, name ? ";" : `;let ${DEFAULT_EXPORT}=`);
    this.text.appendRight(end, ";");
  }

  private depend(source: acorn.Literal, attributes: acorn.ImportAttribute[]): string {
    const specifier = String(source.value);
    const type = attributes.find(({ key }) => nameOf(key) === "type")?.value.value;
    this.shape.specifiers.push({ specifier, offset: source.start, type });
    return specifier;
  }

  /** A local variable that merely shares an exported name causes a needless, harmless call. */
  private announceAssignments(ast: acorn.Program): void {
    const names = new Set(this.exported.values());
    if (names.size === 0) return;
    const wrap = (node: acorn.Node, target: acorn.Node): void => {
      if (!namesBoundBy(target).some((name) => names.has(name))) return;
      this.text.appendRight(node.start, `${RUNTIME}.changed(`).appendLeft(node.end, ")");
    };
    simple(ast, {
      AssignmentExpression: (node) => wrap(node, node.left),
      UpdateExpression: (node) => wrap(node, node.argument),
    });
  }

  /** Keeps the line breaks and, where it can, the width. */
  private replace(start: number, end: number, replacement: string): void {
    const blank = this.source.slice(start, end).replace(/[^\r\n]/g, " ");
    this.text.update(start, end, replacement + blank.replace(new RegExp(`^ {0,${replacement.length}}`), ""));
  }
}

function redirectImportExpressions(text: MagicString, ast: acorn.Program): void {
  simple(ast, {
    ImportExpression: ({ start }) => void text.update(start, start + "import".length, `${RUNTIME}.import`),
    MetaProperty({ meta }) {
      if (meta.name === "import") text.update(meta.start, meta.end, RUNTIME);
    },
  });
}

function hasTopLevelAwait(ast: acorn.Program): boolean {
  let found = false;
  const note = (ancestors: acorn.Node[]): void => {
    found ||= !ancestors.some(({ type }) => type.includes("Function"));
  };
  ancestor(ast, {
    AwaitExpression: (_node, _state, ancestors) => note(ancestors),
    ForOfStatement(node, _state, ancestors) {
      if (node.await) note(ancestors);
    },
  });
  return found;
}

function namesBoundBy(node: acorn.Node): string[] {
  const pattern = node as acorn.Pattern;
  if (pattern.type === "Identifier") return [pattern.name];
  if (pattern.type === "AssignmentPattern") return namesBoundBy(pattern.left);
  if (pattern.type === "RestElement") return namesBoundBy(pattern.argument);
  if (pattern.type === "ArrayPattern") return pattern.elements.flatMap((item) => (item ? namesBoundBy(item) : []));
  if (pattern.type !== "ObjectPattern") return [];
  return pattern.properties.flatMap((property) => namesBoundBy("value" in property ? property.value : property));
}

function nameOf(node: acorn.Identifier | acorn.Literal): string {
  return node.type === "Identifier" ? node.name : String(node.value);
}
