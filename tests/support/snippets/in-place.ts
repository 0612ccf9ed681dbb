// A snippet is in place if one scope of one starter file, with the snippets before it, has every name that it uses.

import { visit } from "unist-util-visit";
import type { CodeProps } from "../../../cli/course/text/fences";
import { languageOfFence } from "../../../sandbox/languages/languages";
import type { lessonTexts } from "../lesson-texts";

export interface Names {
  /** What it uses, and neither defines nor gets from the language. */
  uses: string[];
  /** What can be seen from each of its scopes, the outermost first. */
  scopes: string[][];
}

export interface Analyser {
  language: string;
  extension: string;
  /** Takes many sources at once, since it may start a process. Null stands for a source that does not parse. */
  analyse: (sources: string[]) => (Names | null)[];
}

type Lesson = ReturnType<typeof lessonTexts>[number];

function partsOf({ slug, tree, code, nativeCode = [] }: Lesson, { language, extension }: Analyser) {
  const snippets: (CodeProps & { place: string })[] = [];
  visit(tree, "tag", ({ name, props, position }) => {
    const block = props as CodeProps;
    if (name === "Code" && (languageOfFence(block.lang) ?? block.lang) === language)
      snippets.push({ ...block, place: `${slug}/lesson.mdx:${position!.start.line}` });
  });
  const { starter = {}, solution = {} } =
    nativeCode.find((each) => each.language.id === language) ?? code[language as keyof typeof code] ?? {};
  const files = Object.entries(starter)
    .filter(([path]) => path.endsWith(extension))
    .map(([path, text]) => ({ path, starter: text as string, solution: (solution[path] ?? text) as string }));
  return { snippets, files };
}

function faultsIn({ snippets, files }: ReturnType<typeof partsOf>, namesIn: (source: string) => Names | null) {
  // A starter that does not parse is one that the student mends first.
  const places = files.flatMap(({ path, starter, solution }) =>
    (namesIn(starter) ?? namesIn(solution))!.scopes.map((names) => ({ path, names: new Set(names) })),
  );
  return snippets.flatMap(({ code, title, file, place }) => {
    const names = namesIn(code);
    if (!names) return `${place}: this does not parse`;
    const named = places.filter(({ path }) => path === title);
    const candidates = file || places.length === 0 ? [{ path: file, names: new Set() }] : named[0] ? named : places;
    const missingFrom = (scope: { names: Set<unknown> }) => names.uses.filter((name) => !scope.names.has(name));
    const fitting = candidates.filter((scope) => missingFrom(scope).length === 0);
    for (const scope of fitting) for (const name of names.scopes[0]!) scope.names.add(name);
    if (fitting.length > 0) return [];
    const nearest = candidates.reduce((a, b) => (missingFrom(b).length < missingFrom(a).length ? b : a));
    return `${place}: nothing in ${nearest.path ?? "it"} defines ${missingFrom(nearest).join(", ")}`;
  });
}

export function trySnippets(lessons: Lesson[], analyser: Analyser): { tried: number; faults: string[] } {
  const parts = lessons.map((lesson) => partsOf(lesson, analyser)).filter(({ snippets }) => snippets.length > 0);
  const snippets = parts.flatMap((each) => each.snippets.map(({ code }) => code));
  const files = parts.flatMap((each) => each.files.flatMap(({ starter, solution }) => [starter, solution]));
  const sources = [...new Set([...snippets, ...files])];
  const names = new Map(analyser.analyse(sources).map((found, index) => [sources[index], found]));
  return { tried: snippets.length, faults: parts.flatMap((each) => faultsIn(each, (source) => names.get(source)!)) };
}
