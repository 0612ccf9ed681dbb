import { expect, test } from "vitest";
import { openCourse, outlineOf } from "../../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { Scratch } from "../support/site";

const HEAD = `format: 1
id: demo
title: Demo
chapters:
  - title: All
    lessons: [first, constructor, { bundled: hello-queue }]
`;

function outlineWith(rest: string) {
  using folder = new Scratch().write({ "course.yaml": HEAD + rest });
  const course = openCourse(folder.dir);
  const lessons = course.slugs.map((slug) => ({ slug, title: slug, summary: "", minutes: 5 }));
  const { paths, chapters } = outlineOf(course, lessons);
  return { paths, needs: chapters[0]!.lessons.map(({ needs }) => needs) };
}

test("paths and needs reach the outline, and a course may have neither", () => {
  const rest = "paths:\n  - { title: Quick, lessons: [first, hello-queue] }\nneeds:\n  hello-queue: [first]\n";
  expect(outlineWith(rest)).toEqual({
    paths: [{ title: "Quick", lessons: ["first", "hello-queue"] }],
    needs: [undefined, undefined, ["first"]],
  });
  for (const nothing of ["", "paths:\nneeds:\n", "needs:\n  first:\n"])
    expect(outlineWith(nothing)).toEqual({ needs: [undefined, undefined, undefined] });
});

const path = (...lessons: string[]) =>
  `paths:\n  - title: P\n    lessons:\n${lessons.map((name) => `      - ${name}\n`).join("")}`;

test.each([
  [path("first", "Hello_queue"), ':11: no chapter lists a lesson "Hello_queue". Did you mean hello-queue?'],
  [path("first", "first"), ":11: first is in this list twice"],
  [path("bundled: hello-queue"), ":10: `lessons`: give a lesson's name alone"],
  [`${path("hello-queue", "first")}needs:\n  hello-queue: [first]`, ":10: hello-queue needs first, which this path"],
  ["paths:\n  - { title: P, lessons: [] }", ":8: `lessons`: name a lesson"],
  ["needs:\n  elsewhere: [first]", /:8: no chapter lists a lesson "elsewhere"$/],
  ["needs:\n  first: [first]", ":8: first cannot need itself"],
  ["needs:\n  first: [hello-queue]", ":8: first needs hello-queue, which the chapters list after it"],
  ["needs:\n  hello-queue: first", ":8: `hello-queue`: give a list of lessons"],
])("%j is an error", (rest, message) => {
  expect(() => outlineWith(rest)).toThrow(message);
});

test("each bundled lesson but the first says what it needs, and the paths build only on the first path", () => {
  const { slugs, config } = openCourse(BUNDLED_COURSE_DIR);
  expect(Object.keys(config.needs)).toEqual(slugs.slice(1));
  expect(slugs.at(-1)).toBe("go-real");
  for (const { lessons } of config.paths) {
    const known = [...config.paths[0]!.lessons, ...lessons];
    expect(lessons.flatMap((slug) => config.needs[slug] ?? []).filter((slug) => !known.includes(slug))).toEqual([]);
  }
});
