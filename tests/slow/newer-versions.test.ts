// `warren check` proves the course with its own pika and RabbitMQ. This tries its solutions on the newer ones: those of
// one lesson, or with WARREN_LESSONS=all those of all.

import { beforeAll, describe, expect, test } from "vitest";
import { notPassed, solutionRequest } from "../../cli/check/proofs";
import { loadLesson, openCourse } from "../../cli/course/course";
import { projectPackages } from "../../cli/packages/project-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { withRelease } from "../../sandbox/lesson/broker-setup";
import { PAGE_SEED } from "../../sandbox/lesson/page-seed";
import type { Package } from "../../sandbox/packages/package";
import { useSandbox } from "../support/sandbox";

const VERSION = "1.5.2";
const course = openCourse(BUNDLED_COURSE_DIR);
const slugs = process.env["WARREN_LESSONS"] === "all" ? course.slugs : ["work-queues"];
const sandbox = useSandbox();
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

describe.each(slugs)("%s", { timeout: 600_000 }, (slug) => {
  test(`is solved with pika ${VERSION}`, async ({ skip }) => {
    const lesson = await loadLesson(course, slug);
    skip(!lesson.code.python);
    const packages = [...newer, ...(lesson.packages ?? [])];
    expect(notPassed(await sandbox.check(solutionRequest({ ...lesson, packages }, "python", PAGE_SEED)))).toEqual([]);
  });

  test.for(LANGUAGES)("is solved on RabbitMQ 4.3 in %s", async (language, { skip }) => {
    const lesson = await loadLesson(course, slug);
    skip(!lesson.code[language]);
    const request = solutionRequest({ ...lesson, broker: withRelease(lesson.broker, "4.3") }, language, PAGE_SEED);
    // A lesson that starts its own broker names the release in its files.
    const retagged = JSON.parse(JSON.stringify(request).replaceAll("rabbitmq:4.2", "rabbitmq:4.3"));
    expect(notPassed(await sandbox.check(retagged))).toEqual([]);
  });
});
