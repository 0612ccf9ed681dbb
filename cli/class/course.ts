// The course as a class runs it: a site for the students, and beside it what only the server may read.

import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { Language } from "../../sandbox/languages/languages";
import type { Files } from "../../sandbox/lesson/files";
import type { WorkedLesson } from "../../sandbox/lesson/work/lesson-work";
import { hashOf, loadAssignment, type Assignment, type GradedLesson } from "../grade/assignment";
import { requestFor } from "../grade/examiner";
import { PACKAGE_DIR } from "../paths";
import { UserError } from "../user-error";
import { newSecret } from "./secrets";

const LESSONS_FILE = "lessons.json";

export interface Lesson extends GradedLesson, Pick<WorkedLesson, "slug"> {
  /** Differs if anything does that decides a verdict. */
  print: string;
  /** Only if students can see them. */
  solutions: Partial<Record<Language, Files>>;
  isIsolated: boolean;
}

export interface ClassCourse extends Assignment {
  lessons: Lesson[];
}

export interface Publication {
  course: ClassCourse;
  /** Its folder's name. */
  name: string;
  siteDir: string;
}

export async function compileCourse(dir: string): Promise<ClassCourse> {
  const { openCourse } = await import("../course/course");
  const { publishSolutions } = openCourse(dir).config;
  const { assignment, sources } = await loadAssignment(dir);
  const lessons = assignment.lessons.map((lesson, index): Lesson => {
    const { slug, code, runtime } = sources[index]!;
    const solutions = Object.entries(publishSolutions ? code : {}).map(([language, each]) => [language, each.solution]);
    return {
      ...lesson,
      slug,
      print: hashOf(requestFor(lesson, { language: "" as Language, files: {}, answers: {} }, 0)),
      solutions: Object.fromEntries(solutions) as Lesson["solutions"],
      isIsolated: runtime === "webcontainer",
    };
  });
  return { ...assignment, lessons };
}

export async function writePublication(courseDir: string, folder: string): Promise<void> {
  const [{ openCourse }, { siteFiles }, { writeSite }] = await Promise.all([
    import("../course/course"),
    import("../site/site-files"),
    import("../site/write-site"),
  ]);
  writeSite(path.join(folder, "site"), await siteFiles(openCourse(courseDir), "", "class"));
  writeFileSync(path.join(folder, LESSONS_FILE), JSON.stringify(await compileCourse(courseDir)));
}

/** Each time that the course is published it gets a new folder, so a failure leaves the last one whole. */
export class Publications {
  private readonly dir: string;

  constructor(
    private readonly courseDir: string,
    dataDir: string,
  ) {
    this.dir = path.resolve(dataDir, "published");
  }

  read(name: string | undefined): Publication | undefined {
    if (!name || !existsSync(path.join(this.dir, name, LESSONS_FILE))) return undefined;
    const course = JSON.parse(readFileSync(path.join(this.dir, name, LESSONS_FILE), "utf8")) as ClassCourse;
    return { course, name, siteDir: path.join(this.dir, name, "site") };
  }

  /** In a process of its own, since the compiler would hold up the class and keep its memory. */
  async make(inUse: string | undefined): Promise<Publication> {
    for (const old of existsSync(this.dir) ? readdirSync(this.dir) : []) {
      if (old !== inUse) rmSync(path.join(this.dir, old), { recursive: true, force: true });
    }
    const name = newSecret(6);
    const folder = path.join(this.dir, name);
    const command = [path.join(PACKAGE_DIR, "bin/warren.js"), "class", this.courseDir];
    try {
      await promisify(execFile)(process.execPath, [...command, "--data", folder, "--compile"]);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      const { stderr, message } = error as Error & { stderr?: string };
      throw new UserError(stderr?.trim().replace(/^warren: /, "") || message);
    }
    return this.read(name)!;
  }
}
