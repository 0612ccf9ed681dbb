import fc from "fast-check";
import { deflateSync, strToU8 } from "fflate";
import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { fromFragment, LINK_LIMITS, toFragment } from "../../app/playground/share-link";
import { SEED } from "../support/seeds";

const linkOf = (value: unknown) =>
  `#share=1.${Buffer.from(deflateSync(strToU8(JSON.stringify(value)))).toString("base64url")}`;

test("a link carries any files unchanged, even with a full stop after it", () => {
  const files = fc.dictionary(fc.stringMatching(/^[a-zé ]{1,9}\.py$/), fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(files, (files) => {
      const shared = { language: "python" as const, files };
      expect(fromFragment(`${toFragment(shared)}.`)).toEqual(shared);
    }),
    { seed: SEED },
  );
});

test("a cluster's size travels in a link of version 2, and one node's link is still of version 1", () => {
  const shared = { language: "python" as const, files: { "a.py": "print(1)" } };
  expect(fromFragment(linkOf(shared))).toStrictEqual(shared);
  expect(toFragment({ ...shared, nodes: 1 })).toMatch(/^#share=1\./);
  const cluster = toFragment({ ...shared, nodes: 3 });
  expect([cluster.slice(0, 9), fromFragment(cluster)]).toEqual(["#share=2.", { ...shared, nodes: 3 }]);
  expect(() => fromFragment(linkOf({ ...shared, nodes: 99 }).replace("=1.", "=2."))).toThrow("damaged");
});

test("what is too large for a link is refused on both sides", () => {
  const noise = randomBytes(LINK_LIMITS.characters).toString("hex");
  const huge = { language: "python" as const, files: { "a.py": " ".repeat(LINK_LIMITS.bytes * 4) } };
  expect(() => toFragment({ language: "python", files: { "a.py": noise } })).toThrow("too large");
  expect(() => toFragment(huge)).toThrow("too large");
  expect(() => fromFragment(linkOf(huge))).toThrow("damaged");
});

test("a damaged or foreign link says so", () => {
  const good = linkOf({ language: "python", files: { "a.py": "print(1)" } });
  expect(() => fromFragment(good.slice(0, -9))).toThrow("cut short");
  expect(() => fromFragment(good.replace("=1.", "=3."))).toThrow("Another version");
  expect(() => fromFragment(linkOf({ language: "python", files: { "../a.py": "" } }))).toThrow("damaged");
  expect(() => fromFragment(linkOf({ language: "python", files: { a: "", "a/b": "" } }))).toThrow("damaged");
});
