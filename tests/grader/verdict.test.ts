import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import { grade } from "../../sandbox/grader/grade";
import type { Answers } from "../../sandbox/lesson/compiled";
import { NO_BROWSER } from "../support/simulation";
import { Scratch } from "../support/site";

const QUESTIONS = `<Quiz id="open" points={2}>
Which?

<Choice correct>This</Choice>
<Choice>That</Choice>
<Choice correct>And this</Choice>
</Quiz>

<Quiz id="exam" points={3} exam>
Which?

<Choice>This</Choice>
<Choice>That</Choice>
</Quiz>`;

async function gradeWith(checks: string, { answers = {} as Answers, hidden = true } = {}) {
  using course = new Scratch().write({
    "course.yaml":
      "format: 1\nid: test\ntitle: Test\ndescription: Test.\nchapters:\n  - { title: One, lessons: [one] }",
    "one/lesson.mdx": `---\ntitle: One\nsummary: One.\nminutes: 1\n---\n\n${QUESTIONS}`,
    "one/checks.ts": `import { check } from "warren-lab/checks";\n${checks}`,
    "one/checks.hidden.ts": 'import { answerKey } from "warren-lab/checks";\nanswerKey("exam", ["b"]);',
  });
  const compiled = await loadLesson(openCourse(course.dir), "one");
  const lesson = hidden ? compiled : { ...compiled, hiddenChecks: undefined };
  return await grade({ lesson, language: "python", files: {}, answers, seed: 1 }, NO_BROWSER, () => {});
}

test.each([
  [{ open: ["c", "a"], exam: ["b"] }, 5],
  [{ open: ["a"], exam: ["b"] }, 3],
  [{ open: ["a", "b", "c"], exam: ["a", "b"] }, 0],
  [{}, 0],
])("a question's points need just the right choices: %j", async (answers, score) => {
  expect(await gradeWith("", { answers })).toMatchObject({ score, maxScore: 5 });
});

test("the page, which has no key, leaves an exam question out", async () => {
  expect(await gradeWith("", { answers: { open: ["a", "c"] }, hidden: false })).toMatchObject({
    score: 2,
    maxScore: 2,
  });
});

test.each([
  ["throws", "\nlab.nothing();", /checks\.ts:3: TypeError/],
  ["misspells a duration", '\n\nawait lab.advance("5 secs");', /checks\.ts:4: .*not a duration/],
  ["forgets an await", 'lab.advance("1s");', /checks\.ts:2: .*lacks an `await`/],
  [
    "forgets an await, and then fails",
    'lab.advance("1s");\nlab.broker.send("orders", "x");',
    /checks\.ts:2: .*lacks an `await`/,
  ],
  ["runs a program that the lesson lacks", 'await lab.run("wroker");', /checks\.ts:2: .*no program "wroker"/],
])("a check that %s is broken, and gives no score", async (_, body, cause) => {
  const verdict = await gradeWith(`check("a", { title: "A", points: 1 }, async (lab) => {${body}});`);
  expect(verdict.checks[0]).toMatchObject({ outcome: "broken", message: expect.stringMatching(cause) });
  expect(verdict.score).toBeNull();
});

test("what the broker refuses a check is the programs' failure", async () => {
  const verdict = await gradeWith(
    'check("a", { title: "A", points: 1 }, async (lab) => lab.broker.send("orders", "x"));',
  );
  expect(verdict.checks[0]).toMatchObject({ outcome: "failed", message: expect.stringContaining("no queue 'orders'") });
});

const slip = (points: number) =>
  `await lab.part(${points}, () => lab.require(false, { happened: "A slip.", expected: "none." }));`;

test.each([
  ["parts that pass", "await lab.part(1, () => {});", 3],
  ["two parts that fail", slip(1) + slip(0.5), 1.5],
  ["parts that cost more than the check has", slip(2) + slip(2), 0],
  ["a failure after a part", `${slip(1)} lab.require(false, { happened: "More.", expected: "none." });`, 0],
  ["a part that throws", "await lab.part(1, () => null.x);", null],
])("a check of three points with %s", async (_, scenario, score) => {
  const verdict = await gradeWith(`check("parts", { title: "Parts", points: 3 }, async (lab) => { ${scenario} });`);
  expect(verdict.score).toBe(score);
});
