// Decorators are not types to be stripped: they need the TypeScript compiler, as the project has installed it.

import { decodedMappings, TraceMap } from "@jridgewell/trace-mapping";
import { dirname } from "pathe";
import type { Resolver } from "./resolve";

export const DECORATOR = /^\s*@[A-Za-z_$][\w$.]*\s*[(\n]/m;

/** What is used of the `typescript` package. */
export interface Compiler {
  transpileModule?(source: string, options: object): { outputText: string; sourceMapText: string };
  convertCompilerOptionsFromJson(options: object, folder: string): { options: object };
}

export function compileDecorated(compiler: Compiler, resolver: Resolver, path: string, source: string): string {
  const own = resolver.tsconfigOf(path)?.options;
  const module = resolver.scopeOf(path)?.manifest.type === "module" ? "esnext" : "commonjs";
  const ours = { module, moduleResolution: undefined, sourceMap: true, inlineSourceMap: false, removeComments: true };
  const { options } = compiler.convertCompilerOptionsFromJson(
    { target: "es2022", esModuleInterop: true, ...own, ...ours },
    dirname(path),
  );
  const { outputText, sourceMapText } = compiler.transpileModule!(source, { fileName: path, compilerOptions: options });
  return onSourceLines(outputText.replace(/^\/\/# sourceMappingURL=.*/m, ""), sourceMapText);
}

/** Joins and parts the output's lines so that each statement is on its line of the source, as far as their order allows. */
function onSourceLines(output: string, map: string): string {
  const mappings = decodedMappings(new TraceMap(map));
  let [text, line, isInTemplate] = ["", 0, false];
  for (const [index, content] of output.split("\n").entries()) {
    const isDecoration = /^\s*(\w+ = )*__(decorate|metadata|param)\(/.test(content);
    const wanted = isDecoration ? line : (mappings[index]?.[0]?.[2] ?? line);
    // Within a template, or after a comment of the compiler's, a line's end has a meaning.
    const breaks = isInTemplate || /\/\/[^"'`\n]*$/.test(text.slice(-200)) ? 1 : Math.max(0, wanted - line);
    text += (breaks > 0 ? "\n".repeat(breaks) : " ") + content;
    line += breaks;
    if (content.replaceAll(/\\./g, "").split("`").length % 2 === 0) isInTemplate = !isInTemplate;
  }
  return text;
}
