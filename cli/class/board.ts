// How the class is doing now, as its browsers tell it. It is kept in memory, and no mark depends on it.

import type { BoardCell, BoardRow, CoachNotes, LessonSummary, Tally } from "../../sandbox/lesson/class";
import { kindOf, type SavedCheck, type SavedWork } from "../../sandbox/lesson/work/saved";
import type { Classroom } from "./classroom";
import type { Lesson } from "./course";

/** A student is here for this long after their last change. */
const PRESENT_MS = 10 * 60_000;
/** One who is here is stuck after this many Checks, or this long, without a better score. */
const STUCK = { checks: 3, ms: 10 * 60_000 };
const MOST_TALLIES = 8;
/** The kinds of entry whose key goes on with a lesson, and that mean that the lesson has been started. */
const SIGNS_OF_WORK = ["checked", "answer", "worked", "file"];

interface Progress {
  check?: { score: number; maxScore: number; failed: string[]; at: number };
  /** The best score lately, and the Checks since that have not passed it. */
  plateau?: { score: number; since: number; checks: number };
  choices: Map<string, string[]>;
}

interface Activity {
  lessons: Map<string, Progress>;
  last?: { lesson: string; at: number };
  coach?: CoachNotes & { at: number };
}

function commonest(titles: string[]): Tally[] {
  const counts = new Map<string, number>();
  for (const title of titles) counts.set(title, (counts.get(title) ?? 0) + 1);
  const tallies = [...counts].map(([title, count]) => ({ title, count }));
  return tallies.sort((a, b) => b.count - a.count).slice(0, MOST_TALLIES);
}

/** A title may quote a student's own words, so it is shown only if two have it. Otherwise the rule's name is. */
function noteTallies(notes: CoachNotes["notes"]): Tally[] {
  return commonest(notes.map(({ id }) => id)).map(({ title: id, count }) => {
    const [shared] = commonest(notes.filter((note) => note.id === id).map(({ title }) => title));
    return {
      title: shared!.count > 1 ? shared!.title : id[0]!.toUpperCase() + id.slice(1).replaceAll("-", " "),
      count,
    };
  });
}

function takeCheck(progress: Progress, { mark, results = [] }: SavedCheck, at: number, isNews: boolean): void {
  if (progress.check && progress.check.at > at) return;
  const { score, maxScore } = mark;
  const failed = results.filter(({ outcome }) => outcome === "failed").map(({ id }) => id.slice(0, 200));
  progress.check = { score, maxScore, failed: [...new Set(failed)].slice(0, 200), at };
  if (!isNews || score >= maxScore) progress.plateau = undefined;
  else if (progress.plateau && score <= progress.plateau.score) progress.plateau.checks++;
  else progress.plateau = { score, since: Date.now(), checks: 1 };
}

function presentLesson({ last }: Activity): string | undefined {
  return last && Date.now() - last.at < PRESENT_MS ? last.lesson : undefined;
}

function isStuck(activity: Activity, slug: string): boolean {
  const plateau = activity.lessons.get(slug)?.plateau;
  if (!plateau || presentLesson(activity) !== slug) return false;
  return plateau.checks >= STUCK.checks || Date.now() - plateau.since >= STUCK.ms;
}

export class Board {
  private readonly activities = new Map<string, Activity>();

  constructor(private readonly room: Classroom) {}

  /** Takes up what was saved before this run. */
  load(): void {
    for (const { id } of this.room.students.all()) {
      for (const kind of ["checked/", "answer/", "worked/"]) this.take(id, this.room.saves.under(id, kind), false);
    }
  }

  take(student: string, changes: SavedWork, isNews = true): void {
    const activity = this.activityOf(student);
    for (const [key, { value, at }] of changes) {
      const [, slug = "", name = ""] = key.split("/");
      const lesson = this.room.course.lessons.find((each) => each.slug === slug);
      if (!lesson || value === undefined || !SIGNS_OF_WORK.includes(kindOf(key))) continue;
      const progress: Progress = activity.lessons.get(slug) ?? { choices: new Map() };
      activity.lessons.set(slug, progress);
      // Time away is not time stuck.
      if (isNews && progress.plateau && presentLesson(activity) !== slug) progress.plateau.since = Date.now();
      if (isNews) activity.last = { lesson: slug, at: Date.now() };
      if (kindOf(key) === "checked") takeCheck(progress, value as SavedCheck, at, isNews);
      const question = kindOf(key) === "answer" && lesson.questions.find(({ id }) => id === name);
      if (question && question.kind === "choice" && Array.isArray(value)) {
        progress.choices.set(
          name,
          question.choices.flatMap(({ id }) => (value.includes(id) ? id : [])),
        );
      }
    }
  }

  takeNotes(student: string, { lesson, notes }: CoachNotes): void {
    const distinct = [...new Map(notes.map((note) => [note.id, note])).values()];
    this.activityOf(student).coach = { lesson, notes: distinct, at: Date.now() };
  }

  forget(student: string): void {
    this.activities.delete(student);
  }

  rows(): BoardRow[] {
    const { store } = this.room;
    const rows = new Map<string, BoardRow>();
    for (const { id, name } of store.all<BoardRow>("SELECT id, name FROM students ORDER BY folded_name")) {
      const activity = this.activityOf(id);
      const cells: Record<string, BoardCell> = {};
      for (const [slug, { check }] of activity.lessons) {
        cells[slug] = { score: check?.score, maxScore: check?.maxScore, stuck: isStuck(activity, slug) || undefined };
      }
      rows.set(id, { id, name, present: presentLesson(activity), cells });
    }
    const sql = "SELECT lesson, group_concat(student) AS students FROM hand_ins WHERE counts GROUP BY lesson";
    for (const { lesson, students } of store.all<{ lesson: string; students: string }>(sql)) {
      for (const id of students.split(",")) (rows.get(id)!.cells[lesson] ??= {}).handedIn = true;
    }
    return [...rows.values()];
  }

  summary({ slug, outline, questions }: Lesson): LessonSummary {
    const activities = [...this.activities.values()];
    const started = activities.flatMap(({ lessons }) => lessons.get(slug) ?? []);
    // Titles are the course's own, and never a browser's.
    const titles = new Map(outline.checks.filter(({ hidden }) => !hidden).map(({ id, title }) => [id, title]));
    const failed = started
      .flatMap(({ check }) => check?.failed ?? [])
      .flatMap((id) => titles.get(`${slug}/${id}`) ?? []);
    const notes = activities.flatMap(({ coach }) =>
      coach?.lesson === slug && Date.now() - coach.at < PRESENT_MS ? coach.notes : [],
    );
    return {
      started: started.length,
      passed: started.filter(({ check }) => check && check.score >= check.maxScore).length,
      stuck: activities.filter((activity) => isStuck(activity, slug)).length,
      failedChecks: commonest(failed),
      coachNotes: noteTallies(notes),
      questions: questions
        .filter((question) => question.kind === "choice")
        .map(({ id, prompt, choices, correct }) => {
          const answers = started.map((each) => each.choices.get(id) ?? []).filter(({ length }) => length > 0);
          const tallies = choices.map((choice) => ({
            title: choice.text,
            count: answers.filter((answer) => answer.includes(choice.id)).length,
            correct: correct?.includes(choice.id) ?? false,
          }));
          return { id, prompt, answered: answers.length, choices: tallies };
        }),
    };
  }

  private activityOf(student: string): Activity {
    if (!this.activities.has(student)) this.activities.set(student, { lessons: new Map() });
    return this.activities.get(student)!;
  }
}
