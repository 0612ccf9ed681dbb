import { beforeAll, expect, test } from "vitest";
import { notPassed, solutionRequest } from "../../cli/check/proofs";
import { loadLesson, openCourse } from "../../cli/course/course";
import { projectPackages } from "../../cli/packages/project-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { PAGE_SEED } from "../../sandbox/grader/verdict";
import type { Package } from "../../sandbox/packages/package";
import { useSandbox } from "../support/sandbox";

const VERSION = "1.5.2";
const sandbox = useSandbox();
const course = openCourse(BUNDLED_COURSE_DIR);
let newer: Package[];
beforeAll(async () => void (newer = await projectPackages(".", { "requirements.txt": `pika==${VERSION}` }, [])));

test("a program gets the newer pika in place of the built-in one, and its connection for threads", async () => {
  const source = `import importlib.metadata, pika
connection = pika.Connection(pika.ConnectionParameters())
print(pika.__version__, importlib.metadata.version("pika"), connection.channel().queue_declare("a", durable=True).method.queue)
connection.close()`;
  const request = {
    files: { "main.py": source },
    commands: ["python main.py"],
    packages: newer,
    untilSeconds: 9,
    seed: 1,
  };
  const { terminals } = await sandbox.page.evaluate((each) => window.sandbox.run(each), request);
  expect(terminals[0]).toMatchObject({ stdout: `${VERSION} ${VERSION} a\n`, exitCode: 0 });
});

test.each(course.slugs)(`the Python solution of %s passes on pika ${VERSION}`, async (slug) => {
  const lesson = await loadLesson(course, slug);
  const packages = [...newer, ...(lesson.packages ?? [])];
  expect(notPassed(await sandbox.check(solutionRequest({ ...lesson, packages }, "python", PAGE_SEED)))).toEqual([]);
});
