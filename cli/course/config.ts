import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { courseSchema, type CourseConfig } from "../../sandbox/lesson/schemas";
import type { GlossaryEntry } from "../../sandbox/lesson/site";
import { BUNDLED_COURSE_DIR } from "../paths";
import { UserError } from "../user-error";
import { faultsInPathsAndNeeds } from "./paths";
import { CourseError, fail, problemAt } from "./problem";
import { readYaml } from "./source-file";

export const COURSE_FILE = "course.yaml";
export const LESSON_FILE = "lesson.mdx";

/** What `course.yaml` says. Opening it reads no lesson. */
export interface Course {
  dir: string;
  config: CourseConfig;
  /** Of a key or an item of `config`. */
  lineOf: (path: PropertyKey[]) => number;
  /** In reading order. */
  slugs: string[];
  /** By slug: the lesson's folder, and the line of `course.yaml` that lists it. */
  entries: Map<string, { dir: string; line: number }>;
  /** The course's own terms over the bundled ones. */
  glossary: GlossaryEntry[];
}

function courseIn(dir: string): string | undefined {
  const found = [dir, path.join(dir, "content")].find((candidate) => existsSync(path.join(candidate, COURSE_FILE)));
  if (found || !statSync(dir).isDirectory()) return found;
  // Otherwise the bundled course would be used in its place, without a word.
  const misnamed = readdirSync(dir).find((name) => /^course\.ya?ml(\.txt)?$/i.test(name));
  return misnamed && fail(path.join(dir, misnamed), 1, `rename this to ${COURSE_FILE}`);
}

function courseAround(dir: string): string | undefined {
  const parent = path.dirname(dir);
  if (parent === dir) return undefined;
  return existsSync(path.join(parent, COURSE_FILE)) ? parent : courseAround(parent);
}

/** The course that is named, else the current folder's, else the bundled one. */
export function resolveCourseDir(argument?: string): string {
  if (argument === undefined) return courseIn(process.cwd()) ?? courseAround(process.cwd()) ?? BUNDLED_COURSE_DIR;
  const named = path.resolve(argument);
  if (!existsSync(named)) throw new UserError(`there is no folder ${argument}.`);
  const dir = courseIn(path.basename(named) === COURSE_FILE ? path.dirname(named) : named);
  if (!dir) throw new UserError(`${argument} holds no ${COURSE_FILE}. Start a course with \`warren new\`.`);
  return dir;
}

export function slugOf(entry: CourseConfig["chapters"][number]["lessons"][number]): string {
  return typeof entry === "string" ? entry : entry.bundled;
}

function glossaryOf(dir: string, config: CourseConfig): GlossaryEntry[] {
  const bundled = dir === BUNDLED_COURSE_DIR ? {} : readConfig(BUNDLED_COURSE_DIR).value.glossary;
  const all = [...Object.entries(bundled), ...Object.entries(config.glossary)];
  const byTerm = new Map(all.map(([term, definition]) => [term.toLowerCase(), { term, definition }]));
  return [...byTerm.values()].sort((a, b) => a.term.localeCompare(b.term, "en"));
}

function readConfig(dir: string): ReturnType<typeof readYaml<CourseConfig>> {
  return readYaml(path.join(dir, COURSE_FILE), courseSchema);
}

export function openCourse(folder: string): Course {
  const dir = path.resolve(folder);
  const { value: config, lineOf } = readConfig(dir);
  const entries: Course["entries"] = new Map();
  for (const [chapter, { lessons }] of config.chapters.entries()) {
    for (const [index, entry] of lessons.entries()) {
      const slug = slugOf(entry);
      const line = lineOf(["chapters", chapter, "lessons", index]);
      if (entries.has(slug)) fail(path.join(dir, COURSE_FILE), line, `the lesson ${slug} is listed twice`);
      entries.set(slug, { dir: path.join(typeof entry === "string" ? dir : BUNDLED_COURSE_DIR, slug), line });
    }
  }
  const slugs = [...entries.keys()];
  const problems = faultsInPathsAndNeeds(config, slugs).map(({ at, message }) =>
    problemAt(path.join(dir, COURSE_FILE), lineOf(at), message),
  );
  if (problems.length > 0) throw new CourseError(problems);
  return { dir, config, lineOf, slugs, entries, glossary: glossaryOf(dir, config) };
}

export function isBundledLesson(slug: string): boolean {
  return existsSync(path.join(BUNDLED_COURSE_DIR, slug, LESSON_FILE));
}

/** Folders that hold a lesson which `course.yaml` leaves out: a draft, or a slip. */
export function unlistedLessons({ dir, entries }: Course): string[] {
  return readdirSync(dir).filter((name) => !entries.has(name) && existsSync(path.join(dir, name, LESSON_FILE)));
}

function hintForMissing(course: Course, slug: string): string {
  const dir = path.join(course.dir, slug);
  const names = statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dir) : [];
  const misnamed = names.find((name) => /\.mdx?(\.txt)?$/i.test(name));
  if (misnamed) return `. Should ${misnamed} have that name?`;
  if (isBundledLesson(slug)) return `. For Warren's own lesson of that name, write \`bundled: ${slug}\``;
  const unlisted = unlistedLessons(course);
  return unlisted.length > 0 ? `. These lessons are there, but not listed: ${unlisted.join(", ")}` : "";
}

function whyUnknown(course: Course, slug: string): string {
  if (unlistedLessons(course).includes(slug)) return `${COURSE_FILE} does not list the lesson ${slug}. Add it there.`;
  const unknown = `has no lesson "${slug}". It has ${course.slugs.join(", ")}.`;
  return course.dir === BUNDLED_COURSE_DIR
    ? `the bundled course ${unknown}\nFor a course of your own, run this in its folder.`
    : `the course ${unknown}`;
}

export function lessonDir(course: Course, slug: string): string {
  const entry = course.entries.get(slug);
  if (!entry) throw new UserError(whyUnknown(course, slug));
  if (existsSync(path.join(entry.dir, LESSON_FILE))) return entry.dir;

  const isOwn = path.dirname(entry.dir) === course.dir;
  const cause = isOwn
    ? `${slug}/${LESSON_FILE} is missing${hintForMissing(course, slug)}`
    : `Warren has no lesson called ${slug}`;
  return fail(path.join(course.dir, COURSE_FILE), entry.line, cause);
}
