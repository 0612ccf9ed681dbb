// Tells which of a lesson's named mistakes each student made, from how their work fails. It reads no code.

import type { Language } from "../../../sandbox/languages/languages";
import { pushTo } from "../groups";
import type { Results, Submission } from "../results";
import { exactSymptomOf, symptomOf } from "./symptom";

/** One of a lesson's mistakes, as it fares under the class's seed. */
export interface Specimen {
  lesson: string;
  language: Language;
  name: string;
  /** The check that is meant to catch it. Ids are those of the results. */
  check: string;
  /** The message of each check that it fails, by id. */
  failures: Map<string, string>;
}

export interface Diagnosis {
  lesson: string;
  /** Several, if the checks cannot tell them apart. */
  names: string[];
  /** What its check says. */
  message: string;
  students: string[];
}

/** The messages of the checks that a student failed, by id, if the lesson was graded in that language. */
export function failuresIn({ checks, lessons }: Submission, lesson: string, language: Language): Map<string, string> {
  const isGraded = lessons.some((mark) => mark.slug === lesson && mark.language === language && mark.score !== null);
  const failed = isGraded ? checks.filter((check) => check.lesson === lesson && !check.passed) : [];
  return new Map(failed.map(({ id, message }) => [id, message]));
}

/** On the mistake's own check the numbers count too: a task done at once is not one done in a second. */
function showsAll(failures: Map<string, string>, specimen: Specimen): boolean {
  return [...specimen.failures].every(([id, message]) => {
    const symptom = id === specimen.check ? exactSymptomOf : symptomOf;
    return failures.has(id) && symptom(failures.get(id)!) === symptom(message);
  });
}

/** In groups that fail alike. A mistake is left out if a wider one explains all its failures too. */
function bestFits(submission: Submission, specimens: Specimen[]): Specimen[][] {
  const fits = specimens.filter((each) => showsAll(failuresIn(submission, each.lesson, each.language), each));
  const groups = new Map<string, Specimen[]>();
  for (const fit of fits) {
    if (fits.some(({ failures }) => failures.size > fit.failures.size && showsAll(failures, fit))) continue;
    pushTo(groups, [...fit.failures.keys()].join("\n"), fit);
  }
  return [...groups.values()];
}

/** The commonest first. Mistakes of one name in both languages count as one. */
export function diagnose({ submissions }: Results, specimens: Specimen[]): Diagnosis[] {
  const caught = specimens.filter(({ check, failures }) => failures.has(check));
  const diagnoses = new Map<string, Diagnosis>();
  for (const submission of submissions) {
    for (const group of bestFits(submission, caught)) {
      const { lesson, check, failures } = group[0]!;
      const names = group.map(({ name }) => name).sort();
      const key = [lesson, ...names].join("/");
      if (!diagnoses.has(key)) diagnoses.set(key, { lesson, names, message: failures.get(check)!, students: [] });
      diagnoses.get(key)!.students.push(submission.student);
    }
  }
  return [...diagnoses.values()].sort((a, b) => b.students.length - a.students.length);
}
