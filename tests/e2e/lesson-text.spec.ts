import { COMPONENTS_COURSE } from "../support/site";
import { expect, expectAccessible, test } from "./fixtures";

test.use({ course: COMPONENTS_COURSE });

test("a lesson's text follows the language, and drives the workbench", async ({ page }) => {
  await page.goto("lessons/showcase/");
  const text = page.getByRole("article");
  await expect(text).toContainText("call print. Mind the indentation.");
  await expect(text).toContainText("python shout.py carrot");

  await page.getByRole("banner").getByText("JavaScript").click();
  await expect(text).toContainText("node shout.js carrot");
  await expect(text).not.toContainText(/indentation|sys\.argv/);

  await text.getByRole("button", { name: "Try in terminal" }).first().click();
  await expect(page.getByText("quiet carrot")).toBeVisible();
  await text.getByRole("button", { name: "Open in editor" }).click();
  await expect(page.locator(".monaco-editor").first()).toContainText("peeked");

  await text.getByRole("button", { name: "burrows" }).click();
  await expect(text.getByText("A hole that a rabbit digs.")).toBeVisible();
  await page.keyboard.press("Escape");

  await expect(text.getByRole("img", { name: "An orange square" })).toHaveJSProperty("naturalWidth", 40);
  const words = await page.request.get((await text.getByRole("link", { name: "the words" }).getAttribute("href"))!);
  expect(await words.text()).toBe("parsnip turnip\n");

  await text.getByRole("button", { name: "Show hint 1 of 2" }).click();
  await expect(text).toContainText("Strings can do it.");
  await expect(text).not.toContainText("The method's name");
});

test("live figures route as the broker does", async ({ page }) => {
  await page.goto("lessons/showcase/");
  const text = page.getByRole("article");
  const ready = (queue: string) => text.locator(`[data-queue="${queue}"] [data-count="ready"]`);
  await expect(text.locator('[data-producer="by hand"]')).toBeVisible();
  await text.getByRole("button", { name: "Publish app.error" }).click();
  await text.getByRole("button", { name: "Publish app.info" }).click();
  await expect(ready("everything")).toHaveText("2");
  await expect(ready("errors")).toHaveText("1");
  await text.getByRole("button", { name: "Start again" }).click();
  await expect(ready("everything")).toHaveText("0");

  await expect(text.getByText("Matches", { exact: true })).toHaveCount(1);
  const key = text.getByLabel("Routing key", { exact: true });
  await key.fill("a.key.that.is.too.long.for.one.line.".repeat(4));
  expect(
    await key.evaluate((field) => [field.scrollWidth - field.clientWidth, field.scrollHeight - field.clientHeight]),
  ).toEqual([0, 0]);
  await key.fill("app.error");
  await expect(text.getByText("Matches", { exact: true })).toHaveCount(2);
  await text.getByRole("button", { name: "Add a binding" }).click();
  await page.keyboard.type("#");
  await expect(text.getByText("It fits 3 of 3.")).toBeVisible();
  await text.getByRole("button", { name: "Remove binding 1" }).click();
  await expect(text.getByText("It fits 2 of 2.")).toBeVisible();
  await expectAccessible(page);
});

test("questions explain, survive a reload, and count as progress", async ({ page }) => {
  await page.goto("lessons/questions/");
  const text = page.getByRole("article");
  await text.getByLabel("The queue is made.").check();
  await expect(text).not.toContainText("Only a declaration");
  await text.getByRole("button", { name: "Lock in my prediction" }).click();
  await expect(text).toContainText("Only a declaration makes one.");
  await expect(text.getByLabel("The message is dropped.")).toBeDisabled();

  for (const [choice, verdict] of Object.entries({ fanout: "there is more", topic: "That's right." })) {
    await text.getByLabel(choice).check();
    await text.getByRole("button", { name: "Submit answer" }).click();
    await expect(text).toContainText(verdict);
  }
  await text.getByLabel("5672", { exact: true }).check();
  await expect(text).toContainText("It is marked after you hand in.");

  const compare = text.getByRole("button", { name: "Compare with a model answer" });
  await expect(compare).toBeDisabled();
  await text.getByRole("textbox").pressSequentially("To be safe");
  await compare.click();
  await expect(text).toContainText("So that a crash loses nothing.");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Use the dark theme" }).click();

  await page.reload();
  await expect(text.getByRole("textbox")).toHaveValue("To be safe");
  await expect(text).toContainText("That's right.");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Check", exact: true }).click();
  await page.getByRole("button", { name: "Lessons" }).click();
  await expect(page.getByRole("link", { name: /done.*Questions/ })).toBeVisible();
  await page.goto("./");
  await expect(page.getByText("1 of 2 done")).toBeVisible();
  await expect(page.getByRole("link", { name: "Resume: Showcase" })).toBeVisible();
  await expectAccessible(page);
});

test("a student finds their way by links, history and search", async ({ page }) => {
  await page.goto("./");
  await expect(page).toHaveTitle("Every component");
  await page.getByRole("link", { name: "Start the first lesson" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Showcase");

  const loads: string[] = [];
  page.on("request", (request) => /document/.test(request.resourceType()) && loads.push(request.url()));
  page.on("response", (response) => response.status() >= 400 && loads.push(response.url()));
  await page.getByRole("link", { name: "a later heading" }).click();
  await expect(page.getByRole("heading", { name: "In writing" })).toBeInViewport();
  await expect(page).toHaveTitle("Questions · Every component");
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Showcase");
  expect(loads, "moving between lessons keeps the page, and so its runtimes").toEqual([]);

  await page.keyboard.press("/");
  await page.getByLabel("Words to find").fill("capitls");
  await expect(page.getByRole("dialog").getByRole("link")).toHaveText(/Shout Showcase.*in capitals/);
  await expectAccessible(page);
  await page.getByLabel("Words to find").fill("rabbit digs");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("term").filter({ hasText: "burrow" })).toBeInViewport();
  await expectAccessible(page);
});

test("a failed download says so, and a reload mends it", async ({ page }) => {
  await page.route("**/questions.json*", (route) => route.abort());
  await page.goto("lessons/questions/");
  await expect(page.getByRole("heading", { name: "The lesson could not be downloaded" })).toBeVisible();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Questions");
});
