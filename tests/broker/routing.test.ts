import fc from "fast-check";
import { expect, test } from "vitest";
import { explainBinding } from "../../sandbox/broker/explain-binding";
import { tableFromJson } from "../../sandbox/broker/json-table";
import { TopicTrie } from "../../sandbox/broker/routing/topic-trie";
import type { JsonTable } from "../../sandbox/events/values";
import { SEED } from "../support/seeds";
import { rig } from "./rig";

fc.configureGlobal({ seed: SEED });

const keyOf = (...words: string[]) =>
  fc.array(fc.constantFrom(...words), { maxLength: 5 }).map((parts) => parts.join("."));
const pattern = keyOf("a", "b", "", "*", "#", "#", "a*");
const key = keyOf("a", "a", "b", "", "*", "#");
const headers = fc.dictionary(
  fc.constantFrom("a", "b", "x-c"),
  fc.constantFrom(1, 1.5, "1", true, null, [1], { a: "1" }),
) as fc.Arbitrary<JsonTable>;
const args = fc
  .tuple(
    headers,
    fc.constantFrom({}, ...["all", "any", "all-with-x", "any-with-x"].map((mode) => ({ "x-match": mode }))),
  )
  .map(([criteria, mode]) => ({ ...criteria, ...mode }));

test.each(["direct", "fanout", "topic", "headers"] as const)("explanations agree with the %s router", (type) => {
  const bindings = fc.array(fc.record({ key: pattern, arguments: args, removed: fc.boolean() }), { maxLength: 8 });
  const message = fc.record({
    routingKey: key,
    headers: fc.tuple(headers, fc.array(key, { maxLength: 1 })).map(([rest, CC]) => ({ ...rest, CC })),
  });
  fc.assert(
    fc.property(bindings, fc.array(message), (specs, messages) => {
      const { vhost } = rig();
      vhost.declareExchange({ name: "x", type });
      const bound = specs.map((spec, index) => {
        const queue = vhost.declareQueue({ name: `q${index}` });
        const binding = { exchange: "x", to: queue, key: spec.key, arguments: tableFromJson(spec.arguments) };
        vhost.bind(binding);
        return { spec, queue, binding };
      });
      for (const { spec, binding } of bound) if (spec.removed) vhost.unbind(binding);
      for (const { routingKey, headers: sent } of messages) {
        vhost.publish({ exchange: "x", routingKey, properties: { headers: sent }, body: new Uint8Array() });
        for (const { spec, queue } of bound) {
          const { matches } = explainBinding(type, spec, { routingKey, headers: sent });
          expect(vhost.purgeQueue(queue.name)).toBe(Number(matches && !spec.removed));
        }
      }
    }),
  );
});

test("a topic explanation accounts for every word of the pattern and the key", () => {
  fc.assert(
    fc.property(pattern, key, (bindingKey, routingKey) => {
      const explanation = explainBinding("topic", { key: bindingKey }, { routingKey });
      const steps = explanation.type === "topic" ? explanation.steps : [];
      expect(steps.flatMap((step) => step.pattern ?? []).join(".")).toBe(bindingKey);
      expect(steps.flatMap((step) => step.words).join(".")).toBe(routingKey);
    }),
  );
});

test.each([
  ["topic", "kern.*", "kern.disk.full", "The pattern ends, and `full` is left over: only `#` takes several words."],
  ["topic", "kern.*", "kern", "The key has no word left for `*`, which needs exactly one."],
  ["topic", "#.error", "kern.disk.info", "The word `info` is not `error`."],
  ["topic", "kern*", "kernel", "The word `kernel` is not `kern*`: a wildcard works only as a whole word."],
  ["direct", "error", "Error", "The routing key `Error` is not the binding key `error`: letter case counts."],
] as const)("%s binding %s explains why it misses %s", (type, bindingKey, routingKey, summary) => {
  expect(explainBinding(type, { key: bindingKey }, { routingKey })).toMatchObject({ matches: false, summary });
});

test("a pattern full of hashes does not backtrack", () => {
  const trie = new TopicTrie<object>();
  trie.add(`${"#.a.".repeat(60)}b`, { hit: true });
  const found: object[] = [];
  trie.match(`${"a.".repeat(120)}c`, found);
  trie.match(`${"a.".repeat(120)}b`, found);
  expect(found).toEqual([{ hit: true }]);
});
