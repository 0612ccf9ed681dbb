// What the class holds on one student, for them and for the instructor.

import type { SeenWork, Standing, StudentWork } from "../../sandbox/lesson/class";
import type { ExportFile } from "../../sandbox/lesson/work-file";
import { handedInLesson } from "../../sandbox/lesson/work/handed-in";
import { lastCheck } from "../../sandbox/lesson/work/lesson-work";
import { pack } from "../../sandbox/lesson/work/packed";
import type { Classroom } from "./classroom";
import type { Lesson } from "./course";
import { receiptOf } from "./hand-ins";
import type { Student } from "./students";

export function standingsOf(room: Classroom, student: Student): Standing[] {
  return room.course.lessons.map((lesson) => {
    const { slug, outline } = lesson;
    const { due, percentPerDay, closes } = room.marks.rulesFor(student.id, slug);
    const handIn = room.handIns.counting(student.id, slug);
    const mark = room.marks.released(student, lesson);
    return { slug, title: outline.title, due, percentPerDay, closes, receipt: handIn && receiptOf(handIn), mark };
  });
}

export function workOfStudent(room: Classroom, student: string, lesson: Lesson): StudentWork {
  const saved = room.saves.of(student);
  const { language, code, answers } = handedInLesson(saved, lesson);
  const results = lastCheck(saved, lesson.slug, language)?.results ?? [];
  const hasStarted = language in code || Object.keys(answers).length > 0;
  const handIn = room.handIns.counting(student, lesson.slug);
  const handedIn: SeenWork | undefined =
    handIn?.work.kind === "handed-in"
      ? { ...handIn.work, files: room.handIns.filesOf(handIn), results: handIn.attempt?.verdict?.checks ?? [] }
      : undefined;
  return {
    present: hasStarted ? { language, files: code[language] ?? {}, answers, results } : undefined,
    handedIn,
    starters: Object.fromEntries(Object.entries(lesson.code).map(([each, { starter }]) => [each, starter])),
  };
}

/** An export that Import reads, with the rest under `class`. It is written a hand-in at a time. */
export async function* studentData(
  room: Classroom,
  student: Student,
  reader: "student" | "instructor",
): AsyncGenerator<string> {
  const { course, store, marks } = room;
  const { id, name, origin, reference } = student;
  const file: ExportFile = {
    format: "warren-work",
    version: 2,
    course: { id: course.courseId, title: course.title },
    student: name,
    saved: pack(room.saves.of(id)),
  };
  const rowsOf = (table: string): unknown[] => store.all(`SELECT * FROM ${table} WHERE student = ?`, id);
  const held = {
    origin,
    reference,
    account: JSON.parse(student.account ?? "null") as unknown,
    learningSystems: rowsOf("lti_users"),
    lessons: standingsOf(room, student),
    ...(reader === "instructor" && {
      marks: marks.submission(student, marks.assignment()),
      overrides: rowsOf("overrides"),
      writtenMarks: rowsOf("written_marks"),
      extensions: rowsOf("extensions"),
    }),
  };
  yield `${JSON.stringify({ ...file, class: held }).slice(0, -"}}".length)},"handIns":[`;
  for (const [index, handIn] of room.handIns.allOf(id).entries()) {
    const work = { ...handIn.work, files: room.handIns.filesOf(handIn) };
    yield (index > 0 ? "," : "") + JSON.stringify({ ...receiptOf(handIn), work });
  }
  yield "]}}\n";
}
