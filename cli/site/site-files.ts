import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { SITE_PATHS, type OfflineManifest, type SiteCourse, type SiteInfo } from "../../sandbox/lesson/site";
import type { Course } from "../course/course";
import { compileLesson } from "../course/lesson";
import { gather } from "../course/problem";
import { coursePackages } from "../packages/course-packages";
import { ASSETS_DIR, STUDENT_PAGE_DIR } from "../paths";
import { lessonPageOf, searchSectionsOf, siteCourseOf } from "./course-data";
import { pagesOf } from "./pages";
import { pageHtml, readTemplate, SHELL_STATIC_DIR, withBasePath } from "./shell";
import { webManifest } from "./web-manifest";
import { withWrongPlaceNotice } from "./wrong-place";
import { addPackages, storedOnFirstUse } from "./site-packages";

/** By path within the site, starting with `/`. */
export type SiteFiles = Map<string, Buffer>;

/** A linked file over this size, such as a video, is not kept for offline use. */
const MAX_OFFLINE_LINKED_BYTES = 5 * 2 ** 20;

const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("base64");

function addFolder(files: SiteFiles, dir: string, address: string): void {
  for (const name of readdirSync(dir).sort()) {
    const file = path.join(dir, name);
    if (name.startsWith(".")) continue;
    if (statSync(file).isDirectory()) addFolder(files, file, `${address}/${name}`);
    else files.set(`${address}/${name}`, readFileSync(file));
  }
}

async function addCourse(files: SiteFiles, course: Course): Promise<{ siteCourse: SiteCourse; onFirstUse: string[] }> {
  const addJson = (address: string, data: unknown): void => void files.set(address, Buffer.from(JSON.stringify(data)));
  const lessons = await gather(course.slugs.map((slug) => () => compileLesson(course, slug)));
  for (const compiled of lessons) {
    addJson(SITE_PATHS.lessonData(compiled.lesson.slug), await lessonPageOf(course, compiled));
    for (const [address, file] of compiled.text.linkedFiles) files.set(address, readFileSync(file));
  }
  const siteCourse = siteCourseOf(
    course,
    lessons.map(({ lesson }) => lesson),
  );
  const packages = await coursePackages(course);
  addJson(SITE_PATHS.course, { ...siteCourse, packages });
  addJson(SITE_PATHS.search, lessons.flatMap(searchSectionsOf));

  const all = [...packages, ...lessons.flatMap(({ lesson }) => lesson.packages ?? [])];
  const named = lessons.flatMap(({ namedPackages }) => namedPackages);
  addPackages(files, all);
  return { siteCourse, onFirstUse: storedOnFirstUse(files, all, named) };
}

function serviceWorker(files: SiteFiles, version: string, { isolated }: SiteCourse, onFirstUse: string[]): Buffer {
  const kept = [...files].filter(
    ([address, bytes]) => !address.startsWith(SITE_PATHS.linkedFiles) || bytes.length <= MAX_OFFLINE_LINKED_BYTES,
  );
  const manifest: OfflineManifest = {
    version,
    files: Object.fromEntries(kept.map(([address, bytes]) => [address, sha256(bytes)])),
    onFirstUse,
    isolated: isolated.map(SITE_PATHS.lessonPage),
  };
  return Buffer.from(`const MANIFEST = ${JSON.stringify(manifest)};\n${readTemplate("service-worker.js")}`);
}

/** The same course and base path always give the same bytes. */
export async function siteFiles(course: Course, basePath: string, mode: SiteInfo["mode"]): Promise<SiteFiles> {
  const files: SiteFiles = new Map();
  addFolder(files, SHELL_STATIC_DIR, "");
  for (const [address, bytes] of files) {
    if (/\.(js|css)$/.test(address)) files.set(address, Buffer.from(withBasePath(bytes.toString(), basePath)));
  }
  addFolder(files, ASSETS_DIR, "/assets");
  if (mode === "class") addFolder(files, STUDENT_PAGE_DIR, SITE_PATHS.classAssets);
  const { siteCourse, onFirstUse } = await addCourse(files, course);

  if (mode === "static") files.set(SITE_PATHS.webManifest, webManifest(siteCourse));

  const hash = createHash("sha256");
  for (const [address, bytes] of files) hash.update(address).update(bytes);
  const version = hash.digest("hex").slice(0, 16);

  for (const [address, page] of pagesOf(siteCourse)) {
    const html = pageHtml(page.page, page, { mode, version }, basePath);
    files.set(
      address.replace(/\/$/, "/index.html"),
      Buffer.from(mode === "static" ? withWrongPlaceNotice(html, address, basePath) : html),
    );
  }
  if (mode === "static" || mode === "class") {
    files.set(SITE_PATHS.serviceWorker, serviceWorker(files, version, siteCourse, onFirstUse));
    // Without this, GitHub Pages leaves out folders that start with an underscore.
    files.set("/.nojekyll", Buffer.alloc(0));
  }
  return files;
}
