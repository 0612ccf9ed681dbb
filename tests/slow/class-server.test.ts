import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLASS_COURSE, runClass, Visitor } from "../class/support";
import { GREET } from "../grading/classes";
import { Scratch, warren } from "../support/site";

test("what was acknowledged survives kill -9, and the course is published again under the class", async () => {
  using course = new Scratch().write(CLASS_COURSE);
  using data = new Scratch();
  let server = await runClass(course.dir, data.dir, "--jobs", "1");
  onTestFinished(() => server.end());
  const visitor = () => new Visitor((address, init) => fetch(server.origin + address, init));
  const instructor = await visitor().teach(server.instructor);
  const ana = await visitor().join(server.students, "Ana");
  const score = async () => (await instructor.json("GET", "/class/instructor/lessons/greet/marks"))[0].score;

  await ana.handIn("greet", { "send.js": GREET.lowerCase });
  const acknowledged: string[] = [];
  const saves = Array.from({ length: 60 }, async (_, index) => {
    const key = `file/greet/javascript/${index}.txt`;
    await ana.save({ [key]: { content: key } });
    if (acknowledged.push(key) === 20) await server.end("SIGKILL");
  });
  await Promise.allSettled(saves);

  server = await runClass(course.dir, data.dir, "--jobs", "1");
  expect(Object.keys((await ana.save({})).changes.entries)).toEqual(expect.arrayContaining(acknowledged));
  await expect.poll(score, { timeout: 90_000, interval: 200 }).toBe(2);

  course.edit("greet/lesson.mdx", "Send it.", "<Unknown />");
  await expect(instructor.json("POST", "/class/instructor/publish")).rejects.toThrow("Unknown");
  course.edit("greet/lesson.mdx", "<Unknown />", "Send it now.").edit("greet/checks.ts", "points: 2", "points: 5");
  await instructor.json("POST", "/class/instructor/publish");
  expect(await (await ana.ask("GET", "/course/lessons/greet.json")).text()).toContain("Send it now.");
  await expect.poll(score, { timeout: 90_000, interval: 200 }).toBe(5);

  for (const name of readdirSync(data.path("published"))) {
    const folder = data.path(`published/${name}/site/course`);
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".json"));
    for (const file of files)
      expect(readFileSync(path.join(folder, file), "utf8")).not.toMatch(/keeps-case|model solution|nothing is lost/);
  }
  for (const address of [
    "/lessons.json",
    "/..%2flessons.json",
    "/..%2f..%2f..%2fclass.sqlite",
    "/class/assets/..%2f..%2fcli/class.js",
  ]) {
    expect((await ana.ask("GET", address)).status, address).toBe(404);
  }

  expect((await warren(["class", "--data", data.dir, "--backup", data.path("copy.sqlite")])).code).toBe(0);
  expect(readFileSync(data.path("copy.sqlite")).includes(acknowledged[0]!)).toBe(true);
}, 400_000);
