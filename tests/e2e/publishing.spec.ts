import type { FrameLocator, Page, Route } from "@playwright/test";
import { unzipSync } from "fflate";
import { readFileSync } from "node:fs";
import { wheel } from "../packages/registries";
import { buildSite, COMPONENTS_COURSE, hostFolder, Scratch, serveCourse } from "../support/site";
import { expect, test } from "./fixtures";

// Each test here publishes a course of its own.
test.use({ baseURL: undefined, serviceWorkers: "allow" });

const title = (page: Page) => page.getByRole("heading", { level: 1 });
const storedForOffline = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null);

/** Its first lesson names one package, and the course offers another. Two commands of that lesson use them. */
function courseWithPackages() {
  const [named, offered] = [wheel("named", "1.5"), wheel("offered", "2.5")];
  const use = (name: string) =>
    `\`\`\`sh run\npython -c 'import ${name}; print("${name} is", ${name}.VERSION)'\n\`\`\`\n\n`;
  return new Scratch()
    .copy(COMPONENTS_COURSE)
    .write({ [`showcase/${named[0]}`]: named[1], [offered[0]]: offered[1] })
    .edit("course.yaml", "chapters:", `packages: { pypi: [${offered[0]}] }\nchapters:`)
    .edit("showcase/lesson.mdx", "title:", `packages: { pypi: [${named[0]}] }\ntitle:`)
    .edit("showcase/lesson.mdx", "```sh run", `${use("named")}${use("offered")}\`\`\`sh run`);
}

async function usePackage(site: Page | FrameLocator, name: "named" | "offered") {
  await site
    .getByRole("button", { name: "Try in terminal" })
    .nth(name === "named" ? 1 : 2)
    .click();
  await expect(site.getByText(`${name} is ${name === "named" ? "1.5" : "2.5"}`)).toBeVisible({ timeout: 90_000 });
}

test("warren serve shows edits and errors, and keeps the page's state", async ({ page }) => {
  using course = new Scratch().copy(COMPONENTS_COURSE);
  using site = await serveCourse(course.dir);
  await page.goto(`${site.url}lessons/showcase/`);
  const text = page.getByRole("article");
  await text.getByRole("button", { name: "Show hint 1 of 2" }).click();
  await text.getByRole("button", { name: "Try in terminal" }).last().click();
  await expect(page.getByText("parsnip turnip")).toBeVisible();

  course.edit("showcase/lesson.mdx", "## Routing", "A new paragraph.\n\n## Routing");
  await expect(text).toContainText("A new paragraph.");
  course.edit("showcase/lesson.mdx", "A new paragraph.", "<Typo />");
  await expect(page.getByRole("alert").filter({ hasText: /lesson.mdx:\d+ unknown component <Typo>/ })).toBeVisible();
  await expect.poll(site.stderr).toMatch(/lesson.mdx:\d+: unknown component <Typo>/);
  course.edit("showcase/lesson.mdx", "<Typo />", "Mended.").edit("course.yaml", "title: Every", "title: : Every");
  await expect(page.getByRole("alert").filter({ hasText: "course.yaml:3" }).first()).toBeVisible();
  course.edit("course.yaml", "title: : Every", "title: Each");
  course.write({ "showcase/the square.svg": course.read("showcase/the square.svg").replace("40", "50") });

  await expect(page.getByRole("banner")).toContainText("Each component");
  await expect(text).toContainText("Mended.");
  await expect(text.getByRole("img", { name: "An orange square" })).toHaveJSProperty("naturalWidth", 50);
  await expect(page.getByText("has an error")).toHaveCount(0);
  await expect(text).toContainText("Strings can do it.");
  await expect(page.getByText("parsnip turnip")).toBeVisible();
});

test("after one visit to the home page, a lesson and its package work with the server gone", async ({ page }) => {
  using course = courseWithPackages();
  using root = new Scratch();
  await buildSite(course.dir, root.path("course"), "--base-path", "/course");
  {
    using host = await hostFolder(root.dir);
    await page.goto(`${host.url}course/`);
    await storedForOffline(page);
  }
  await page.goto(`${page.url()}lessons/showcase`);
  await page.getByRole("button", { name: "Try in terminal" }).first().click();
  await expect(page.getByText("quiet carrot")).toBeVisible({ timeout: 90_000 });
  await expect(page.getByRole("img", { name: "An orange square" })).toHaveJSProperty("naturalWidth", 40);
  await usePackage(page, "named");
});

test("the offline copy waits until the lesson's language has loaded, and keeps a package once it is used", async ({
  page,
  context,
}) => {
  using course = courseWithPackages();
  using root = new Scratch();
  await buildSite(course.dir, root.dir);
  using host = await hostFolder(root.dir);
  const held = new Promise<Route>((resolve) => void page.route("**/snapshot.bin", resolve, { times: 1 }));
  await page.clock.install();
  await page.goto(`${host.url}lessons/showcase/`);
  const download = await held;
  await page.clock.fastForward("01:00");
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  await download.continue();
  await storedForOffline(page);

  const stored = () =>
    page.evaluate(async () =>
      (await (await caches.open((await caches.keys())[0]!)).keys()).map(({ url }) => url).join(),
    );
  expect(await stored()).not.toContain("/offered-");
  await usePackage(page, "offered");
  host[Symbol.dispose]();
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await usePackage(page, "offered");
});

test("a new version arrives whole, and interrupts nobody", async ({ page }) => {
  using course = new Scratch().copy(COMPONENTS_COURSE);
  using root = new Scratch();
  using host = await hostFolder(root.dir);
  const publish = (from: string, to: string) => buildSite(course.edit("questions/lesson.mdx", from, to).dir, root.dir);
  await publish("title: Questions", "title: First");
  await page.goto(`${host.url}lessons/questions/`);
  await storedForOffline(page);

  await test.step("half an upload changes nothing", async () => {
    const data = "course/lessons/questions.json";
    const old = root.read(data);
    await publish("title: First", "title: Second");
    const fresh = root.read(data);
    root.write({ [data]: old });
    const outcome = await page.evaluate(async () => {
      const worker = (await (await navigator.serviceWorker.ready).update()).installing!;
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
      return worker.state;
    });
    expect(outcome).toBe("redundant");
    root.write({ [data]: fresh });
  });

  await test.step("a page that has just been opened switches by itself", async () => {
    await page.reload();
    await expect(title(page)).toHaveText("Second");
  });

  await test.step("a page in use is asked first", async () => {
    await page.getByRole("textbox").pressSequentially("My answer");
    await publish("title: Second", "title: Third");
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(page.getByText("A new version of this course is ready")).toBeVisible();
    await expect(title(page)).toHaveText("Second");
    await page.getByRole("button", { name: "Update" }).click();
    await expect(title(page)).toHaveText("Third");
    await expect(page.getByRole("textbox")).toHaveValue("My answer");
    await expect.poll(() => page.evaluate(() => caches.keys())).toHaveLength(1);
  });

  await test.step("a course that is taken down gives its address back", async () => {
    root.write({ "service-worker.js": null, "lessons/questions/index.html": "<h1>Another site</h1>" });
    await page.reload();
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
    await page.reload();
    await expect(title(page)).toHaveText("Another site");
  });
});

test("on a static host, only a WebContainer lesson is cross-origin isolated", async ({ page }) => {
  using course = new Scratch()
    .copy(COMPONENTS_COURSE)
    .edit("questions/lesson.mdx", "summary:", "runtime: webcontainer\nsummary:");
  using root = new Scratch();
  await buildSite(course.dir, root.dir);
  using host = await hostFolder(root.dir);
  await page.goto(`${host.url}lessons/questions/`);
  await page.waitForFunction(() => crossOriginIsolated);
  await page.getByRole("link", { name: "Previous lesson" }).click();
  await expect(title(page)).toHaveText("Showcase");
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
});

const LEARNING_SYSTEM = `<!DOCTYPE html><script>
  const model = { "cmi.core.score.raw": "", "cmi.core.lesson_status": "not attempted" };
  var sessions = [], committed = {};
  var API = {
    LMSInitialize: () => (sessions.push("open"), "true"),
    LMSFinish: () => (sessions.push("closed"), "true"),
    LMSGetValue: (element) => model[element] ?? "",
    LMSSetValue: (element, value) => ((model[element] = value), "true"),
    LMSCommit: () => ((committed = { ...model }), "true"),
  };
</script><iframe src="content/7 b/scorm.html" width="1340" height="740"></iframe>`;

test("a SCORM package runs at any address, has its packages, and reports progress and score", async ({ page }) => {
  using source = courseWithPackages();
  using root = new Scratch().write({ "index.html": LEARNING_SYSTEM });
  await buildSite(source.dir, root.path("course.zip"), "--scorm");
  const entries = Object.entries(unzipSync(readFileSync(root.path("course.zip"))));
  root.write(Object.fromEntries(entries.map(([name, bytes]) => [`content/7 b/${name}`, bytes])));
  using host = await hostFolder(root.dir);
  const failures: string[] = [];
  page.on("request", (request) => /^http.*\/content\/.*\/$/.test(request.url()) && failures.push(request.url()));
  page.on("pageerror", (error) => failures.push(error.message));

  // Moodle marks a session that ends with no status as completed, so there is one before the course loads.
  await page.route("**/content/*/index.html", (route) => route.fulfill({ body: "" }), { times: 1 });
  await page.goto(host.url);
  expect(await page.evaluate("committed")).toMatchObject({ "cmi.core.lesson_status": "incomplete" });

  await page.reload();
  const course = page.frameLocator("iframe").frameLocator("iframe");
  await course.getByRole("link", { name: "Start the first lesson" }).click();
  await usePackage(course, "named");
  await course.getByRole("banner").getByText("JavaScript").click();
  await course.getByRole("button", { name: "Try in terminal" }).first().click();
  await expect(course.getByText("quiet carrot")).toBeVisible();

  await course.getByRole("link", { name: "Next lesson" }).click();
  await course.getByLabel("fanout").check();
  await course.getByLabel("topic").check();
  await course.getByRole("button", { name: "Check", exact: true }).click();
  await expect
    .poll(() => page.evaluate("committed"))
    .toMatchObject({ "cmi.core.score.raw": "50", "cmi.core.lesson_status": "incomplete" });

  await page.locator("iframe").evaluate((frame: HTMLIFrameElement) => (frame.src = "about:blank"));
  await expect.poll(() => page.evaluate("sessions")).toEqual(["open", "closed"]);
  expect(failures).toEqual([]);
});
