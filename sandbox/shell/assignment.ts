// `a=x`, `a+=x`, `a[i]=x` and `a=(x y)`.

import type { ArrayValue, Assignment } from "unbash";
import { ShellError } from "./errors";
import type { Expander } from "./expander";
import { ShellArray } from "./shell-array";

const KEYED = /^\[(.+?)\]=(.*)$/s;

export function concernsArray({ index, value }: Assignment): boolean {
  return index !== undefined || value.type === "ArrayValue";
}

/** The text that a variable gets. Before a command, as in `A=(1 2) env`, brackets are only text. */
export async function assignedText(expander: Expander, { name, value, append }: Assignment): Promise<string> {
  const text =
    value.type === "Word" ? await expander.text(value) : `(${value.elements.map((word) => word.value).join(" ")})`;
  return (append ? (expander.scope.get(name) ?? "") : "") + text;
}

async function elementsOf(expander: Expander, { elements }: ArrayValue): Promise<{ key?: string; text: string }[]> {
  const lists = [];
  for (const word of elements) {
    const keyed = KEYED.test(word.text) && KEYED.exec(await expander.text(word));
    lists.push(keyed ? [{ key: keyed[1]!, text: keyed[2]! }] : (await expander.fields(word)).map((text) => ({ text })));
  }
  return lists.flat();
}

/** Expands an assignment's words at once, and stores them when asked, so that `local` can come between the two. */
export async function prepareArray(expander: Expander, assignment: Assignment): Promise<() => Promise<void>> {
  const { name, index, value, append } = assignment;
  const { scope } = expander;
  scope.writable(name);
  if (value.type === "Word") {
    const [subscript, text] = [await expander.text(index!), await expander.text(value)];
    return async () => {
      const key = await expander.key(name, subscript);
      const array = scope.array(name);
      array.set(key, (append ? (array.get(key) ?? "") : "") + text);
    };
  }
  const elements = await elementsOf(expander, value);
  return async () => {
    if (!append)
      scope.replace(name, { ...scope.variable(name), value: new ShellArray(scope.elements(name).associative) });
    const array = scope.array(name);
    let next = array.end;
    for (const { key, text } of elements) {
      if (key === undefined && array.associative) throw new ShellError(`${name}: ${text}: write it as [key]=value`);
      const place = key === undefined ? String(next) : await expander.key(name, key);
      array.set(place, text);
      next = Number(place) + 1;
    }
  };
}

export async function assign(expander: Expander, assignment: Assignment): Promise<void> {
  if (concernsArray(assignment)) return (await prepareArray(expander, assignment))();
  expander.scope.set(assignment.name, await assignedText(expander, assignment));
}
