import { Scratch } from "../support/site";

/** One lesson, whose program `main` must publish its argument to the queue `box`. */
export function smallCourse(language: string, file: string, solution: string, moreYaml = "") {
  return new Scratch().write({
    "course/course.yaml": `format: 1\nid: small\ntitle: Small\n${moreYaml}chapters:\n  - { title: All, lessons: [post] }\n`,
    "course/post/lesson.mdx": "---\ntitle: Post\nprograms: [main]\n---\n\nPost it.\n",
    "course/post/checks.ts": `import { check } from "warren-lab/checks";
      check("posts", { title: "It posts", points: 2 }, async (lab) => {
        const word = lab.word();
        lab.broker.declareQueue("box");
        const main = await lab.run("main", word);
        lab.require(main.stdout === "", { happened: main.stdout.trim(), expected: "silence." });
        lab.expectQueue("box").toHold([word], "Publish it.");
      });`,
    [`course/post/${language}/solution/${file}`]: solution,
  });
}

export const RUBY_POSTS = `require "bunny"
connection = Bunny.new(ENV.fetch("AMQP_URL")).start
connection.create_channel.basic_publish(ARGV[0], "", "box")
connection.close
`;
