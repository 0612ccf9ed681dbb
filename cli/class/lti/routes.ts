// A launch needs no cookie, since a browser may block all of them in a learning system's frame. It ends on a page that
// names the person, whose button opens a tab of our own, where the login is set.

import { Hono, type Context } from "hono";
import { z } from "zod";
import { CLASS_PATHS } from "../../../sandbox/lesson/class";
import { SITE_PATHS } from "../../../sandbox/lesson/site";
import { folded } from "../../grade/entries/names";
import { maxScoreOf } from "../../grade/results";
import type { Classroom } from "../classroom";
import { messagePage, postButton } from "../pages";
import { refuse } from "../refusal";
import { limitBody, rateLimit, sameOriginOnly, SMALL_BODY_BYTES, valid } from "../routes/guards";
import { newSecret } from "../secrets";
import type { Student } from "../students";
import {
  CLAIM,
  LINKING_CLAIM,
  LTI_PATH,
  publicKeys,
  SCORE_SCOPE,
  signed,
  verifyLaunch,
  type Launch,
  type Platform,
} from "./protocol";

const TICKET_MS = 10 * 60_000;
const MOST_TICKETS = 50_000;

/** Each value can be taken once, and not for long. */
class Tickets<Value> {
  private readonly held = new Map<string, { value: Value; expires: number }>();

  issue(value: Value): string {
    for (const [ticket, { expires }] of this.held) {
      if (expires > Date.now() && this.held.size < MOST_TICKETS) break;
      this.held.delete(ticket);
    }
    const ticket = newSecret();
    this.held.set(ticket, { value, expires: Date.now() + TICKET_MS });
    return ticket;
  }

  take(ticket: unknown): Value {
    const found = this.held.get(String(ticket));
    this.held.delete(String(ticket));
    if (found && found.expires > Date.now()) return found.value;
    return refuse(401, "This launch has been used, or is too old. Open the activity again.");
  }
}

const loginSchema = z.object({
  iss: z.string(),
  login_hint: z.string(),
  client_id: z.string().optional(),
  lti_message_hint: z.string().optional(),
});

export function toolAddresses({ url }: Classroom): { login: string; launch: string; keys: string } {
  const base = url.origin + LTI_PATH;
  return { login: `${base}/login`, launch: `${base}/launch`, keys: `${base}/keys` };
}

/** A tool is often installed for a whole institution, where any teacher could add it to a course of their own. */
function allowedCourse({ store }: Classroom, platform: Platform, { deployment, context, role }: Launch): number {
  const key = [platform.id, deployment, context.id];
  const sql = "SELECT id, allowed FROM lti_courses WHERE platform = ? AND deployment = ? AND context = ?";
  const course = store.get<{ id: number; allowed: number }>(sql, ...key);
  if (course?.allowed) return course.id;
  if (!course && role === "instructor") {
    const title = (context.title ?? context.id).slice(0, 200);
    store.run("INSERT INTO lti_courses (platform, deployment, context, title) VALUES (?, ?, ?, ?)", ...key, title);
  }
  return refuse(
    403,
    "This course is not connected to the class yet. The instructor allows it on the class's board, under Settings.",
  );
}

function studentFor(room: Classroom, { issuer }: Platform, course: number, launch: Launch): Student {
  const { store, students } = room;
  const { subject, lesson, grades } = launch;
  const known = store.value<string>("SELECT student FROM lti_users WHERE issuer = ? AND subject = ?", issuer, subject);
  const name = folded(launch.name ?? "") ? launch.name! : `Student ${subject.slice(0, 8)}`;
  const student = known
    ? students.withId(known)
    : students.add(name.slice(0, 90), "lti", { reference: launch.email ?? null });
  if (!known) store.run("INSERT INTO lti_users VALUES (?, ?, ?)", issuer, subject, student.id);
  if (lesson && grades?.lineitem && grades.scope.includes(SCORE_SCOPE)) {
    store.run(
      `INSERT INTO lti_marks (student, lesson, course, line_item, subject) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET lesson = excluded.lesson, course = excluded.course, next_try = 0`,
      student.id,
      lesson,
      course,
      grades.lineitem,
      subject,
    );
  }
  return student;
}

async function lessonChooser(context: Context, room: Classroom, platform: Platform, launch: Launch): Promise<Response> {
  const { linking, role, deployment } = launch;
  if (role !== "instructor") refuse(403, "Only an instructor may add a lesson.");
  if (!linking) refuse(400, "The launch does not say where the chosen lesson goes.");
  const buttons = room.marks.assignment().lessons.map(async ({ outline }) => {
    const { slug, title } = outline;
    const scoreMaximum = maxScoreOf([outline]);
    const item = {
      type: "ltiResourceLink",
      title,
      url: toolAddresses(room).launch,
      custom: { lesson: slug },
      ...(scoreMaximum > 0 && { lineItem: { scoreMaximum, label: title, resourceId: slug } }),
    };
    const claims = {
      iss: platform.clientId,
      aud: platform.issuer,
      nonce: newSecret(),
      jti: newSecret(),
      [`${CLAIM}deployment_id`]: deployment,
      [`${CLAIM}message_type`]: "LtiDeepLinkingResponse",
      [`${CLAIM}version`]: "1.3.0",
      [`${LINKING_CLAIM}content_items`]: [item],
      [`${LINKING_CLAIM}data`]: linking.data ?? undefined,
    };
    return postButton(linking.deep_link_return_url, ["JWT", await signed(room.store, claims, "30m")], title);
  });
  return messagePage(
    context,
    "Choose a lesson",
    "Its marks come back here once you release them.",
    await Promise.all(buttons),
  );
}

export function ltiRoutes(room: Classroom): Hono {
  const { store } = room;
  const states = new Tickets<{ platform: number; nonce: string }>();
  const entries = new Tickets<{ student: string | null; path: string }>();
  const limitLaunches = rateLimit(30, 0.5);

  return new Hono()
    .use(limitBody(SMALL_BODY_BYTES))
    .get("/keys", (context) => context.json(publicKeys(store)))
    .on(["GET", "POST"], "/login", async (context) => {
      const login = valid(
        loginSchema,
        context.req.method === "GET" ? context.req.query() : await context.req.parseBody(),
      );
      const sql = "SELECT * FROM lti_platforms WHERE issuer = ? AND clientId = coalesce(?, clientId)";
      const [platform, rival] = store.all<Platform>(sql, login.iss, login.client_id ?? null);
      if (!platform || rival) refuse(403, "This learning system is not registered with the class.");
      const nonce = newSecret();
      const url = new URL(platform.authUrl);
      const fixed = { scope: "openid", response_type: "id_token", response_mode: "form_post", prompt: "none" };
      const ours = { client_id: platform.clientId, redirect_uri: toolAddresses(room).launch, nonce };
      const state = states.issue({ platform: platform.id, nonce });
      const { login_hint, lti_message_hint } = login;
      for (const [name, value] of Object.entries({ ...fixed, ...ours, state, login_hint, lti_message_hint })) {
        if (value !== undefined) url.searchParams.set(name, value);
      }
      return context.redirect(url.href, 303);
    })
    .post("/launch", async (context) => {
      const form = await context.req.parseBody();
      const state = states.take(form["state"]);
      if (typeof form["error"] === "string")
        refuse(401, `The learning system refused the login: ${form["error"].slice(0, 100)}.`);
      const platform =
        store.get<Platform>("SELECT * FROM lti_platforms WHERE id = ?", state.platform) ??
        refuse(403, "This learning system was removed.");
      const launch = await verifyLaunch(valid(z.string(), form["id_token"]), platform, state.nonce);
      limitLaunches(`${platform.id} ${launch.subject}`);
      const course = allowedCourse(room, platform, launch);
      if (launch.type === "LtiDeepLinkingRequest") return lessonChooser(context, room, platform, launch);

      const lesson = launch.lesson ? room.lesson(launch.lesson) : undefined;
      const student =
        launch.role === "student" ? await store.write(() => studentFor(room, platform, course, launch)) : undefined;
      const path = student ? (lesson ? SITE_PATHS.lessonPage(lesson.slug) : "/") : CLASS_PATHS.board;
      const ticket = entries.issue({ student: student?.id ?? null, path });
      const target = context.req.header("Sec-Fetch-Dest") === "document" ? "_self" : "_blank";
      const button = postButton(
        `${LTI_PATH}/enter`,
        ["ticket", ticket],
        `Continue as ${student?.name ?? "the instructor"}`,
        target,
      );
      const text = student
        ? "Your instructor can see your code, answers and Check results as you work."
        : "This opens the class's board.";
      return messagePage(context, lesson?.outline.title ?? room.course.title, text, button);
    })
    .post("/enter", sameOriginOnly(room), async (context) => {
      const { student, path } = entries.take((await context.req.parseBody())["ticket"]);
      room.logins.start(context, student && room.students.withId(student).id);
      return context.redirect(path, 303);
    });
}
