import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeChanges, written } from "../../sandbox/lesson/work/merge";
import { pack, unpack } from "../../sandbox/lesson/work/packed";
import { KEYS, valueAt, type Entry } from "../../sandbox/lesson/work/saved";
import { packedWorkSchema } from "../../sandbox/lesson/work/schema";
import { versionsOf } from "../../sandbox/lesson/work/versions";
import { SEED } from "../support/seeds";

const FILE = KEYS.file("hello", "python", "send.py");
const WRITING = KEYS.answer("hello", "why");

class Computer {
  saved = new Map<string, Entry>();
  constructor(readonly name: string) {}

  set(key: string, value: unknown, now: number) {
    this.saved.set(key, written(this.saved.get(key), value, this.name, now));
  }

  /** Through JSON, as over a network. */
  hear(other: Computer) {
    const sent = unpack(packedWorkSchema.parse(JSON.parse(JSON.stringify(pack(other.saved)))));
    const changes = mergeChanges(this.saved, sent);
    this.saved = new Map([...this.saved, ...changes]);
    return changes.size;
  }

  get texts() {
    const versions = versionsOf(this.saved, "hello", "python").map(([, { files }]) => files["send.py"]);
    return [valueAt<any>(this.saved, FILE), ...versions].map((file) => file?.content);
  }
}

test("computers that edit offline, with any clocks, end up the same and lose no typing", () => {
  const which = fc.nat(2);
  const edit = fc.record({ on: which, key: fc.constantFrom(FILE, WRITING), now: fc.nat(20) });
  fc.assert(
    fc.property(fc.array(fc.oneof(edit, fc.record({ on: which, from: which })), { size: "medium" }), (steps) => {
      const computers = ["a", "b", "c"].map((name) => new Computer(name));
      const typed: string[] = [];
      for (const [index, step] of steps.entries()) {
        const computer = computers[step.on]!;
        if ("from" in step) computer.hear(computers[step.from]!);
        else {
          const before = step.key === FILE ? computer.texts[0] : valueAt(computer.saved, WRITING);
          const text = `${before ?? ""}<${index}>`;
          typed.push(`<${index}>`);
          computer.set(step.key, step.key === FILE ? { content: text } : text, step.now);
        }
      }
      const round = () => computers.flatMap((one) => computers.map((other) => one.hear(other))).some(Boolean);
      expect([round(), round(), round(), round()].at(-1)).toBe(false);
      const [first] = computers as [Computer];
      for (const other of computers) expect(other.saved).toEqual(first.saved);
      const kept = [...first.texts, valueAt(first.saved, WRITING)].join();
      expect(typed.filter((text) => !kept.includes(text))).toEqual([]);
    }),
    { seed: SEED, numRuns: 100 },
  );
});

test("an edit on top of another's replaces it and makes no version, even on a slow clock", () => {
  const [a, b] = [new Computer("a"), new Computer("b")];
  a.set(FILE, { content: "first" }, 1000);
  b.hear(a);
  b.set(FILE, { content: "second" }, 5);
  a.hear(b);
  expect(a.texts).toEqual(["second"]);
});

test("in a conflict the later choice, the better mark and typing over output stay, and a reset keeps the code", () => {
  const mark = (score: number) => ({ score, maxScore: 10, language: "python" });
  const notes = KEYS.file("hello", "python", "notes.txt");
  const cases: [key: string, earlier: unknown, later: unknown, expected: unknown][] = [
    [KEYS.answer("hello", "quiz"), ["a"], ["b"], ["b"]],
    [KEYS.bestMark("hello"), mark(9), mark(3), mark(9)],
    [notes, { content: "typed" }, { content: "log", machine: "made" }, { content: "typed" }],
    [FILE, { content: "mine" }, undefined, undefined],
  ];
  const [a, b] = [new Computer("a"), new Computer("b")];
  for (const [key, earlier, later] of cases) {
    a.set(key, earlier, 1);
    b.set(key, later, 2);
  }
  a.hear(b);
  for (const [key, , , expected] of cases) expect(valueAt(a.saved, key)).toEqual(expected);
  expect(a.texts).toEqual([undefined, "mine"]);
});
