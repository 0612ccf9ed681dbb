import { expect, test } from "vitest";
import { answersTo } from "../../cli/grade/answers";
import { answerList, listing } from "../../cli/grade/formats/html-work";
import { markup } from "../../cli/grade/formats/text";
import type { Question } from "../../sandbox/lesson/compiled";

const MARK = { slug: "one", status: "graded", score: 0, maxScore: 0, notes: [] };

test("a report names every file that was graded, and says what it cannot show", () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`part${index}.py`, "same"]));
  const starter = { "model.json": "x".repeat(10_000), "compose.yaml": "given" };
  const files = { ...starter, ...many, "compose.yaml": "<mine>", "logo.png": { base64: "AP8=" } };
  const { source } = markup`${listing({ files, starter })}`;
  expect(source.match(/(?<=<summary>)[\w.]+/g)).toEqual([
    ...Object.keys(many),
    "compose.yaml",
    "logo.png",
    "model.json",
  ]);
  expect(source).toContain("&#60;mine&#62;");
  expect(source).toMatch(/not text, 2 bytes.*as given.*cut short/s);
});

test("a report shows each choice, what was not answered, and answers to a question that was renamed", () => {
  const choices = ["fanout", "quorum", "topic"].map((text, index) => ({ id: "abc"[index]!, text }));
  const questions: Question[] = [
    { kind: "choice", id: "types", prompt: "Which?", points: 1, multiple: true, choices },
    { kind: "written", id: "new-name", prompt: "Why?" },
  ];
  const answers = answersTo(questions, { types: ["a", "c"], "old-name": "Because.", blank: " " });
  const shown = answerList({ ...MARK, ...answers }).map(({ source }) => source.split(/<.*?>/).filter(Boolean));
  const renamed = "The question “old-name”, which the lesson no longer has";
  expect(shown).toEqual([
    ["Which?", "fanout", "topic"],
    ["Why?", "not answered"],
    [renamed, "Because."],
  ]);
  expect(answers.writtenAnswers).toEqual([{ id: "old-name", prompt: renamed, text: "Because." }]);
  // Results that version 0.1.0 wrote have only these.
  expect(answerList({ ...MARK, writtenAnswers: answers.writtenAnswers })[0]!.source).toContain("Because.");
});
