import fc from "fast-check";
import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { Draws, examplesIn } from "../../sandbox/grader/draws";
import { loadChecks } from "../../sandbox/grader/load-checks";
import { Random } from "../../sandbox/time/random";
import { SEED } from "../support/seeds";

test("examples are the text's numbers, however written, and the words that could be drawn", () => {
  const examples = examplesIn("7. Run `order soup 5`, wait 10,000 ms, and Validate it.");
  expect(examples).toEqual(expect.arrayContaining(["5", "10000", "validate"]));
  expect(examples).not.toContain("7");
});

test("numbers differ, lie in their range, and are examples only when nothing else is left", () => {
  const small = fc.integer({ min: 0, max: 12 });
  const property = fc.property(fc.nat(), small, small, fc.array(small), small, (seed, min, span, examples, wanted) => {
    const range = Array.from({ length: span + 1 }, (_, index) => min + index);
    const amount = Math.min(wanted, range.length);
    const drawn = new Draws(new Random(seed), new Set(examples.map(String))).numbers(amount, min, min + span);
    const free = range.filter((number) => !examples.includes(number));
    expect(range.filter((number) => drawn.includes(number))).toHaveLength(amount);
    expect(drawn.filter((number) => free.includes(number))).toHaveLength(Math.min(amount, free.length));
  });
  fc.assert(property, { seed: SEED });
});

test("a word is never an example", () => {
  const first = new Draws(new Random(3), new Set()).word();
  expect(new Draws(new Random(3), new Set([first])).word()).not.toBe(first);
});

test("a lesson's checks carry its examples", async () => {
  const { checks } = loadChecks(await loadLesson(openCourse(BUNDLED_COURSE_DIR), "dead-letters"));
  expect([...checks[0]!.examples]).toContain("5");
});
