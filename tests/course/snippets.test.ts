// Ruby's snippets are tried in tests/native, since that needs Ruby.

import { expect, test } from "vitest";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { lessonTexts } from "../support/lesson-texts";
import { Scratch } from "../support/site";
import { ANALYSERS } from "../support/snippets/analysers";
import { trySnippets } from "../support/snippets/in-place";

const LESSONS = lessonTexts(BUNDLED_COURSE_DIR, "```");

test.each(["python", "javascript", "java", "php"] as const)(
  "each %s snippet has a place in its starter",
  (language) => {
    const { tried, faults } = trySnippets(LESSONS, ANALYSERS[language]);
    expect(faults).toEqual([]);
    expect(tried).toBeGreaterThan(10);
  },
);

test.each([
  ["python", "py", "def f(a):\n    pass\ndef g(b):\n    pass", ["c = a", "print(c, a)", "print(key)", "a + b", "if"]],
  ["javascript", "js", "function f(a) {}\nfunction g(b) {}", ["let c = a", "c(a, process)", "f(key)", "a + b", "if"]],
] as const)(
  "in %s, a name must be defined, and in the same scope as the others",
  (language, extension, starter, snippets) => {
    using course = new Scratch().write({
      "course.yaml": `{ format: 1, id: a, title: A, chapters: [{ title: A, lessons: [one] }] }`,
      "one/lesson.mdx": `---\ntitle: One\n---\n${snippets.map((code) => `\`\`\`${language}\n${code}\n\`\`\`\n`).join("")}`,
      [`one/${language}/starter/main.${extension}`]: starter,
      [`one/${language}/solution/main.${extension}`]: `${starter}\nkey = 1`,
    });
    expect(trySnippets(lessonTexts(course.dir, ""), ANALYSERS[language]).faults).toEqual([
      `one/lesson.mdx:10: nothing in main.${extension} defines key`,
      `one/lesson.mdx:13: nothing in main.${extension} defines b`,
      "one/lesson.mdx:16: this does not parse",
    ]);
  },
);

test("in Java and PHP, a variable that a snippet does not define is found", () => {
  const [java] = ANALYSERS.java.analyse(["String queue = channel.declare(key).name; send(queue, UTF_8);"]);
  const [php] = ANALYSERS.php.analyse(["[$queue] = $channel->declare([$key]); send($queue, $argv);"]);
  expect([java!.uses, php!.uses]).toEqual([
    ["channel", "key"],
    ["$channel", "$key"],
  ]);
});
