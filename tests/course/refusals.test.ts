// What would publish without a word, and then fail in a student's page.

import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { loadCourse } from "../../cli/course/course";
import { mapSourceSet } from "../../sandbox/lesson/source-set";
import { COMPONENTS_COURSE, Scratch, warren } from "../support/site";

const FIGURE = (part: string) => `<Topology>\n<Exchange name="e" />\n${part}\n</Topology>`;

test.each([
  ['<div style="">Text</div>', "write a style as"],
  ['<div style={["a"]}>Text</div>', "write a style as"],
  ['<div style={{ background: "url(a.png)" }}>Text</div>', "a style cannot name a file"],
  ['<img alt="" srcSet="none.png 2x" />', "the link to none.png is broken"],
  ['<img alt="" srcset="checks.hidden.ts" />', "students may not see"],
  [FIGURE('<Queue name="q" arguments={{ "x-message-ttl": "5s" }} />'), /the broker refuses this: .*x-message-ttl/],
  [FIGURE('<Exchange name="amq.mine" />'), "the broker refuses this"],
  [FIGURE('<Exchange name="e" type="topic" />'), /the broker refuses this: .*inequivalent/],
])("%s is an error", async (text, message) => {
  using course = new Scratch()
    .copy(COMPONENTS_COURSE)
    .edit("showcase/lesson.mdx", "## Routing", `${text}\n\n## Routing`);
  await expect(loadCourse(course.dir)).rejects.toThrow(message);
});

test("a check and a question cannot share an id", async () => {
  using course = new Scratch().copy(COMPONENTS_COURSE);
  const [, id] = /check\("(.+?)"/.exec(course.read("showcase/checks.hidden.ts"))!;
  const quiz = `<Quiz id="${id}" points={1}>\nWhich?\n\n<Choice correct>A</Choice>\n<Choice>B</Choice>\n</Quiz>`;
  course.edit("showcase/lesson.mdx", "## Routing", `${quiz}\n\n## Routing`);
  await expect(loadCourse(course.dir)).rejects.toThrow(`a check has the id "${id}" too`);
});

test("a site is not built inside a lesson", async () => {
  using course = new Scratch().copy(COMPONENTS_COURSE);
  const { code, stderr } = await warren(["build", "--out", "showcase/shared/site"], course.dir);
  expect([code, stderr]).toEqual([1, expect.stringContaining("lies within the lesson showcase")]);
  expect(existsSync(course.path("showcase/shared/site"))).toBe(false);
});

test("each address of a srcSet is found, however it is spaced", () => {
  expect(mapSourceSet("a.png 1x,b.png 2x, c.png, data:a,b 9w", (url) => `<${url}>`)).toBe(
    "<a.png> 1x,<b.png> 2x, <c.png>, <data:a,b> 9w",
  );
});
