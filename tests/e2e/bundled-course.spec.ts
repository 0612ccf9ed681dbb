import { openCourse } from "../../cli/course/config";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { expect, expectAccessible, test } from "./fixtures";

test("every bundled lesson can be read on a phone, with no error and no sideways scrolling", async ({ page }) => {
  test.slow();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("./");
  await expect(page.getByRole("link", { name: "Start the first lesson" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Start this path: Build an application" }).click();
  await page.getByRole("link", { name: "Next in “Build an application”" }).click();
  await expect(page).toHaveURL("lessons/webhooks/");
  const needs = page.getByRole("paragraph").filter({ hasText: /^Needs/ });
  await needs.getByRole("link", { name: "Work queues" }).click();
  await needs.getByRole("link", { name: "Hello, queue" }).click();

  for (const slug of openCourse(BUNDLED_COURSE_DIR).slugs) {
    await expect(page).toHaveURL(`lessons/${slug}/`);
    const text = page.getByRole("region", { name: "Lesson", exact: true });
    await expect(text.getByRole("heading", { level: 2 }).first()).toBeVisible();
    // A figure's buttons wake once its broker has accepted its declarations.
    await expect(text.getByRole("button", { name: /^Publish/, disabled: true })).toHaveCount(0);
    for (const part of [text, page.locator("html")]) {
      expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth), slug).toBe(0);
    }
    await text.locator('a[rel="next"]').click();
  }
  await expect(page).toHaveURL("./");
  expect(errors).toEqual([]);
});
