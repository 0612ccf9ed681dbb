import { createElement, type ElementType, type ReactNode } from "react";
import type { ComponentName } from "../../sandbox/lesson/components";
import type { TextNode } from "../../sandbox/lesson/site";
import { mapSourceSet } from "../../sandbox/lesson/source-set";
import { Callout, Exercise, Hint, Hints } from "./blocks";
import { Code, File, Run } from "./code";
import { Choice, Predict, Quiz, Why } from "./choice-question";
import { RoutingTester, Topology } from "./figures";
import { addressOf, Lang, Link, Table, TaskBox, Term } from "./inline";
import { ModelAnswer, Written } from "./written-question";

/** The compiler folds these into their `<Topology>`. */
type TopologyPart = "Exchange" | "Queue" | "Binding" | "Publish";

const COMPONENTS: Record<string, ElementType> = {
  a: Link,
  table: Table,
  input: TaskBox,
  Code,
  ...({
    Lang,
    File,
    Term,
    Run,
    Predict,
    Quiz,
    Choice,
    Why,
    Written,
    ModelAnswer,
    Callout,
    Exercise,
    Hints,
    Hint,
    Topology,
    RoutingTester,
  } satisfies Record<Exclude<ComponentName, TopologyPart>, ElementType>),
};

export function renderText(nodes: TextNode[]): ReactNode[] {
  // A key counts only elements of one kind, so that a paragraph added above a component leaves its state alone.
  const counts = new Map<string, number>();
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const { tag, children = [] } = node;
    counts.set(tag, (counts.get(tag) ?? 0) + 1);
    const props: Record<string, unknown> = { ...node.props, key: `${tag} ${counts.get(tag)}` };
    for (const name of ["src", "poster"]) if (typeof props[name] === "string") props[name] = addressOf(props[name]);
    if (typeof props["srcSet"] === "string") props["srcSet"] = mapSourceSet(props["srcSet"], addressOf);
    return createElement(COMPONENTS[tag] ?? tag, props, children.length > 0 ? renderText(children) : undefined);
  });
}
