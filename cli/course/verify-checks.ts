// Loads a lesson's checks, so that checks that cannot load, or a question that nobody can get right, never reach a
// student or a mark.

import path from "node:path";
import { loadChecks, type LoadedChecks } from "../../sandbox/grader/load-checks";
import type { ChoiceQuestion, FullLesson } from "../../sandbox/lesson/compiled";
import { LESSON_FILE } from "./config";
import { CourseError, fail, problemAt } from "./problem";
import { HIDDEN_CHECKS_FILE } from "./secrets";
import { readSource } from "./source-file";

function load(dir: string, name: string, modules: Parameters<typeof loadChecks>[0]): LoadedChecks {
  try {
    return loadChecks(modules);
  } catch (error) {
    const { message, cause } = error as Error;
    const [, file = name, line = 1] = /(\S+\.\w+):(\d+): /.exec(message) ?? [];
    return fail(path.join(dir, file), Number(line), `the checks do not load: ${String(cause)}`);
  }
}

/** The first line that holds every one of `texts`, or else the first of all. */
function lineWith(file: string, ...texts: string[]): number {
  const lines = readSource(file).replaceAll("'", '"').split("\n");
  return lines.findIndex((line) => texts.every((text) => line.includes(text))) + 1 || 1;
}

function faultOfKey(id: string, key: string[], question: ChoiceQuestion | undefined): string | undefined {
  if (!question) return `the lesson has no <Quiz id="${id}" exam> for this answerKey`;
  const choices = question.choices.map((choice) => choice.id);
  if (!Array.isArray(key) || key.length === 0 || key.some((choice) => !choices.includes(choice))) {
    return `the answerKey of "${id}" must be a list of some of its choices: ${JSON.stringify(choices)}`;
  }
  if (new Set(key).size < key.length) return `the answerKey of "${id}" names a choice twice`;
  if (key.length > 1 && !question.multiple) {
    return `the answerKey of "${id}" has ${key.length} choices, but a student can pick only one: add \`multiple\` to the <Quiz>`;
  }
  return undefined;
}

export function verifyChecks(dir: string, { checks, hiddenChecks, questions }: FullLesson): void {
  const [publicFile, hiddenFile, textFile] = [
    path.join(dir, "checks.ts"),
    path.join(dir, HIDDEN_CHECKS_FILE),
    path.join(dir, LESSON_FILE),
  ];
  if (load(dir, "checks.ts", { checks }).answerKeys.size > 0) {
    const message = `students can read this file, so answerKey belongs in ${HIDDEN_CHECKS_FILE}`;
    fail(publicFile, lineWith(publicFile, "answerKey("), message);
  }

  const { answerKeys, checks: loaded } = load(dir, HIDDEN_CHECKS_FILE, { checks, hiddenChecks });
  const namesake = questions.find(({ id }) => loaded.some((check) => check.id === id));
  if (namesake) {
    const message = `a check has the id "${namesake.id}" too, so their marks could not be told apart: rename one`;
    fail(textFile, lineWith(textFile, `id="${namesake.id}"`), message);
  }
  const exams = questions.filter((question) => question.kind === "choice").filter(({ correct }) => !correct);
  const keyless = exams
    .filter(({ id }) => !answerKeys.has(id))
    .map(({ id }) => {
      const message = `this exam question needs answerKey("${id}", […]) in ${HIDDEN_CHECKS_FILE}`;
      return problemAt(textFile, lineWith(textFile, `id="${id}"`, "<Quiz"), message);
    });
  const faulty = [...answerKeys].flatMap(([id, key]) => {
    const question = exams.find((exam) => exam.id === id);
    const fault = faultOfKey(id, key, question);
    return fault ? problemAt(hiddenFile, lineWith(hiddenFile, "answerKey(", `"${id}"`), fault) : [];
  });
  if (keyless.length + faulty.length > 0) throw new CourseError([...keyless, ...faulty]);
}
