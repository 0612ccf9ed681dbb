// `warren serve`. No request's path ever names a file of the course: all it can reach is what a build would publish.

import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import path from "node:path";
import { unescape } from "node:querystring";
import { WebSocketServer } from "ws";
import { EMBEDDER_POLICY, OPENER_POLICY, SITE_PATHS, type Problem } from "../../sandbox/lesson/site";
import { COURSE_FILE, LESSON_FILE } from "../course/config";
import { CourseError } from "../course/problem";
import { coursePackages } from "../packages/course-packages";
import { lessonPageOf, searchSectionsOf } from "./course-data";
import { acceptsHost, isLoopback, refusesHost } from "./listen";
import type { LiveCourse } from "./live-course";
import { NOT_FOUND_PATH, pagesOf, type SitePage } from "./pages";
import { pathOf, send, staticHandler } from "./shell-handler";
import { pageHtml, SHELL_STATIC_DIR } from "./shell";
import { withPackageNotices } from "./site-packages";

/** Retires the worker of a built site that was once served at this address, which would hide this server for good. */
const RETIRING_WORKER = `skipWaiting();
onactivate = async () => {
  await registration.unregister();
  for (const page of await clients.matchAll()) page.navigate(page.url);
};`;

const PUBLIC_SOURCES = [COURSE_FILE, LESSON_FILE, "checks.ts"];

/** An error in a hidden check, a solution or a mistake may quote it. */
function withoutSecrets(problem: Problem): Problem {
  if (PUBLIC_SOURCES.includes(path.basename(problem.file))) return problem;
  return { file: "a private file", line: problem.line, message: "the terminal of `warren serve` has the details" };
}

function sendPage(response: ServerResponse, status: number, page: SitePage): void {
  send(response, status, "html", pageHtml(page.page, page, { mode: "live", version: "live" }, ""));
}

async function dataAt(live: LiveCourse, address: string): Promise<unknown> {
  if (address === SITE_PATHS.course) return { ...live.outline(), packages: await coursePackages(live.course()) };
  const { slugs } = live.course();
  if (address === SITE_PATHS.search) {
    const lessons = await Promise.allSettled(slugs.map((slug) => live.lesson(slug)));
    return lessons.flatMap((lesson) => (lesson.status === "fulfilled" ? searchSectionsOf(lesson.value) : []));
  }
  const slug = slugs.find((candidate) => SITE_PATHS.lessonData(candidate) === address);
  return slug && lessonPageOf(live.course(), await live.lesson(slug));
}

async function linkedFileAt(live: LiveCourse, address: string): Promise<string | undefined> {
  const slug = live.course().slugs.find((candidate) => address.startsWith(`${SITE_PATHS.linkedFiles}${candidate}/`));
  return slug && (await live.lesson(slug)).text.linkedFiles.get(unescape(address));
}

async function noticesOf(live: LiveCourse): Promise<Buffer> {
  const lessons = await Promise.allSettled(live.course().slugs.map((slug) => live.lesson(slug)));
  const packages = lessons.flatMap((each) => (each.status === "fulfilled" && each.value.lesson.packages) || []);
  const own = await readFile(path.join(SHELL_STATIC_DIR, SITE_PATHS.notices));
  return withPackageNotices(own, [...(await coursePackages(live.course())), ...packages]);
}

export function liveServer(live: LiveCourse, host: string): Server {
  const serveStatic = staticHandler();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const address = pathOf(request).replace(/\/index\.html$/, "/");
    if (address === SITE_PATHS.serviceWorker) return send(response, 200, address, RETIRING_WORKER);
    if (address === SITE_PATHS.notices) return send(response, 200, address, await noticesOf(live));
    if (address.startsWith(SITE_PATHS.linkedFiles)) {
      const file = await linkedFileAt(live, address);
      if (file) return send(response, 200, file, await readFile(file));
    } else if (address.endsWith(".json")) {
      const data = await dataAt(live, address);
      if (data) return send(response, 200, address, JSON.stringify(data));
    }

    const course = live.outline();
    const pages = pagesOf(course);
    if (pages.has(`${address}/`)) return void response.writeHead(302, { Location: `${address}/` }).end();
    if (course.isolated.some((slug) => SITE_PATHS.lessonPage(slug) === address)) {
      response.setHeader(...OPENER_POLICY).setHeader(...EMBEDDER_POLICY);
    }
    const page = pages.get(address);
    sendPage(response, page ? 200 : 404, page ?? pages.get(NOT_FOUND_PATH)!);
  }

  function answerFailure(request: IncomingMessage, response: ServerResponse, error: unknown): void {
    const address = pathOf(request);
    if (!(error instanceof CourseError)) {
      console.error(error);
      send(response, 500, "txt", "The server failed. Its terminal says why.\n");
    } else if (address.endsWith("/")) {
      // With course.yaml broken, any page will do: it shows the problems, and comes alive once they are mended.
      const known = pagesOf({ title: "Warren", description: "", chapters: [] }).get(address);
      sendPage(response, 200, known ?? { page: "lesson", title: "Warren" });
    } else {
      const problems = isLoopback(host) ? error.problems : error.problems.map(withoutSecrets);
      send(response, 422, "json", JSON.stringify({ problems }));
    }
  }

  const server = createServer((request, response) => {
    if (refusesHost(request, response, host)) return;
    const { url } = request;
    const serveCourse = (): void => {
      request.url = url;
      answer(request, response).catch((error: unknown) => answerFailure(request, response, error));
    };
    if (pathOf(request) === SITE_PATHS.notices) serveCourse();
    else serveStatic(request, response, serveCourse);
  });

  const pages = new WebSocketServer({ noServer: true, path: SITE_PATHS.liveUpdates, maxPayload: 1 });
  server.on("upgrade", (request, socket, head) => {
    if (!acceptsHost(request, host)) return void socket.destroy();
    pages.handleUpgrade(request, socket, head, (page) => page.on("error", () => page.terminate()));
  });
  live.on("changed", () => pages.clients.forEach((page) => page.send("changed")));
  return server;
}
