import { rmSync } from "node:fs";
import path from "node:path";
import { openCourse } from "../../cli/course/config";
import { readLessonSource } from "../../cli/course/front-matter";
import { CourseError } from "../../cli/course/problem";
import { bundlesOf, labelPathOf, readCached } from "../../cli/packages/bundles";
import { UNAVAILABLE_NOTE, writeWhole } from "../../cli/packages/cache";
import { coursePackages, lessonPackages } from "../../cli/packages/course-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { BUNDLE_FOLDER } from "../../sandbox/packages/package";
import { DIST, type BuildStep } from "./step";

const output = path.join(DIST, BUNDLE_FOLDER);

async function neededBundles(): Promise<string[]> {
  const course = openCourse(BUNDLED_COURSE_DIR);
  const packages = await coursePackages(course);
  for (const slug of course.slugs) packages.push(...(await lessonPackages(course, readLessonSource(course, slug))).all);
  return bundlesOf(packages);
}

/** The bundled course's packages come with Warren, so that it runs with neither pip nor a network. */
export const step: BuildStep = {
  reads: ["content/course.yaml", "content/packages.lock"],
  output,
  async run() {
    rmSync(UNAVAILABLE_NOTE, { force: true });
    try {
      const names = (await neededBundles()).flatMap((bundle) => [bundle, labelPathOf(bundle)]);
      const contents = new Map(names.map((name) => [name, readCached(name)]));
      rmSync(output, { recursive: true, force: true });
      for (const [name, bytes] of contents) writeWhole(path.join(DIST, name), bytes);
      return undefined;
    } catch (error) {
      if (!(error instanceof CourseError)) throw error;
      const warning = `The bundled course lacks its packages until \`npm run build\` can fetch them.\n${error.message}`;
      writeWhole(UNAVAILABLE_NOTE, warning);
      return warning;
    }
  },
};
