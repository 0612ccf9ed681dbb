import { expect, test } from "vitest";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { lessonTexts } from "../support/lesson-texts";
import { ANALYSERS } from "../support/snippets/analysers";
import { trySnippets } from "../support/snippets/in-place";

test("each Ruby snippet has a place in its starter", () => {
  const { tried, faults } = trySnippets(lessonTexts(BUNDLED_COURSE_DIR, "```ruby"), ANALYSERS.ruby);
  expect(faults).toEqual([]);
  expect(tried).toBeGreaterThan(10);
  expect(ANALYSERS.ruby.analyse(["queue = channel.queue(key)\nputs queue"])[0]!.uses).toEqual(["channel", "key"]);
});
