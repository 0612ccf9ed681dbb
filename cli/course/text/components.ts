// Checks each component against its surroundings, and fills in what the page should not have to look up.

import type { Nodes, Root } from "mdast";
import { visit } from "unist-util-visit";
import type { FullLesson, NativeCode } from "../../../sandbox/lesson/compiled";
import { programFileNames, type Language } from "../../../sandbox/languages/languages";
import { nativeFileName, type AnyLanguage } from "../../../sandbox/languages/native";
import type { GlossaryEntry } from "../../../sandbox/lesson/site";
import { isQuestion } from "./questions";
import { topologyOf } from "./topology";
import { isTag, plainText, type Report, type Tag } from "./tree";

const PARENTS: Record<string, string[]> = {
  Choice: ["Predict", "Quiz"],
  Why: ["Predict", "Quiz", "Choice"],
  ModelAnswer: ["Written"],
  Hint: ["Hints"],
  Exchange: ["Topology"],
  Queue: ["Topology"],
  Binding: ["Topology"],
  Publish: ["Topology"],
};

/** These show nothing but their own kinds of children. */
const CONTAINERS = ["Hints", "Topology"];
const CHILDLESS = ["File", "Run", "RoutingTester", "Exchange", "Queue", "Binding", "Publish"];

export interface Surroundings {
  code: FullLesson["code"];
  nativeCode: NativeCode[];
  glossary: GlossaryEntry[];
  report: Report;
}

function checkNesting(node: Tag, parent: Nodes, report: Report): void {
  const parents = PARENTS[node.name];
  if (parents && !(parent.type === "tag" && parents.includes(parent.name))) {
    report(node, `<${node.name}> belongs directly inside <${parents.join("> or <")}>`);
  }
  if (CHILDLESS.includes(node.name) && node.children.length > 0) {
    report(node, `<${node.name}> takes attributes and no content: end it with />`);
  }
  if (!CONTAINERS.includes(node.name)) return;
  const allowed = Object.keys(PARENTS).filter((name) => PARENTS[name]!.includes(node.name));
  const stray = node.children.find((child) => child.type !== "tag" || !allowed.includes(child.name));
  if (stray) report(stray, `<${node.name}> may hold only <${allowed.join(">, <")}>`);
}

function findTerm(glossary: GlossaryEntry[], word: string): GlossaryEntry | undefined {
  const lower = word.toLowerCase();
  const forms = [lower, lower.replace(/s$/, ""), lower.replace(/es$/, ""), lower.replace(/ies$/, "y")];
  return forms.map((form) => glossary.find(({ term }) => term.toLowerCase() === form)).find(Boolean);
}

export function resolveComponents(tree: Root, { code, nativeCode, glossary, report }: Surroundings): void {
  const snippets: string[] = [];
  visit(tree, "tag", ({ name, props: { file } }) => {
    if (name === "Code" && typeof file === "string") snippets.push(file);
  });

  /** The file that a path or a program's name stands for, in each language. */
  function pathsOf(node: Tag, name: string, languages: AnyLanguage[]): Record<string, string | undefined> {
    if (Object.keys(code).length + nativeCode.length === 0) report(node, `this lesson has no code, and so no ${name}`);
    const entries = languages.map((language) => {
      const native = nativeCode.find((each) => each.language.id === language);
      const { starter = {}, solution = {} } = native ?? code[language as Language] ?? {};
      const known = [...Object.keys(starter), ...Object.keys(solution), ...snippets];
      const candidates = [
        ...(native ? [nativeFileName(name, native.language)] : programFileNames(name, language as Language)),
        name,
      ];
      const found = known.find((file) => candidates.includes(file));
      if (!found) report(node, `the ${language} starter, solution and snippets have no ${name}`);
      return [language, found] as const;
    });
    return Object.fromEntries(entries);
  }

  function resolve(node: Tag, parent: Nodes, languages: AnyLanguage[], inLang: boolean): void {
    checkNesting(node, parent, report);
    if (inLang && isQuestion(node)) report(node, "every student gets every question, so put <Lang> inside it instead");

    const { props } = node;
    if (isTag(node, "File")) props["paths"] = pathsOf(node, node.props.name, languages);
    if (isTag(node, "Topology")) Object.assign(node, { props: { setup: topologyOf(node, report) }, children: [] });
    if (isTag(node, "Run")) {
      props["inline"] = ["paragraph", "tableCell"].includes(parent.type);
      if (node.props.program) props["paths"] = pathsOf(node, node.props.program, languages);
    }
    if (isTag(node, "Term")) {
      const word = node.props.name ?? plainText(node.children);
      const entry = findTerm(glossary, word);
      if (!entry) report(node, `the glossary in course.yaml has no term "${word}"`);
      Object.assign(props, entry);
    }
  }

  function walk(parent: Nodes, languages: AnyLanguage[], inLang: boolean): void {
    for (const node of "children" in parent ? parent.children : []) {
      if (node.type === "tag") resolve(node, parent, languages, inLang);
      const only = isTag(node, "Lang") ? node.props.only : undefined;
      walk(node, only ? languages.filter((language) => language === only) : languages, inLang || only !== undefined);
    }
  }

  walk(tree, [...Object.keys(code), ...nativeCode.map(({ language }) => language.id)], false);
}
