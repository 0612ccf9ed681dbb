// One page with no script and no request, written a student at a time.

import { readFileSync } from "node:fs";
import path from "node:path";
import { count } from "../../../sandbox/grader/failure";
import { pointsEarned } from "../../../sandbox/grader/verdict";
import { nameOfLanguage } from "../../../sandbox/languages/native";
import { PACKAGE_DIR } from "../../paths";
import { listOf } from "../entries/names";
import type { Diagnosis } from "../mistakes/diagnose";
import { maxScoreOf, scoresOf, sum, type CheckMark, type LessonMark, type Results, type Submission } from "../results";
import { spreadOf, stumblesOf, type Stumble } from "./class-summary";
import { answerList, listing, type GradedFiles } from "./html-work";
import { figure, Markup, markup, movement } from "./text";

const SHOWN = { mistakes: 12, stumbles: 12, symptoms: 3 };
const SIGNS = { passed: "✓", failed: "✗", "not-gradable": "?", broken: "?" };

/** What was graded of a student's, for each lesson in turn. */
export type CodeReader = (submission: Submission) => Promise<(GradedFiles | undefined)[]>;

/** What a report shows beyond the results, for which it needs the class and the course. */
export interface ReportDetail {
  readCode: CodeReader;
  mistakes: Diagnosis[];
}

function share(part: number, whole: number): string {
  return `${whole > 0 ? Math.round((part / whole) * 100) : 0}%`;
}

function overview(results: Results): Markup {
  const maxScore = maxScoreOf(results.lessons);
  const scores = scoresOf(results.submissions).sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const outOf = (value: number): Markup =>
    scores.length > 0 ? markup`${figure(value)}<small> / ${maxScore}</small>` : markup`–`;
  const tiles = {
    Graded: markup`${scores.length}<small> / ${results.submissions.length}</small>`,
    Mean: outOf(sum(scores) / scores.length),
    Median: outOf((scores[Math.floor(middle)]! + scores[Math.ceil(middle)]!) / 2),
    "Full marks": scores.filter((score) => score === maxScore).length,
  };
  const bands = spreadOf(results, maxScore);
  const tallest = Math.max(...bands.map(({ students }) => students));
  const bars = bands.map(
    ({ label, students }) => markup`<li aria-label="${label}: ${count(students, "student")}">
<span class="column"><b>${students > 0 && students}</b><i style="height:${share(students * 0.85, tallest)}"></i></span>${label}</li>`,
  );
  return markup`<dl class="tiles">${Object.entries(tiles).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
<section><h2>Spread of marks</h2><ol class="card spread">${bars}</ol></section>`;
}

function attention({ submissions }: Results): Markup[] {
  const list = (title: string, say: (submission: Submission) => string | undefined): Markup | [] => {
    const rows = submissions.flatMap((submission, index) => {
      const words = say(submission);
      return words
        ? markup`<div><dt><a href="#student-${index}">${submission.student}</a></dt><dd>${words}</dd></div>`
        : [];
    });
    return rows.length > 0 ? markup`<section><h2>${title}</h2><dl class="card rows">${rows}</dl></section>` : [];
  };
  return [
    list("Not graded", ({ score, status }) => (score === null ? status : undefined)),
    list("Marks that moved since the last run", movement),
  ].flat();
}

/** `no-prefetch` reads "No prefetch". */
function titleOf({ names }: Diagnosis): string {
  const words = listOf(names, "disjunction").replaceAll(/[-_]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function commonMistakes(mistakes: Diagnosis[], { lessons, submissions }: Results): Markup | false {
  const positions = new Map(submissions.map(({ student }, index) => [student, index]));
  const cards = mistakes.slice(0, SHOWN.mistakes).map((mistake) => {
    const { lesson, message, students } = mistake;
    const graded = submissions.filter((each) =>
      each.lessons.some(({ slug, language, score }) => slug === lesson && language && score !== null),
    ).length;
    const links = students.map(
      (name, index) => markup`${index > 0 && ", "}<a href="#student-${positions.get(name)}">${name}</a>`,
    );
    return markup`<article class="mistake"><header><h3>${titleOf(mistake)}</h3>
<span class="meter bad"><i style="width:${share(students.length, graded)}"></i></span><span>${students.length} of ${graded}</span></header>
${lessons.length > 1 && markup`<small>${lessons.find(({ slug }) => slug === lesson)!.title}</small>`}<p>${message}</p><div>${links}</div></article>`;
  });
  return (
    cards.length > 0 &&
    markup`<section><h2>Mistakes that the class most often makes</h2>
<p>Each student's work fails the same checks, in the same way, as the lesson's mistake of that name.</p>
<div class="card">${cards}</div></section>`
  );
}

function stumble({ check, lesson, attempts, failures, symptoms }: Stumble, namesLesson: boolean): Markup {
  const about = [
    namesLesson && lesson,
    check.hidden && "Hidden",
    check.catches.length > 0 && `Catches ${listOf(check.catches)}`,
  ];
  const common = symptoms
    .slice(0, SHOWN.symptoms)
    .map(
      ({ message, students }) =>
        markup`<li><b>${students.length}×</b><div><b>${listOf(students)}</b><p>${message}</p></div></li>`,
    );
  return markup`<article class="stumble"><header><h3>${check.title}</h3>
<span class="meter bad"><i style="width:${share(failures, attempts)}"></i></span><span>${failures} of ${attempts} failed</span></header>
<small>${about.filter(Boolean).join(" · ")}</small><ul>${common}</ul></article>`;
}

function checkLine(check: CheckMark): Markup {
  const { title, points, outcome, message, hidden } = check;
  const earned = outcome === "passed" || outcome === "failed" ? pointsEarned(check) : "–";
  return markup`<li class="${outcome}"><span class="sign" role="img" aria-label="${outcome}">${SIGNS[outcome]}</span>
<div>${title}${hidden && markup` <span class="tag">hidden</span>`}${message !== "" && markup`<p>${message}</p>`}</div><span>${earned} / ${points}</span></li>`;
}

function lessonPart(
  mark: LessonMark,
  checks: CheckMark[],
  files: GradedFiles | undefined,
  title: string | false,
): Markup {
  const { status, score, maxScore, notes, language } = mark;
  const heading = title && markup`<h3>${title} <small>${score ?? "–"} / ${maxScore}</small></h3>`;
  const remarks = [...(score === null || !language ? [status] : []), ...notes];
  return markup`${heading}${remarks.map((remark) => markup`<p class="note">${remark}</p>`)}
${language && markup`<ul class="checks">${checks.map(checkLine)}</ul>`}
${answerList(mark)}
${files && listing(files)}`;
}

function student(
  submission: Submission,
  index: number,
  code: (GradedFiles | undefined)[],
  mistakes: Diagnosis[],
  { lessons }: Results,
): Markup {
  const { score, maxScore, late, checks } = submission;
  const languages = new Set(submission.lessons.flatMap(({ language }) => (language ? nameOfLanguage(language) : [])));
  const made = lessons.length > 1 ? [] : mistakes.filter(({ students }) => students.includes(submission.student));
  const tags = [...languages, late && "late", movement(submission), ...made.map(titleOf)].filter(
    (tag) => typeof tag === "string",
  );
  const parts = submission.lessons.map((mark, position) => {
    const own = checks.filter(({ lesson }) => lesson === mark.slug);
    return lessonPart(mark, own, code[position], lessons.length > 1 && lessons[position]!.title);
  });
  const mark =
    score === null
      ? markup`<span class="mark ungraded">not graded</span>`
      : markup`<span class="meter"><i style="width:${share(score, maxScore)}"></i></span><span class="mark">${score} / ${maxScore}</span>`;
  return markup`<details class="student"><summary><span class="name"><b>${submission.student}</b>${tags.map((tag) => markup` <span class="tag">${tag}</span>`)}</span>${mark}</summary>
<div id="student-${index}">${parts}</div></details>\n`;
}

export async function* html(results: Results, detail: ReportDetail | undefined): AsyncGenerator<string> {
  const { title, seed, lessons, submissions } = results;
  const style = new Markup(readFileSync(path.join(PACKAGE_DIR, "templates/grading/report.css"), "utf8"));
  const mistakes = detail?.mistakes ?? [];
  const stumbles = stumblesOf(results).slice(0, SHOWN.stumbles);
  const mostFailed = markup`<section><h2>Checks that the class most often fails</h2>
<div class="card">${stumbles.map((each) => stumble(each, lessons.length > 1))}</div></section>`;
  yield markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}: marks</title><style>${style}</style></head><body><main>
<header><p class="brand">Warren · Class report</p><h1>${title}</h1>
<p>Seed ${seed}. This page shows the seed and the hidden checks, so keep it from students.</p></header>
${overview(results)}${attention(results)}${commonMistakes(mistakes, results)}${stumbles.length > 0 && mostFailed}
<section><h2>Students</h2><div class="card">\n`.source;
  for (const [index, submission] of submissions.entries()) {
    yield student(submission, index, (await detail?.readCode(submission)) ?? [], mistakes, results).source;
  }
  yield "</div></section></main></body></html>\n";
}
