// Hosts and authors that do not do as the docs expect.

import type { Page } from "@playwright/test";
import { renameSync, symlinkSync } from "node:fs";
import { buildSite, COMPONENTS_COURSE, hostFolder, Scratch, serveCourse } from "../support/site";
import { expect, test } from "./fixtures";

test.use({ baseURL: undefined, serviceWorkers: "allow" });

const title = (page: Page) => page.getByRole("heading", { level: 1 });

/** A tenth of a second of silence. */
function wave() {
  const header = "524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000";
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(800, 128)]);
}

test("a site says when it is stored, updates past a host's meddling, and plays sound offline", async ({ page }) => {
  const media = '<audio src="beep.wav" controls />\n\n<img alt="Sharp" srcSet="the%20square.svg 2x" />\n\n';
  using course = new Scratch().copy(COMPONENTS_COURSE).write({ "showcase/beep.wav": wave() });
  course.edit("showcase/lesson.mdx", "## Routing", `${media}## Routing`);
  using root = new Scratch();
  const publish = (from: string, to: string) =>
    buildSite(course.edit("showcase/lesson.mdx", from, to).dir, root.path("c"), "--base-path", "/c");
  {
    using host = await hostFolder(root.dir);
    await publish("title: Showcase", "title: First");
    await page.goto(`${host.url}c/lessons/showcase/`);
    await expect(page.getByText("Ready for offline use")).toBeVisible({ timeout: 90_000 });

    await publish("title: First", "title: Second");
    const data = "c/course/lessons/showcase.json";
    root.write({ "c/course/search.json": null, [data]: `${root.read(data)}\n` });
    await page.getByRole("article").evaluate((article) => article.lastElementChild!.scrollIntoView());
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(page.getByText("A new version of this course is ready")).toBeVisible();
    await expect(title(page)).toHaveText("First");
    await page.getByRole("button", { name: "Update" }).click();
    await expect(title(page)).toHaveText("Second");
    await page.goto(`${host.url}c/`);
    await expect(page.getByText("Partly stored")).toBeVisible();
  }
  await page.goto(`${page.url()}lessons/showcase/`);
  await expect(title(page)).toHaveText("Second");
  await expect(page.locator("audio")).toHaveJSProperty("duration", 0.1);
  await expect(page.getByRole("img", { name: "Sharp" })).toHaveJSProperty("naturalWidth", 20);

  using elsewhere = await hostFolder(root.path("c"));
  await page.goto(`${elsewhere.url}lessons/showcase/`);
  await expect(page.getByText("built for /c/, and is hosted at /.")).toContainText("without --base-path");
});

test("warren serve follows symbolic links, and lets go of a renamed lesson", async ({ page }) => {
  using course = new Scratch().copy(COMPONENTS_COURSE);
  using links = new Scratch();
  symlinkSync(course.dir, links.path("course"));
  renameSync(course.path("questions"), links.path("questions"));
  symlinkSync(links.path("questions"), course.path("questions"));
  using site = await serveCourse(links.path("course"));
  await page.goto(`${site.url}lessons/questions/`);
  await expect(title(page)).toHaveText("Questions");
  links.edit("questions/lesson.mdx", "title: Questions", "title: Edited");
  await expect(title(page)).toHaveText("Edited");

  renameSync(course.path("questions"), course.path("quiz"));
  course.edit("course.yaml", "questions", "quiz");
  await expect(title(page)).toHaveText("This lesson is no longer in the course");
});
