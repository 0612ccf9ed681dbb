import { setImmediate } from "node:timers/promises";
import { starterOf } from "../../sandbox/lesson/work/lesson-work";
import { hashOf } from "../grade/assignment";
import type { CodeReader } from "../grade/formats/html";
import { renderer, type OutputOptions } from "../grade/output";
import type { Results, Submission } from "../grade/results";
import type { Classroom } from "./classroom";
import type { Lesson } from "./course";
import type { Student } from "./students";

/** Between so many students, saves and hand-ins get their turn. */
const STUDENTS_AT_ONCE = 25;

export async function submissionsOf(room: Classroom, students: Student[], lesson?: Lesson): Promise<Submission[]> {
  const assignment = room.marks.assignment(lesson);
  const { course } = room;
  const submissions: Submission[] = [];
  for (const student of students) {
    if (submissions.push(room.marks.submission(student, assignment)) % STUDENTS_AT_ONCE === 0) await setImmediate();
    // Verdicts fit only the checks that gave them.
    if (room.course !== course) return submissionsOf(room, students, lesson && room.lesson(lesson.slug));
  }
  return submissions;
}

/** The class's marks, written by the code of `warren grade`. */
export async function exportMarks(
  room: Classroom,
  { students, lesson }: { students: Student[]; lesson?: Lesson },
  options: OutputOptions,
  warn: (message: string) => void,
): Promise<string | Uint8Array | AsyncIterable<string>> {
  const submissions = await submissionsOf(room, students, lesson);
  const { courseId, title, lessons } = room.marks.assignment(lesson && room.lesson(lesson.slug));
  const results: Results = {
    format: "warren-results",
    version: 1,
    course: courseId,
    title,
    seed: students.length === 1 ? room.seedOf(students[0]!) : room.store.setting<number>("seed")!,
    fingerprint: hashOf([lessons, students.map(({ name }) => name)]),
    lessons: lessons.map(({ outline }) => outline),
    submissions,
  };
  const ids = new Map(students.map(({ name, id }) => [name, id]));
  const readCode: CodeReader = async ({ student }) =>
    lessons.map((each) => {
      const handIn = room.handIns.counting(ids.get(student)!, each.outline.slug);
      if (handIn?.work.kind !== "handed-in") return undefined;
      return { files: room.handIns.filesOf(handIn), starter: starterOf(each, handIn.work.language) };
    });
  return renderer(options, title, warn)(results, { readCode, mistakes: [] });
}
