import { watch, type FSWatcher } from "chokidar";
import { EventEmitter, once } from "node:events";
import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Problem, SiteCourse } from "../../sandbox/lesson/site";
import { COURSE_FILE, LESSON_FILE, unlistedLessons } from "../course/config";
import { openCourse, type Course } from "../course/course";
import { readLessonSource } from "../course/front-matter";
import { compileLesson, type CompiledLesson } from "../course/lesson";
import { CourseError, describeProblem } from "../course/problem";
import { isIgnoredPath } from "../read-folder";
import { siteCourseOf, type LessonHead } from "./course-data";
import { MARKER_FILE } from "./write-site";

/** An editor's save is several writes, and chokidar drops those within 50 ms of the first, so look twice. */
const LOOKS_AFTER_MS = [10, 300];

/** A link to a folder is followed only if that is a lesson. Any other may be huge, or lead round in a circle. */
function leadsAstray(file: string): boolean {
  try {
    return (
      lstatSync(file).isSymbolicLink() && statSync(file).isDirectory() && !existsSync(path.join(file, LESSON_FILE))
    );
  } catch {
    return false;
  }
}

interface Events {
  changed: [];
  /** For a lesson's slug, or for `course.yaml`. Empty once they are mended. */
  problems: [subject: string, problems: Problem[]];
  /** Once for each folder with a lesson that `course.yaml` leaves out. */
  unlisted: [slug: string];
}

/** A course on disk, compiled on demand and forgotten whenever a file changes. */
export class LiveCourse extends EventEmitter<Events> {
  #course: Course | undefined;
  readonly #heads = new Map<string, LessonHead>();
  readonly #lessons = new Map<string, Promise<CompiledLesson>>();
  /** By subject: the problems that were last announced. */
  readonly #announced = new Map<string, string>();
  /** First names of the paths that have changed since the course was last verified. */
  readonly #touched = new Set<string>();
  #unlisted: string[] = [];
  #timers: NodeJS.Timeout[] = [];
  #generation = 0;
  #watcher: FSWatcher | undefined;

  constructor(private readonly dir: string) {
    super();
  }

  async start(): Promise<void> {
    const root = realpathSync(this.dir);
    const ignored = (file: string): boolean =>
      isIgnoredPath(path.relative(root, file)) || existsSync(path.join(file, MARKER_FILE)) || leadsAstray(file);
    this.#watcher = watch(root, { ignoreInitial: true, ignored, atomic: false });
    this.#watcher.on("all", (_event, file) => this.#noteChange(path.relative(root, file)));
    await once(this.#watcher, "ready");
    this.#watcher.on("error", (error) => console.error(`Some edits will not show until a restart: ${String(error)}`));
    this.#touched.add(COURSE_FILE);
    void this.#verify();
  }

  async close(): Promise<void> {
    this.#generation++;
    this.#timers.forEach(clearTimeout);
    await this.#watcher?.close();
  }

  course(): Course {
    return (this.#course ??= openCourse(this.dir));
  }

  /** A lesson with an error is still listed, so that its page can show the error. */
  outline(): SiteCourse {
    const course = this.course();
    return siteCourseOf(
      course,
      course.slugs.map((slug) => this.#headOf(slug)),
    );
  }

  lesson(slug: string): Promise<CompiledLesson> {
    if (!this.#lessons.has(slug)) this.#lessons.set(slug, compileLesson(this.course(), slug));
    return this.#lessons.get(slug)!;
  }

  #headOf(slug: string): LessonHead {
    try {
      if (!this.#heads.has(slug))
        this.#heads.set(slug, { slug, ...readLessonSource(this.course(), slug).frontMatter.value });
      return this.#heads.get(slug)!;
    } catch (error) {
      if (!(error instanceof CourseError)) throw error;
      return { slug, title: slug, summary: "This lesson has an error. Open it to see where.", minutes: 0 };
    }
  }

  #noteChange(file: string): void {
    this.#touched.add(file.split(path.sep)[0]!);
    this.#timers.forEach(clearTimeout);
    this.#timers = LOOKS_AFTER_MS.map((delay) =>
      setTimeout(() => {
        this.#forget();
        this.emit("changed");
        if (delay === LOOKS_AFTER_MS.at(-1)) void this.#verify();
      }, delay),
    );
  }

  #forget(): void {
    this.#generation++;
    // Lessons can import and link to each other's files, so none is safe to keep.
    this.#lessons.clear();
    for (const name of this.#touched) this.#heads.delete(name);
    if (!this.#touched.has(COURSE_FILE)) return;
    this.#course = undefined;
    this.#heads.clear();
  }

  /** Compiles what may have broken or been mended, one lesson at a time so that requests are still answered. */
  async #verify(): Promise<void> {
    const generation = this.#generation;
    if (!(await this.#announce(COURSE_FILE, () => this.course())) || generation !== this.#generation) return;
    const unlisted = unlistedLessons(this.course());
    for (const slug of unlisted) if (!this.#unlisted.includes(slug)) this.emit("unlisted", slug);
    this.#unlisted = unlisted;
    const { slugs, entries } = this.course();
    const touchesAll = [...this.#touched].some((name) => !entries.has(name));
    for (const slug of slugs.filter((name) => touchesAll || this.#touched.has(name) || this.#announced.get(name))) {
      await this.#announce(slug, () => this.lesson(slug));
      await setImmediate();
      if (generation !== this.#generation) return;
    }
    this.#touched.clear();
  }

  async #announce(subject: string, compile: () => unknown): Promise<boolean> {
    let problems: Problem[] = [];
    try {
      await compile();
    } catch (error) {
      problems = error instanceof CourseError ? error.problems : [{ file: subject, line: 1, message: String(error) }];
    }
    const description = problems.map(describeProblem).join("\n");
    if (description !== (this.#announced.get(subject) ?? "")) this.emit("problems", subject, problems);
    this.#announced.set(subject, description);
    return problems.length === 0;
  }
}
