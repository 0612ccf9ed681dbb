// A lesson's text is a Markdown syntax tree in which each JSX element has become a `Tag` with plain attributes.

import type { Node, Nodes, RootContent } from "mdast";
import { LANGUAGES } from "../../../sandbox/languages/languages";
import type { ComponentName, PropsOf } from "../../../sandbox/lesson/components";

export interface Tag<Props = Record<string, unknown>> extends Node {
  type: "tag";
  name: string;
  props: Props;
  children: RootContent[];
}

declare module "mdast" {
  interface RootContentMap {
    tag: Tag;
  }
  interface BlockContentMap {
    tag: Tag;
  }
  interface PhrasingContentMap {
    tag: Tag;
  }
}

/** Notes an author's error at a node, and lets the compiler go on to find more. */
export type Report = (node: Node, message: string) => void;

export function tag(name: string, props: Tag["props"], children: RootContent[], at: Node): Tag {
  return { type: "tag", name, props, children, position: at.position };
}

export function isTag<Name extends ComponentName>(node: Node, name: Name): node is Tag<PropsOf<Name>> & { name: Name } {
  return node.type === "tag" && (node as Tag).name === name;
}

export function childTags<Name extends ComponentName>(parent: Tag<unknown>, name: Name): Tag<PropsOf<Name>>[] {
  return (parent.children as Node[]).filter((child) => isTag(child, name));
}

/** Shown only after the student has tried, so reports and search leave them out. */
const SPOILERS = ["Why", "Hint", "ModelAnswer"];

function rawText(node: Nodes): string {
  if (node.type === "tag") {
    if (SPOILERS.includes(node.name)) return "";
    const own = [...LANGUAGES, "name", "command", "program", "code"]
      .map((prop) => node.props[prop])
      .filter((value) => typeof value === "string");
    if (node.children.length === 0) return own.join(" / ");
  }
  if ("value" in node) return node.value;
  if (!("children" in node)) return " ";
  const text = node.children.map(rawText).join("");
  return ["paragraph", "heading", "tableCell"].includes(node.type) ? `${text} ` : text;
}

export function plainText(nodes: Nodes[]): string {
  return nodes.map(rawText).join("").replaceAll(/\s+/g, " ").trim();
}
