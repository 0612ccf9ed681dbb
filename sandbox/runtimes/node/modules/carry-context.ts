// A browser has no hook for `await`. So in a program that uses AsyncLocalStorage, each one is made to put back the
// context that it left. That takes no extra promise, so callbacks keep their order, and every line stays where it was.

import type * as acorn from "acorn";
import { ancestor, simple } from "acorn-walk";
import MagicString from "magic-string";
import { RUNTIME } from "./rewrite";

const SAVED = "__context";
const RESUME = `${RUNTIME}.resume(${SAVED});`;

export function carryContext(source: string, ast: acorn.Program): string {
  const text = new MagicString(source);
  const surround = (node: acorn.Node, before: string, after: string): void =>
    void text.prependRight(node.start, before).appendLeft(node.end, after);
  const saveAround = (node: acorn.Node, ancestors: acorn.Node[], after = ""): void => {
    // A label has to stay next to its loop.
    const outermost = ancestors.findLast((_, at) => ancestors[at - 1]?.type !== "LabeledStatement") ?? node;
    surround(outermost, `{const ${SAVED}=${RUNTIME}.context();`, `;${after}}`);
  };
  ancestor(ast, {
    AwaitExpression: (node) => surround(node, `${RUNTIME}.resume(${RUNTIME}.context(),`, ")"),
    // A rejection resumes the function in one of these blocks.
    TryStatement(node, _state, ancestors) {
      if (!awaits(node)) return;
      for (const block of [node.handler?.body, node.finalizer]) if (block) text.prependLeft(block.start + 1, RESUME);
      saveAround(node, ancestors);
    },
    ForOfStatement(node, _state, ancestors) {
      if (!node.await) return;
      surround(node.body, `{${RESUME}`, "}");
      saveAround(node, ancestors, RESUME);
    },
  });
  return text.toString();
}

function awaits(node: acorn.Node): boolean {
  let found = false;
  simple(node, {
    AwaitExpression: () => void (found = true),
    ForOfStatement: (loop) => void (found ||= loop.await),
  });
  return found;
}
