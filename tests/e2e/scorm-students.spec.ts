import { unzipSync } from "fflate";
import { readFileSync, renameSync } from "node:fs";
import { buildSite, COMPONENTS_COURSE, hostFolder, Scratch } from "../support/site";
import { expect, test } from "./fixtures";

const LEARNING_SYSTEM = `<!DOCTYPE html><iframe width="1340" height="740"></iframe><script>
  const asked = new URLSearchParams(location.search);
  const model = { "cmi.core.student_id": asked.get("id"), "cmi.core.lesson_status": asked.get("status") };
  const done = () => "true";
  var API = { LMSInitialize: done, LMSFinish: done, LMSSetValue: done, LMSCommit: done, LMSGetValue: (name) => model[name] ?? "" };
  document.querySelector("iframe").src = asked.get("upload") + "/scorm.html";
</script>`;

test("in a SCORM package, students who share a browser each have their own work", async ({ page }) => {
  using root = new Scratch().write({ "index.html": LEARNING_SYSTEM });
  await buildSite(COMPONENTS_COURSE, root.path("course.zip"), "--scorm");
  const entries = Object.entries(unzipSync(readFileSync(root.path("course.zip"))));
  root.write(Object.fromEntries(entries.map(([name, bytes]) => [`1/${name}`, bytes])));
  using host = await hostFolder(root.dir);
  const course = page.frameLocator("iframe").frameLocator("iframe");
  const writing = course.getByRole("textbox");
  async function launch(id: string, status: string, upload = "1") {
    await page.goto(`${host.url}?${new URLSearchParams({ id, status, upload })}`);
    await course.getByRole("link", { name: "Questions" }).first().click();
  }

  await page.goto(`${host.url}1/icon.svg`);
  const { id } = JSON.parse(root.read("1/course/course.json"));
  await page.evaluate(
    (key) => localStorage.setItem(key, '"From 0.1.0"'),
    `warren:1:["/0","${id}"]:answer/questions/why-ack-late`,
  );
  await launch("ben", "not attempted");
  await expect(course.getByRole("button", { name: "It is mine" })).toBeVisible();
  await expect(writing).toHaveValue("");
  await writing.fill("Ben's");

  await launch("ben", "incomplete");
  await expect(writing).toHaveValue("Ben's");

  await launch("ana", "incomplete");
  await expect(writing).toHaveValue("From 0.1.0");

  // A package that is uploaded again gets another address.
  renameSync(root.path("1"), root.path("2"));
  await launch("ben", "incomplete", "2");
  await expect(writing).toHaveValue("Ben's");
});
