import { getLineInfo, parse, type Program as Ast } from "acorn";
import { transform } from "sucrase";
import { evaluateAs, type Frame } from "../stack";
import { carryContext } from "./carry-context";
import { rewriteDynamicImports, rewriteModule, RUNTIME, type ModuleShape } from "./rewrite";

export type CommonJsFunction = (this: unknown, ...wrapperArguments: unknown[]) => unknown;

export type Compiled =
  | { format: "commonjs"; run: CommonJsFunction }
  | { format: "module"; shape: ModuleShape; instantiate: (runtime: object) => unknown };

/** An error in a file's syntax or imports has no frame of that file in its stack. */
export const LOAD_ERROR_PLACES = new WeakMap<object, Frame>();

const COMMONJS_PREFIX = `(function (exports, require, module, __filename, __dirname, ${RUNTIME}) {`;

interface ParseError extends SyntaxError {
  pos: number;
}

export const isTypeScript = (path: string): boolean => /\.[cm]?ts$/.test(path);

/** Type comments are full of `import(`, and parsing a file for their sake would take longer than running it. */
const DYNAMIC_IMPORT = /^(?![ \t]*(\*|\/\/|\/\*.*\*\/[ \t]*$)).*\bimport\s*\(/m;

export interface CompileOptions {
  /** Its package says that it is an ES module. */
  isModule: boolean;
  carriesContext: boolean;
}

/** Takes JavaScript. The extension decides between CommonJS and an ES module; failing that, the syntax does. */
export function compile(path: string, text: string, options: CompileOptions): Compiled {
  let source = text.replace(/^#!/, "//");
  if (options.carriesContext && /\bawait\b/.test(source)) source = withContext(source);
  if (options.isModule || /\.m[jt]s$/.test(path)) return compileModule(path, source, tryParse(source, "module"));
  try {
    const body = source.includes("import") && DYNAMIC_IMPORT.test(source) ? withDynamicImports(source) : source;
    return { format: "commonjs", run: evaluateAs(path, COMMONJS_PREFIX, body, "})") as CommonJsFunction };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const asScript = tryParse(source, "commonjs");
    const asModule = tryParse(source, "module");
    // If neither reading works, the one that gets further is the one that was meant.
    const reach = (result: Ast | ParseError): number => (result instanceof SyntaxError ? result.pos : Infinity);
    const isModule = reach(asModule) === Infinity || reach(asModule) > reach(asScript);
    if (isModule && !/\.c[jt]s$/.test(path)) return compileModule(path, source, asModule);
    if (!(asScript instanceof SyntaxError)) throw syntaxError(error.message, path, source, 0);
    // At the end of the file, the engine complains of our wrapper.
    const message = asScript.pos >= source.length ? "Unexpected end of input" : error.message;
    throw syntaxError(message, path, source, asScript.pos);
  }
}

export function syntaxError(message: string, path: string, source: string, offset: number): SyntaxError {
  const error = new SyntaxError(message);
  const { line, column } = getLineInfo(source, offset);
  LOAD_ERROR_PLACES.set(error, { path, line, column: column + 1 });
  return error;
}

function withContext(source: string): string {
  const asScript = tryParse(source, "commonjs");
  const ast = asScript instanceof SyntaxError ? tryParse(source, "module") : asScript;
  return ast instanceof SyntaxError ? source : carryContext(source, ast);
}

function withDynamicImports(source: string): string {
  const ast = tryParse(source, "commonjs");
  return ast instanceof SyntaxError ? source : rewriteDynamicImports(source, ast);
}

function compileModule(path: string, source: string, ast: Ast | ParseError): Compiled {
  if (ast instanceof SyntaxError) throw syntaxError(wordLikeNode(ast, source), path, source, ast.pos);
  const { prefix, body, suffix, shape } = rewriteModule(source, ast);
  const instantiate = evaluateAs(`file://${path}`, prefix, body, suffix) as (runtime: object) => unknown;
  return { format: "module", shape, instantiate };
}

function tryParse(source: string, sourceType: "module" | "commonjs"): Ast | ParseError {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType });
  } catch (error) {
    if (error instanceof SyntaxError) return error as ParseError;
    throw error;
  }
}

function wordLikeNode(error: ParseError, source: string): string {
  const message = withoutPosition(error.message);
  if (message.startsWith("Cannot use keyword 'await'")) return "Unexpected reserved word";
  if (message !== "Unexpected token") return message;
  const [token, identifier] = /^([a-z_$][\w$]*)|^\S/i.exec(source.slice(error.pos)) ?? [];
  return token ? `Unexpected ${identifier ? "identifier" : "token"} '${token}'` : "Unexpected end of input";
}

function withoutPosition(message: string): string {
  return message.replace(/ \(\d+:\d+\)$/, "");
}

/** Sucrase leaves every line where it was. */
export function stripTypes(path: string, text: string): string {
  try {
    return transform(text, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    const { message, pos = 0 } = error as Partial<ParseError>;
    throw syntaxError(withoutPosition(String(message)), path, text, pos);
  }
}
