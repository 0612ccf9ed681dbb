// Everything under this router needs an instructor's login.

import { Hono } from "hono";
import { z } from "zod";
import { count } from "../../../sandbox/grader/failure";
import { PAGE_SEED } from "../../../sandbox/lesson/page-seed";
import { CLASS_LIMITS, type BoardState, type ClassState, type StudentRow } from "../../../sandbox/lesson/class";
import { requestFor } from "../../grade/examiner";
import { toCsv } from "../../grade/formats/spreadsheet";
import type { Classroom } from "../classroom";
import { importRoster } from "../imports";
import { ltiSettingsRoutes } from "../lti/settings-routes";
import { writtenQuestionsOf } from "../marks";
import { refuse } from "../refusal";
import { newSecret } from "../secrets";
import { studentData, workOfStudent } from "../student-data";
import { download, withUpload } from "./files";
import { jsonOf, limitBody, rateLimit, sameOriginOnly, SMALL_BODY_BYTES } from "./guards";
import { gradebookRoutes, markingRoutes } from "./marking";

/** A refused write is told of for this long. */
const DISK_FAULT_MS = 5 * 60_000;

function problemsOf(room: Classroom): string[] {
  const unsent = room.store.value<number>("SELECT count(*) FROM lti_marks WHERE error IS NOT NULL")!;
  return [
    Date.now() - room.diskFaultAt < DISK_FAULT_MS &&
      "The server's disk is full or failing, so saves and hand-ins are refused.",
    room.graders.problem,
    unsent > 0 && `The learning system has not taken ${count(unsent, "mark")}. Settings says why.`,
  ].filter((problem) => typeof problem === "string");
}

function classRoutes(room: Classroom, republish: () => Promise<void>): Hono {
  const { store, logins } = room;
  return new Hono()
    .get("/class", (context) => {
      const lessons = room.course.lessons.map((lesson) => ({
        slug: lesson.slug,
        title: lesson.outline.title,
        rules: room.marks.rules(lesson.slug),
        written: writtenQuestionsOf(lesson),
      }));
      return context.json({
        ...room.settings,
        title: room.course.title,
        joinLink: room.joinLink,
        lessons,
      } satisfies ClassState);
    })
    .patch("/class", async (context) => {
      room.changeSettings(
        await jsonOf(context, z.strictObject({ joinable: z.boolean(), ownSeeds: z.boolean() }).partial()),
      );
      return context.json({});
    })
    .get("/board", (context) => {
      const waiting = room.handIns.countWaiting(room.course.slugs);
      return context.json({ rows: room.board.rows(), waiting, problems: problemsOf(room) } satisfies BoardState);
    })
    .get("/lessons/:lesson/summary", (context) =>
      context.json(room.board.summary(room.lesson(context.req.param("lesson")))),
    )
    .post("/publish", async (context) => {
      await republish();
      return context.json({});
    })
    .post("/new-join-link", (context) => {
      store.set("joinKey", newSecret(12));
      return context.json({});
    })
    .post("/new-instructor-link", (context) => {
      store.transaction(() => {
        store.set("instructorKey", newSecret(24));
        logins.endInstructors();
        logins.start(context, null);
      });
      return context.json({ link: room.instructorLink });
    })
    .post("/sign-out", (context) => {
      logins.end(context, "instructor");
      return context.json({});
    });
}

function peopleRoutes(room: Classroom): Hono {
  const { students } = room;
  const rows = (): StudentRow[] =>
    students.all().map((each) => ({
      id: each.id,
      name: each.name,
      origin: each.origin,
      reference: each.reference,
      link: room.linkOf(each),
    }));

  return new Hono()
    .get("/students", (context) => context.json(rows()))
    .get("/links", (context) => {
      const lines = rows().map(({ name, reference, link }) => [name, reference, link]);
      return download(context, "links.csv", `\ufeff${toCsv([["Name", "Email or ID", "Link"], ...lines])}`);
    })
    .patch("/students/:student", async (context) => {
      const { name } = await jsonOf(context, z.object({ name: z.string() }));
      students.rename(students.withId(context.req.param("student")).id, name);
      return context.json({});
    })
    .post("/students/:student/revoke", (context) => {
      students.revoke(students.withId(context.req.param("student")).id);
      return context.json({});
    })
    .delete("/students/:student", (context) => {
      const { id } = students.withId(context.req.param("student"));
      room.board.forget(id);
      students.remove(id);
      return context.json({});
    })
    .get("/students/:student/data", (context) => {
      const student = students.withId(context.req.param("student"));
      return download(context, `${student.name}.warren.json`, studentData(room, student, "instructor"));
    })
    .get("/lessons/:lesson/work/:student", (context) => {
      const { lesson, student } = context.req.param();
      return context.json(workOfStudent(room, students.withId(student).id, room.lesson(lesson)));
    })
    .post("/lessons/:lesson/work/:student/replay", async (context) => {
      const { check, of } = await jsonOf(context, z.object({ check: z.string(), of: z.enum(["present", "handedIn"]) }));
      const [lesson, student] = [
        room.lesson(context.req.param("lesson")),
        students.withId(context.req.param("student")),
      ];
      const work = workOfStudent(room, student.id, lesson)[of] ?? refuse(404, "There is no such work.");
      // On the server, so that a student's code never runs in an instructor's browser.
      const request = requestFor(lesson, work, of === "present" ? PAGE_SEED : room.seedOf(student));
      const { verdict, trouble } = await room.graders.attempt({ ...request, only: [check], trace: true });
      return context.json(
        verdict?.checks.find(({ id }) => id === check) ??
          refuse(409, `It could not be replayed: ${trouble ?? "the lesson has no such check"}.`),
      );
    });
}

export function instructorRoutes(room: Classroom, republish: () => Promise<void>): Hono {
  const limitRequests = rateLimit(1000, 100);
  return (
    new Hono()
      .use(sameOriginOnly(room), (context, next) => {
        if (!room.logins.isInstructor(context)) refuse(401, "You are not signed in. Open the instructor's link.");
        limitRequests("instructor");
        return next();
      })
      .post("/roster", async (context) =>
        context.json(await withUpload(context, CLASS_LIMITS.requestBytes, (file) => importRoster(room, file))),
      )
      .route("/", gradebookRoutes(room))
      // The routes above take files, and have limits of their own.
      .use(limitBody(SMALL_BODY_BYTES))
      .route("/", classRoutes(room, republish))
      .route("/", peopleRoutes(room))
      .route("/lessons", markingRoutes(room))
      .route("/lti", ltiSettingsRoutes(room))
  );
}
