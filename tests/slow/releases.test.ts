// `warren check` proves the bundled course on the default release. This tries its solutions on the other.

import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import type { Language } from "../../sandbox/languages/languages";
import { withRelease } from "../../sandbox/lesson/broker-setup";
import { solvedFiles } from "../../sandbox/lesson/compiled";
import { useSandbox } from "../support/sandbox";

const course = openCourse(BUNDLED_COURSE_DIR);
const sandbox = useSandbox();

test.each(course.slugs)("the solutions of %s pass on RabbitMQ 4.3", { timeout: 600_000 }, async (slug) => {
  const compiled = await loadLesson(course, slug);
  const lesson = { ...compiled, broker: withRelease(compiled.broker, "4.3"), questions: [] };
  for (const language of Object.keys(lesson.code) as Language[]) {
    const solution = Object.entries(solvedFiles(lesson, language));
    // A lesson that starts its own broker names the release in its files.
    const files = Object.fromEntries(
      solution.map(([name, text]) => [
        name,
        typeof text === "string" ? text.replaceAll("rabbitmq:4.2", "rabbitmq:4.3") : text,
      ]),
    );
    const { checks } = await sandbox.check({ lesson, language, files, answers: {}, seed: 1 });
    expect(
      checks.filter(({ outcome }) => outcome !== "passed"),
      language,
    ).toEqual([]);
  }
});
