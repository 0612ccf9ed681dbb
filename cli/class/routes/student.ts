// No route here takes a student's id from the request: each works on the student of the login.

import { Hono } from "hono";
import { z } from "zod";
import { CLASS_LIMITS, type HandInReply, type StudentState, type SyncReply } from "../../../sandbox/lesson/class";
import { filesSchema } from "../../../sandbox/lesson/work-file";
import { answerSchema, languageSchema, leavesProject, packedWorkSchema } from "../../../sandbox/lesson/work/schema";
import { FOLDER_LIMITS } from "../../read-folder";
import type { Classroom } from "../classroom";
import { receiptOf } from "../hand-ins";
import { refuse } from "../refusal";
import { standingsOf, studentData } from "../student-data";
import { download } from "./files";
import { jsonOf, limitBody, rateLimit, sameOriginOnly } from "./guards";

const noteSchema = z.object({ id: z.string().regex(/^[\w-]{1,60}$/), title: z.string().max(200) });
const syncSchema = z.object({
  student: z.string(),
  since: z.object({ run: z.string(), revision: z.int() }).optional(),
  changes: packedWorkSchema,
  // A note that cannot be shown is no reason to refuse the work that comes with it.
  coach: z
    .object({ lesson: z.string().max(200), notes: z.array(noteSchema).max(20) })
    .optional()
    .catch(undefined),
});

const workSchema = z.object({
  language: languageSchema,
  files: filesSchema
    .refine((files) => Object.keys(files).length <= FOLDER_LIMITS.files, `holds more than ${FOLDER_LIMITS.files} files`)
    .refine((files) => !Object.keys(files).some(leavesProject), "names a file outside the project"),
  answers: z.record(
    z.string(),
    answerSchema.refine(
      ({ length }) => length <= CLASS_LIMITS.answerLength,
      `passes ${CLASS_LIMITS.answerLength} characters`,
    ),
  ),
});
const handInSchema = z.object({
  student: z.string(),
  lessons: z.record(z.string(), workSchema).refine((lessons) => Object.keys(lessons).length <= 500, "are too many"),
});

function requireOwner(login: string, owner: string): void {
  if (login !== owner) refuse(409, "Somebody else has signed in on this browser. Reload the page.");
}

function handIn(
  room: Classroom,
  student: string,
  lessons: z.infer<typeof handInSchema>["lessons"],
  at: number,
): HandInReply {
  const reply: HandInReply = { receipts: [], refused: [] };
  for (const [slug, given] of Object.entries(lessons)) {
    const work = { kind: "handed-in" as const, ...given, notes: [] };
    const code = room.course.lessons.find((each) => each.slug === slug)?.code;
    const { due, closes } = room.marks.rulesFor(student, slug);
    const earlier = room.handIns.repeatedBy(student, slug, work);
    const refusal =
      (!code && "The lesson is no longer in the course.") ||
      (Object.keys(code!).length > 0 && !code![work.language] && "The lesson is not set in that language.") ||
      (closes && due !== null && at > due && "The due date has passed. Ask your instructor for an extension.");
    if (earlier) reply.receipts.push(receiptOf(earlier));
    else if (refusal) reply.refused.push({ lesson: slug, reason: refusal });
    else reply.receipts.push(room.handIns.add(student, slug, work, "page", at));
  }
  return reply;
}

export function studentRoutes(room: Classroom): Hono<{ Variables: { student: string } }> {
  const limitRequests = rateLimit(100, 5);
  const limitHeavyRequests = rateLimit(20, 0.2);

  return new Hono<{ Variables: { student: string } }>()
    .use(sameOriginOnly(room), (context, next) => {
      const student =
        room.logins.studentOf(context) ?? refuse(401, "You are not signed in. Open your link to the class.");
      limitRequests(student);
      context.set("student", student);
      return next();
    })
    .use(limitBody(CLASS_LIMITS.requestBytes))
    .get("/me", (context) => {
      const { id, name } = room.students.withId(context.var.student);
      return context.json({ id, name });
    })
    .get("/state", (context) => {
      const student = room.students.withId(context.var.student);
      const { id, name } = student;
      const lessons = standingsOf(room, student);
      return context.json({ id, name, link: room.linkOf(student), now: Date.now(), lessons } satisfies StudentState);
    })
    .post("/sync", async (context) => {
      const { student } = context.var;
      const request = await jsonOf(context, syncSchema);
      requireOwner(student, request.student);
      const { stored, ...reply } = await room.saves.sync(student, request.since, request.changes);
      room.board.take(student, stored);
      if (request.coach) room.board.takeNotes(student, request.coach);
      return context.json(reply satisfies SyncReply);
    })
    .post("/hand-in", async (context) => {
      const { student } = context.var;
      limitHeavyRequests(student);
      const request = await jsonOf(context, handInSchema);
      requireOwner(student, request.student);
      const at = Date.now();
      const reply = await room.store.write(() => handIn(room, student, request.lessons, at));
      room.graders.wake();
      return context.json(reply);
    })
    .get("/data", (context) => {
      limitHeavyRequests(context.var.student);
      const student = room.students.withId(context.var.student);
      return download(context, "my-data.warren.json", studentData(room, student, "student"));
    })
    .post("/sign-out", (context) => {
      room.logins.end(context, "student");
      return context.json({});
    });
}
