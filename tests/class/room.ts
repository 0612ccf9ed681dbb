// A class in this process, with no socket and no browser. Tests give the verdicts.

import { onTestFinished } from "vitest";
import { classApp } from "../../cli/class/app";
import { Classroom } from "../../cli/class/classroom";
import { compileCourse } from "../../cli/class/course";
import { Store } from "../../cli/class/store";
import { verdictOf } from "../../sandbox/grader/verdict";
import { Scratch } from "../support/site";
import { CLASS_COURSE, Visitor } from "./support";

async function compile() {
  using folder = new Scratch().write(CLASS_COURSE);
  return await compileCourse(folder.dir);
}

export const course = await compile();

export async function openRoom() {
  const data = new Scratch();
  const room = new Classroom(await Store.open(data.dir), course, 0);
  onTestFinished(() => room.close().finally(() => data[Symbol.dispose]()));
  const app = classApp(room, async () => {});
  const visitor = () => new Visitor((address, init) => app.request(address, init));
  const instructor = await visitor().teach(room.instructorLink);
  return {
    room,
    app,
    data,
    visitor,
    instructor,
    join: (name: string) => visitor().join(room.joinLink, name),
    teach: (method: string, address: string, body?: unknown) =>
      instructor.json(method, `/class/instructor${address}`, body),
    /** Passes every check of what waits, but for the hidden ones if `failHidden`. */
    grade: (failHidden = false) => {
      for (const handIn of room.handIns.waiting(course.slugs, 100)) {
        const lesson = room.lesson(handIn.lesson);
        const checks = lesson.outline.checks.map((check) => {
          const fails = failHidden && check.hidden;
          return {
            ...check,
            outcome: fails ? ("failed" as const) : ("passed" as const),
            message: fails ? "A secret." : "",
          };
        });
        room.handIns.record(handIn, room.basisOf(lesson), { verdict: verdictOf(checks) });
      }
    },
  };
}
