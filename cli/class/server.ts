// Serves the published site, which is as public as any built site, and the class's own routes beside it.

import { getRequestListener } from "@hono/node-server";
import { createServer, type RequestListener } from "node:http";
import sirv from "sirv";
import { CLASS_PATHS } from "../../sandbox/lesson/class";
import { EMBEDDER_POLICY, OPENER_POLICY, SITE_PATHS } from "../../sandbox/lesson/site";
import { INSTRUCTOR_PAGE_DIR } from "../paths";
import { listen, refusesHost } from "../site/listen";
import { pathOf, send } from "../site/shell-handler";
import { UserError } from "../user-error";
import { classApp } from "./app";
import { Classroom } from "./classroom";
import { Publications, type Publication } from "./course";
import { refuse } from "./refusal";
import { Store } from "./store";

export interface ServerOptions {
  data: string;
  host: string;
  port: number;
  /** Where browsers reach the server, if that is not where it listens. */
  url?: URL;
  jobs: number;
}

/** Longer than a page waits between saves, and than a proxy keeps an idle connection. */
const KEEP_ALIVE_MS = 130_000;

function siteHandler({ siteDir, course }: Publication): RequestListener {
  const files = sirv(siteDir, { etag: true, maxAge: 0, extensions: ["html"] });
  const isolated = course.lessons.filter(({ isIsolated }) => isIsolated).map(({ slug }) => SITE_PATHS.lessonPage(slug));
  return (request, response) => {
    const address = pathOf(request).replace(/index\.html$/, "");
    response.setHeader("X-Content-Type-Options", "nosniff").setHeader("Referrer-Policy", "strict-origin");
    if (address.startsWith("/assets/")) response.setHeader(...EMBEDDER_POLICY);
    else response.setHeader("X-Frame-Options", "SAMEORIGIN");
    if (isolated.includes(address)) response.setHeader(...OPENER_POLICY).setHeader(...EMBEDDER_POLICY);
    files(request, response, () => send(response, 404, "txt", "Not found\n"));
  };
}

/** A class must come back after a crash, even with a full disk or a lesson that is half edited. */
async function firstPublication(publications: Publications, store: Store): Promise<Publication> {
  const inUse = store.setting<string>("publication");
  try {
    return await publications.make(inUse);
  } catch (error) {
    const last = publications.read(inUse);
    if (!last || !(error instanceof UserError)) throw error;
    console.error(`${error.message}\nServing the course as it was last published.`);
    return last;
  }
}

export async function startClass(
  courseDir: string,
  options: ServerOptions,
): Promise<{ room: Classroom; close: () => Promise<void> }> {
  const store = await Store.open(options.data);
  const publications = new Publications(courseDir, options.data);
  const first = await firstPublication(publications, store);
  const room = new Classroom(store, first.course, options.jobs);
  let serveSite = siteHandler(first);
  if (store.setting("publication") !== first.name) store.set("publication", first.name);

  let isPublishing = false;
  async function republish(): Promise<void> {
    if (isPublishing) refuse(409, "The course is being published already.");
    isPublishing = true;
    const next = await publications.make(store.setting("publication")).finally(() => (isPublishing = false));
    room.useCourse(next.course);
    store.set("publication", next.name);
    serveSite = siteHandler(next);
  }

  const serveClass = getRequestListener(classApp(room, republish).fetch);
  const serveBoard = sirv(INSTRUCTOR_PAGE_DIR, { dev: true, etag: true });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (request.headers.host !== options.url?.host && refusesHost(request, response, options.host)) return;
    const address = pathOf(request);
    if (address.startsWith(`${CLASS_PATHS.instructorAssets}/`)) {
      request.url = address.slice(CLASS_PATHS.instructorAssets.length);
      serveBoard(request, response);
    } else if (address.startsWith(CLASS_PATHS.board)) void serveClass(request, response);
    else serveSite(request, response);
  });
  const listening = await listen(server, options);
  room.url = options.url ?? listening;
  if (options.url) console.error(`Listening at ${listening.href}`);
  return {
    room,
    async close() {
      server.close().closeAllConnections();
      await room.close();
    },
  };
}
