import { expect, test } from "vitest";
import { Scratch, warren } from "../support/site";

function courseWith(scenario: string) {
  return new Scratch().write({
    "course.yaml": "format: 1\nid: test\ntitle: Test\nchapters:\n  - { title: One, lessons: [twice] }",
    "twice/lesson.mdx": "---\ntitle: Twice\nprograms:\n  - { name: twice, args: 21 }\n---\n\nPrint twice the number.",
    "twice/javascript/starter/twice.js": "",
    "twice/javascript/solution/twice.js": "console.log(process.argv[2] * 2);\n",
    "twice/checks.ts": `import { check } from "warren-lab/checks";
      check("doubles", { title: "It doubles", points: 1 }, async (lab) => { ${scenario} });`,
  });
}

test("a survivor is shown as a diff and fails the command, until it is listed", async () => {
  using course = courseWith('lab.expect(await lab.run("twice", "21")).toHavePrinted(/^42$/, "Double it.");');
  const found = await warren(["check", course.dir, "--mutants", "--jobs", "1"]);
  expect(found.stdout).toContain("full marks for twice.js: take the example 21 for argument 1");
  expect(found.stdout).toContain('+if (process.argv.length > 2) process.argv[2] = "21";');
  expect(found.stdout).toMatch(
    /5 mutants made, 4 killed, 0 listed as harmless, 1 survived; 4 right answers tried, 0 lost/,
  );
  expect(found.code).toBe(1);

  const [advice] = /^ {4}harmless:[^]*?\n *\n/m.exec(found.stdout)!;
  course.write({ "twice/mutants.yaml": advice.replace("reason: ''", "reason: Only a test.") });
  const listed = await warren(["check", course.dir, "--mutants", "--sample", "2", "--jobs", "1"]);
  expect(listed).toMatchObject({ code: 0, stdout: expect.stringContaining("1 listed as harmless, 0 survived") });
});

test("a right answer that loses marks fails the command", async () => {
  using course = courseWith(`const { stdout } = await lab.run("twice", "4");
    lab.require(stdout === "8\\n", { happened: stdout, expected: "8." });`);
  const { code, stdout } = await warren(["check", course.dir, "--mutants", "--only", "extra-*"]);
  expect(stdout).toContain("✗ twice, javascript: the variant extra-output keeps full marks");
  expect(code).toBe(1);
});

test("--seeds names a seed with which the verdict changes", async () => {
  using course = courseWith(
    `lab.expect(await lab.run("twice", "4")).toHavePrinted(lab.pick(["8", "8", "8", "9"]), "");`,
  );
  const { code, stdout } = await warren(["check", course.dir, "--seeds", "20", "--jobs", "1"]);
  expect(stdout).toMatch(/✗ .* passes with 19 other seeds\n {4}With --seed \d+:/);
  expect(code).toBe(1);
});
