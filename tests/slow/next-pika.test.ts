import { beforeAll, expect, test } from "vitest";
import { solutionRequest } from "../../cli/check/proofs";
import { loadLesson, openCourse } from "../../cli/course/course";
import { projectPackages } from "../../cli/packages/project-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import type { Package } from "../../sandbox/packages/package";
import { useSandbox } from "../support/sandbox";

const VERSION = "1.5.2";
const course = openCourse(BUNDLED_COURSE_DIR);
const sandbox = useSandbox();
let pika: Package[];

beforeAll(async () => {
  pika = await projectPackages(course.dir, { "requirements.txt": `pika==${VERSION}` }, []);
  expect(pika).toMatchObject([{ name: "pika", version: VERSION }]);
}, 300_000);

test.each(course.slugs)(`the Python solution of %s passes on pika ${VERSION}`, { timeout: 300_000 }, async (slug) => {
  const lesson = await loadLesson(course, slug);
  if (!lesson.code.python) return;
  lesson.packages = [...pika, ...lesson.packages!];
  const { checks } = await sandbox.check(solutionRequest(lesson, "python", 1));
  expect(checks.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
});
