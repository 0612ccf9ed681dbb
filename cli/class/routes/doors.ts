// The routes that need no login, since they give one. Each takes the secret of a link.

import { Hono } from "hono";
import { z } from "zod";
import type { Classroom } from "../classroom";
import { refuse } from "../refusal";
import { isSecret } from "../secrets";
import { jsonOf, limitBody, rateLimit, sameOriginOnly, SMALL_BODY_BYTES } from "./guards";

const STALE_LINK = "This link is wrong or has been replaced.";
const keyed = z.object({ key: z.string() });

export function doorRoutes(room: Classroom): Hono {
  const { store, students, logins } = room;
  const limitJoins = rateLimit(2000, 5);
  const limitEntries = rateLimit(30, 1);

  return new Hono()
    .use(sameOriginOnly(room), limitBody(SMALL_BODY_BYTES))
    .post("/join", async (context) => {
      const { key, name } = await jsonOf(context, keyed.extend({ name: z.string().max(1000) }));
      if (!isSecret(key, store.setting("joinKey")!)) refuse(403, `${STALE_LINK} Ask your instructor for a new one.`);
      if (!room.settings.joinable) refuse(403, "This class takes no more students. Ask your instructor for a link.");
      limitJoins("class");
      const student = await store.write(() => {
        if (students.named(name)) {
          refuse(
            409,
            "That name is taken. If it is you, open your personal link, or ask your instructor for it. If not, add an initial.",
          );
        }
        const added = students.add(name, "joined");
        logins.start(context, added.id);
        return added;
      });
      return context.json({ id: student.id, name: student.name });
    })
    .post("/student", async (context) => {
      const { key, replace } = await jsonOf(context, keyed.extend({ replace: z.boolean().optional() }));
      const { id, name } = students.withKey(key) ?? refuse(403, `${STALE_LINK} Ask your instructor for a new one.`);
      limitEntries(id);
      // Otherwise a link in a message could have somebody type their work into its sender's account.
      const present = logins.studentOf(context) ?? id;
      if (present !== id && !replace)
        refuse(409, `You are signed in as ${students.withId(present).name}. This link is ${name}'s.`);
      logins.start(context, id);
      return context.json({ id, name });
    })
    .post("/instructor", async (context) => {
      const { key } = await jsonOf(context, keyed);
      if (!isSecret(key, store.setting("instructorKey")!))
        refuse(403, `${STALE_LINK} \`warren class\` prints the present one.`);
      limitEntries("instructor");
      logins.start(context, null);
      return context.json({});
    });
}
