// All that lies under /class/. Each router begins with its own check of who is asking.

import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { CLASS_PATHS } from "../../sandbox/lesson/class";
import { UserError } from "../user-error";
import type { Classroom } from "./classroom";
import { LTI_PATH } from "./lti/protocol";
import { ltiRoutes } from "./lti/routes";
import { boardPage, messagePage } from "./pages";
import { doorRoutes } from "./routes/doors";
import { instructorRoutes } from "./routes/instructor";
import { studentRoutes } from "./routes/student";
import { isDiskFault } from "./store";

function refusalFor(room: Classroom, error: Error): HTTPException {
  if (error instanceof HTTPException) return error;
  if (error instanceof UserError) return new HTTPException(400, { message: error.message });
  if (isDiskFault(error)) {
    room.diskFaultAt = Date.now();
    return new HTTPException(507, { message: "The server's disk is full or failing, so this was not stored." });
  }
  console.error(error);
  return new HTTPException(500, { message: "The server failed. Its terminal says why." });
}

export function classApp(room: Classroom, republish: () => Promise<void>): Hono {
  return new Hono()
    .use((context, next) => {
      context.header("Cache-Control", "no-store");
      context.header("X-Content-Type-Options", "nosniff");
      context.header("Referrer-Policy", "same-origin");
      return next();
    })
    .get(CLASS_PATHS.board, boardPage)
    .route("/class/enter", doorRoutes(room))
    .route(CLASS_PATHS.studentApi, studentRoutes(room))
    .route(CLASS_PATHS.instructorApi, instructorRoutes(room, republish))
    .route(LTI_PATH, ltiRoutes(room))
    .onError((error, context) => {
      const { status, message } = refusalFor(room, error);
      context.status(status);
      const isPage = context.req.path.startsWith(`${LTI_PATH}/`);
      return isPage ? messagePage(context, "The course did not open", message) : context.json({ error: message });
    });
}
