// What a student sees is what is checked, handed in, graded and reported.

import { readFileSync } from "node:fs";
import { gradeAsJson } from "../grading/classes";
import { buildSite, COMPONENTS_COURSE, hostFolder, Scratch, warren } from "../support/site";
import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

const SHOUT = 'require("./voice.js").say(process.argv[2].toUpperCase());';
const VOICE = "exports.say = console.log;";

async function handIn(bench: Workbench, standing: string) {
  await bench.button("Hand in").click();
  await expect(bench.dialog.getByRole("listitem").first()).toContainText(standing);
  await bench.dialog.getByLabel("Your name").fill("Ana");
  const { buffer } = await bench.download(() => bench.button("Download the file").click());
  await bench.page.keyboard.press("Escape");
  return buffer;
}

test("the editor, Check, Hand in, the grader and an export agree on what the work is", async ({ page, browser }) => {
  using course = new Scratch().copy(COMPONENTS_COURSE).write({ "showcase/javascript/starter/voice.js": VOICE });
  using site = new Scratch();
  using handedIn = new Scratch();
  await buildSite(course.dir, site.dir);
  using host = await hostFolder(site.dir);
  const bench = new Workbench(page);
  const headline = bench.results.getByRole("status");
  await bench.open(`${host.url}lessons/showcase/`);

  await test.step("a mark outlasts a reload, but not a change to any file", async () => {
    await expect(bench.button("Save backup")).toBeHidden();
    await bench.enter("shout.js", SHOUT);
    await bench.check("1 of 1 points");
    await page.reload();
    await expect(headline).toContainText("1 of 1 points All checks passed");
    await bench.enter("words.txt", "spoilt");
    await expect(headline).toContainText("Changed since Check");
    await handIn(bench, "Changed since Check");
  });

  await test.step("a deleted helper is missing from Check and from the hand-in", async () => {
    await bench.tab("voice.js").click();
    await bench.button("Delete file").click();
    await bench.check("0 of 1 points");
    handedIn.write({ "class/deleted.warren.json": await handIn(bench, "0 of 1 points") });
    await bench.button("Undo").click();
    await bench.check("1 of 1 points");
  });

  await test.step("a given file that the instructor mends is handed in mended", async () => {
    course.write({ "showcase/javascript/starter/voice.js": `${VOICE} // mended` });
    await buildSite(course.dir, site.dir);
    await page.goto(`${host.url}lessons/questions/`);
    handedIn.write({ "class/mended.warren.json": await handIn(bench, "Changed since Check") });
    expect(handedIn.read("class/mended.warren.json")).toContain("// mended");
  });

  await test.step("only a marked answer makes a mark stale, and only a locked prediction is judged", async () => {
    await page.getByLabel("fanout").check();
    await bench.check("0 of 2 points");
    await page.getByLabel("The queue is made.").check();
    await page.reload();
    await expect(bench.button("Lock in my prediction")).toBeEnabled();
    await expect(headline).toContainText("0 of 2 points 1 of 1 checks failed");
    await bench.button("Lock in my prediction").click();
    await page.getByLabel("topic").check();
    await expect(headline).toContainText("Changed since Check");
    await bench.check("2 of 2 points");
  });

  await test.step("a backup brings everything to another browser, and overwrites nothing newer", async () => {
    await expect(page.getByText("This browser may delete your work")).toBeInViewport();
    const file = { ...(await bench.download(() => bench.button("Save backup").click())), mimeType: "application/json" };
    await expect(bench.button("Save backup")).toBeHidden();
    handedIn.write({ "class/exported.warren.json": file.buffer });
    const importInto = async ({ page, dialog }: Workbench) => {
      await page.getByRole("button", { name: "My work" }).click();
      await dialog.locator('input[type="file"]').setInputFiles(file);
      await expect(dialog).toContainText("Imported");
      await page.keyboard.press("Escape");
    };
    await page.getByLabel("topic").uncheck();
    await importInto(bench);
    await expect(page.getByLabel("topic")).not.toBeChecked();
    await expect(bench.button("Save backup")).toBeVisible();

    const other = new Workbench(await browser.newPage());
    await other.page.goto(page.url());
    await importInto(other);
    await expect(other.page.getByRole("radio", { name: "JavaScript" })).toBeChecked();
    await expect(other.page.getByText("Not what happens")).toBeVisible();
    await expect(other.results.getByRole("status")).toContainText("2 of 2 points All checks passed");
    await other.page.close();
  });

  await test.step("the grader and its report take the same files", async () => {
    const { lessons, course: about } = JSON.parse(handedIn.read("class/deleted.warren.json"));
    const version1 = { format: "warren-work", version: 1, course: about, lessons };
    handedIn.write({ "class/version-1.warren.json": JSON.stringify(version1), "class/loose/shout.js": SHOUT });
    const options = ["class", "--course", course.dir, "--lesson", "showcase", "--state", "state", "--jobs", "1"];
    const { results } = await gradeAsJson(options, handedIn.dir);
    const passed = results.submissions.map(({ entry, checks }) => [entry.split(".")[0], checks[0]?.passed]);
    expect(Object.fromEntries(passed)).toEqual({
      deleted: false,
      mended: true,
      exported: true,
      "version-1": true,
      loose: true,
    });
    const { stdout } = await warren(["grade", ...options, "--format", "html"], handedIn.dir);
    expect(stdout).toMatch(/<summary>words.txt<\/summary><pre[^>]*><span>spoilt/);
  });
});

test("what version 0.1.0 saved in the browser opens, with its mark and its earlier versions", async ({ page }) => {
  const bench = new Workbench(page);
  await page.goto("icon.svg");
  const stored = JSON.parse(readFileSync("tests/fixtures/version-1/local-storage.json", "utf8"));
  await page.evaluate((items) => void Object.assign(localStorage, items), stored);
  await page.goto("glossary/");
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);

  await page.goto("lessons/hello-queue/");
  await expect(bench.results).toContainText("10 of 10 points At your last Check");
  await bench.menu("Earlier versions");
  await bench.button("Restore").click();
  await expect(bench.code).toContainText("my own work");
  await expect(bench.results).toContainText("Changed since Check");
});

test("a site can be installed, and a browser that promises to keep it is not nagged", async ({ page, context }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Boolean((document.title = "asked"));
  });
  await page.goto("lessons/hello-queue/");
  await page.getByRole("region", { name: "Lesson" }).getByRole("radio").first().check();
  await expect(page).toHaveTitle("asked");
  await expect(page.getByRole("button", { name: "Save backup" })).toBeHidden();

  const devtools = await context.newCDPSession(page);
  const { errors, data, url } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const { icons, display } = JSON.parse(data!);
  expect(display).toBe("standalone");
  for (const { src } of icons) await expect(await page.request.get(new URL(src, url).href)).toBeOK();
});
