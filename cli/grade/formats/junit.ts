import { pointsEarned } from "../../../sandbox/grader/verdict";
import { sum, type CheckMark, type Results, type Submission } from "../results";
import { markup, printable, type Markup } from "./text";

function properties(values: Record<string, string | number>): Markup {
  const each = Object.entries(values).map(([name, value]) => markup`<property name="${name}" value="${value}"/>`);
  return markup`<properties>${each}</properties>`;
}

function testCase(student: string, check: CheckMark): Markup {
  const { id, title, points, outcome, message } = check;
  const element = outcome === "failed" ? "failure" : "error";
  const complaint = markup`<${element} message="${message.split("\n")[0]}">${message}</${element}>`;
  const details = properties({
    title,
    points,
    earned: outcome === "passed" || outcome === "failed" ? pointsEarned(check) : "",
  });
  return markup`    <testcase name="${id}" classname="${student}" time="0">${details}${outcome !== "passed" && complaint}</testcase>\n`;
}

/** An entry that was never run has one test, in error, so that no reader takes it for a pass. */
function casesOf({ checks, score, status }: Submission): CheckMark[] {
  if (score !== null || checks.some(({ outcome }) => outcome === "broken" || outcome === "not-gradable")) return checks;
  const entry = { id: "entry", title: "The entry can be graded", lesson: "", points: 0, hidden: false, passed: false };
  return [...checks, { ...entry, outcome: "not-gradable", message: status }];
}

function totals(cases: CheckMark[]): Markup {
  const countOf = (...outcomes: string[]): number => sum(cases.map(({ outcome }) => +outcomes.includes(outcome)));
  return markup`tests="${cases.length}" failures="${countOf("failed")}" errors="${countOf("broken", "not-gradable")}" time="0"`;
}

export function junit({ title, seed, submissions }: Results): string {
  const suites = submissions.map((submission) => {
    const { status, score, maxScore } = submission;
    const student = printable(submission.student);
    const cases = casesOf(submission);
    return markup`  <testsuite name="${student}" ${totals(cases)}>
    ${properties({ status, score: score ?? "", maxScore, seed })}
${cases.map((check) => testCase(student, check))}  </testsuite>\n`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${title}" ${totals(submissions.flatMap(casesOf))}>
${suites}</testsuites>\n`.source;
}
