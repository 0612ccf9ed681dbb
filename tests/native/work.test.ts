import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../cli/find-browser";
import { PACKAGE_DIR } from "../../cli/paths";
import { warren, type Scratch } from "../support/site";
import { RUBY_POSTS, smallCourse } from "./small-course";

const AT_5672 = RUBY_POSTS.replace('ENV.fetch("AMQP_URL")', "");
const course = () =>
  smallCourse("ruby", "main.rb", RUBY_POSTS).write({ "course/post/ruby/starter/main.rb": "# To do\n" });

async function work(scratch: Scratch) {
  const args = ["work", "post", "--language", "ruby", "--course", "course", "--port", "0"];
  const child = spawn(process.execPath, [`${PACKAGE_DIR}/bin/warren.js`, ...args], { cwd: scratch.dir });
  onTestFinished(() => void child.kill());
  const [printed] = await once(child.stdout, "data");
  return { url: /Lesson: (.*)/.exec(String(printed))![1]!, stop: () => (child.kill(), once(child, "exit")) };
}

test("warren work never overwrites, and warren test exits 1 short of full marks", async () => {
  using scratch = course();
  await (await work(scratch)).stop();
  expect(scratch.read("post/main.rb")).toBe("# To do\n");
  expect(await warren(["test", "post"], scratch.dir)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("0 of 2 points"),
  });

  scratch.write({ "post/main.rb": AT_5672, "post/warren.yaml": null });
  const again = await work(scratch);
  expect(scratch.read("post/main.rb")).toBe(AT_5672);
  expect((await warren(["test", "post"], scratch.dir)).stderr).toContain("port 5672, which is in use");
  expect((await warren(["exec", "main", "hello"], scratch.path("post"))).code).toBe(0);
  await again.stop();
  expect(await warren(["test"], scratch.path("post"))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 of 2 points"),
  });
});

test("a missing toolchain is named, with how to install it", async () => {
  using scratch = course().write({ "post/main.rb": "" });
  const { stderr } = await warren(["test", "post", "--lesson", "post", "--course", "course"], scratch.dir, {
    PATH: "",
  });
  expect(stderr).toMatch(/Ruby needs the command ruby.*apt install ruby-bunny/);
});

test("the page checks the folder, and hands in what the grader reads", async () => {
  using scratch = course().write({ "post/main.rb": AT_5672 });
  const { url } = await work(scratch);
  const browser = await chromium.launch({ executablePath: findBrowser() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(100_000);
  await page.goto(url);
  await page.getByRole("button", { name: "Check" }).click();
  await page.getByText("2 of 2 points").waitFor();
  await page.getByRole("button", { name: "Hand in" }).last().click();
  await page.getByLabel("Your name").last().fill("Ana");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save the zip" }).click(),
  ]);
  await download.saveAs(scratch.path("class/ana.zip"));
  const args = [
    "grade",
    "class",
    "--course",
    "course",
    "--lesson",
    "post",
    "--native",
    "--state",
    "state",
    "--format",
    "json",
  ];
  expect(JSON.parse((await warren(args, scratch.dir)).stdout).submissions[0].score).toBe(2);
});
