import { expect, test, type Browser } from "@playwright/test";
import { CLASS_COURSE, runClass } from "../class/support";
import { GREET } from "../grading/classes";
import { Scratch } from "../support/site";
import { Workbench } from "./workbench";

async function visit(browser: Browser, link: string) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(link);
  return new Workbench(page);
}

async function join(browser: Browser, link: string, name: string) {
  const bench = await visit(browser, link);
  await bench.page.getByLabel("Your name").fill(name);
  await expect(bench.page.getByText("Your instructor can see")).toBeVisible();
  await bench.button("Join").click();
  await expect(bench.button(`${name}: Saved`)).toBeVisible();
  return bench;
}

async function handIn(bench: Workbench) {
  await bench.button("Hand in").click();
  await bench.dialog.getByRole("button", { name: "Hand in" }).click();
  await expect(bench.dialog.getByRole("status")).toContainText(/Your receipt is \w{4}-/);
  await bench.page.keyboard.press("Escape");
}

test("three students and an instructor, from joining to a gradebook", async ({ browser }) => {
  // With two languages, the header is as full as it gets.
  using course = new Scratch().write(CLASS_COURSE).edit("course.yaml", "[javascript]", "[javascript, python]");
  using data = new Scratch();
  const server = await runClass(course.dir, data.dir, "--jobs", "1");
  try {
    const teacher = await visit(browser, server.instructor);
    const ana = await join(browser, server.students, "Ana");
    const ben = await join(browser, server.students, "<i>Ben</i>");
    const cy = await join(browser, server.students, "Cy");

    await test.step("the board shows a failed check, and replays it", async () => {
      await ben.page.goto(`${server.origin}/lessons/greet/`);
      await ben.enter("send.js", GREET.right.replace("argv[2]", "argv[2] + 1"));
      await ben.check("failed");
      await expect(teacher.page.getByRole("region", { name: "Failing now" })).toContainText("It sends its argument");
      await teacher.button("<i>Ben</i>, Greeting: 0/2").click();
      await expect(teacher.dialog).toContainText("argv[2] + 1");
      await teacher.button("Replay").click();
      await expect(teacher.count("greetings", "ready")).toHaveText("1");
      await teacher.page.keyboard.press("Escape");
      await ben.enter("send.js", GREET.lowerCase);
      await handIn(ben);
      await ben.page.close();
    });

    await test.step("what is written offline follows a student to another device", async () => {
      await cy.page.goto(`${server.origin}/lessons/exam/`);
      await cy.page.getByRole("radio", { name: "The exchange" }).check();
      await cy.page.context().setOffline(true);
      await cy.page.getByRole("textbox", { name: "Why acknowledge late?" }).fill("A crash loses nothing.");
      await expect(cy.button("Cy: Offline")).toBeVisible();
      await cy.page.context().setOffline(false);
      await cy.button("Cy: Saved").click();
      const phone = await visit(browser, await cy.page.getByLabel("Your personal link").inputValue());
      await phone.page.setViewportSize({ width: 360, height: 740 });
      await expect(phone.button("Cy: Saved")).toBeVisible();
      const [lessons, search] = await Promise.all(
        ["Lessons", "Search"].map((name) => phone.button(name).boundingBox()),
      );
      expect(lessons!.x + lessons!.width, "the header's buttons overlap").toBeLessThanOrEqual(search!.x);
      await phone.page.goto(`${server.origin}/lessons/exam/`);
      await expect(phone.page.getByRole("textbox", { name: "Why acknowledge late?" })).toHaveValue(
        "A crash loses nothing.",
      );
      await handIn(phone);
    });

    await ana.page.goto(`${server.origin}/lessons/greet/`);
    await ana.enter("send.js", GREET.right);
    await handIn(ana);

    await test.step("the instructor marks, releases and exports", async () => {
      await teacher.tab("Marks").click();
      await expect(teacher.page.getByRole("row", { name: "Ana" })).toContainText("3 / 3");
      await teacher.button("Release marks").click();
      await teacher.page.getByLabel("Lesson", { exact: true }).selectOption("exam");
      await teacher.tab("Written answers").click();
      await teacher.page.getByLabel("Points").fill("2.5");
      await teacher.button("Save").click();
      await expect(teacher.page.getByText("1 of 1 marked")).toBeVisible();
      await teacher.tab("Export and import").click();
      await teacher.page.getByRole("combobox", { name: /^For\b/ }).selectOption("The whole course");
      const csv = (await teacher.download(() => teacher.button("Export").click())).buffer.toString();
      for (const row of ["Ana,graded,3,8,3,0", "<i>Ben</i>,graded,2,8,2,0", "Cy,graded,4.5,8,0,4.5"])
        expect(csv).toContain(row);
    });

    await ana.button("Ana: Saved").click();
    await expect(ana.dialog).toContainText("3 of 3 points");
  } finally {
    await Promise.all(browser.contexts().map((context) => context.close()));
    await server.end();
  }
});
