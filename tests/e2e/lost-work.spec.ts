import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

const LESSON = "lessons/hello-queue/";
const MINE = 'console.log("my own work");';

test("a reload during a run and a check, or a closed tab, loses nothing", async ({ page, context }) => {
  const bench = new Workbench(page);
  await bench.open(LESSON);
  await bench.enter("send.js", `${MINE}\nwhile (true) {}`);
  await bench.button("Run").click();
  await bench.button("Check").click();
  await expect(bench.results).toContainText("Checking");
  await page.reload();
  await expect(bench.code).toContainText(MINE);

  await bench.enter("send.js", "// typed");
  await page.keyboard.type("-last");
  await page.close();
  const next = new Workbench(await context.newPage());
  await next.page.goto(LESSON);
  await expect(next.code).toContainText("// typed-last");
});

test("two tabs follow each other", async ({ page, context }) => {
  const [first, second] = [new Workbench(page), new Workbench(await context.newPage())];
  await first.open(LESSON);
  await second.page.goto(LESSON);
  await first.enter("send.js", MINE);
  await expect(second.code).toContainText(MINE);
  await second.enter("receive.js", "// from the second");
  await second.type(1, "node send.js");
  await expect(second.terminal(1)).toContainText("my own work");

  await expect(first.code).toContainText(MINE);
  await first.tab("receive.js").click();
  await expect(first.code).toContainText("// from the second");
});

test("Reset and the solution keep the code as an earlier version", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open(LESSON);
  await bench.enter("send.js", MINE);
  await bench.button("Reset").click();
  await expect(bench.code).toContainText("import amqp");
  await bench.button("Undo").click();
  await expect(bench.code).toContainText(MINE);

  await bench.button("Solution").click();
  await expect(bench.dialog).toContainText("process.argv");
  await bench.button("Keep my code").click();
  await expect(bench.code).toContainText(MINE);
  await bench.button("Solution").click();
  await bench.button("Use the solution").click();
  await expect(bench.code).toContainText("process.argv");

  await page.reload();
  await bench.menu("Earlier versions");
  await bench.dialog.getByRole("radio", { name: "Before the solution" }).check();
  await bench.button("Restore").click();
  await expect(bench.code).toContainText(MINE);
});

test("the tabs and the shell see the same files, and neither deletes one for good", async ({ page }) => {
  const bench = new Workbench(page);
  const name = async (button: string, path: string) => {
    await bench.button(button).click();
    await page.getByRole("textbox", { name: "File name" }).fill(path);
    await page.keyboard.press("Enter");
  };
  await bench.open(LESSON);
  await name("New file", "send.js");
  await expect(bench.dialog).toContainText("already a file");
  await page.keyboard.press("Escape");
  await name("New file", "draft.js");
  await expect(page.getByRole("textbox", { name: "Code of draft.js" })).toBeFocused();
  await bench.enter("draft.js", MINE);
  await name("Rename file", "it's mine.js");
  await bench.button("Run").click();
  await expect(bench.terminal(1)).toContainText("my own work");

  await bench.type(2, "echo from the shell > note.txt; rm it*");
  await expect(bench.tab("it's mine.js")).toBeHidden();
  await bench.tab("note.txt").click();
  await expect(bench.code).toContainText("from the shell");
  await bench.button("Delete file").click();
  await bench.type(2, "cat note.txt");
  await expect(bench.terminal(2)).toContainText("No such file");

  await bench.menu("Earlier versions");
  await bench.dialog.getByRole("radio", { name: "Before a command" }).check();
  await bench.button("Restore").click();
  await expect(bench.tab("it's mine.js")).toBeVisible();
});

test("a full storage is reported at once, and Export carries the work to another browser", async ({
  page,
  browser,
  siteUrl,
}) => {
  const bench = new Workbench(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(siteUrl).origin, quotaSize: 1 });
  await bench.open(LESSON);
  await bench.enter("send.js", MINE);
  await expect(page.getByRole("alert").filter({ hasText: "not being saved" })).toContainText("full");
  const { name, buffer } = await bench.download(() => bench.button("Export now").click());

  const other = new Workbench(await browser.newPage());
  await other.open(page.url());
  await other.button("My work").click();
  const picker = other.dialog.locator('input[type="file"]');
  await picker.setInputFiles({ name, mimeType: "application/json", buffer: buffer.subarray(0, 50) });
  await expect(other.dialog).toContainText("cut short");
  await picker.setInputFiles({ name, mimeType: "application/json", buffer });
  await expect(other.code).toContainText(MINE);
  await other.page.close();
});

test("a blocked storage is reported before any typing, and the lesson still works", async ({ page }) => {
  await page.addInitScript(() => {
    for (const storage of ["localStorage", "indexedDB"]) {
      Object.defineProperty(window, storage, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  const bench = new Workbench(page);
  await bench.open(LESSON);
  await expect(page.getByRole("alert").filter({ hasText: "not being saved" })).toContainText("blocks storage");
  await page.getByRole("radio", { name: "JavaScript" }).check();
  await bench.enter("send.js", MINE);
  await bench.button("Run").click();
  await expect(bench.terminal(1)).toContainText("my own work");
});

test("Hand in and Download give the work as files", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open(LESSON);
  await bench.enter("send.js", MINE);

  const zip = unzipSync((await bench.download(() => bench.menu("Download as a project"))).buffer);
  const read = (name: string) => strFromU8(zip[`hello-queue-javascript/${name}`]!);
  expect(read("send.js")).toBe(MINE);
  expect(read("README.md")).toContain("node send.js Hello, world\nnode receive.js");
  expect(read("compose.yaml")).toContain("5672:5672");
  expect(JSON.parse(read("package.json")).dependencies).toHaveProperty("amqplib");

  await bench.button("Hand in").click();
  await page.getByLabel("Your name").fill("Zoë Ng");
  const { buffer } = await bench.download(() => bench.button("Download the file").click());
  expect(JSON.parse(buffer.toString())).toMatchObject({
    student: "Zoë Ng",
    lessons: { "hello-queue": { language: "javascript", code: { javascript: { "send.js": MINE } } } },
  });
});

for (const [part, address, complaint] of [
  ["editor", "**/assets/editor/editor.js*", "editor could not be downloaded"],
  ["runtime", "**/assets/node/**", "Node.js is unavailable"],
  ["sandbox", "**/assets/sandbox/**", "Node.js is unavailable"],
] as const) {
  test(`a failed download of the ${part} says so, and can be tried again`, async ({ page, context }) => {
    const bench = new Workbench(page);
    await context.route(address, (route) => route.abort());
    await bench.chooseLanguage("javascript");
    await page.goto(LESSON);
    await expect(page.getByText(complaint)).toBeVisible();
    await context.unrouteAll();
    await bench.button("Try again").click();
    await expect(bench.code).toContainText("import amqp");
    await bench.ready();
    await bench.button("Run").click();
    await expect(bench.terminal(1)).toContainText("Sent Hello");
  });
}

test("the text can be read when the workbench fails to download, and that can be tried again", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.chooseLanguage("javascript");
  await page.route("**/_next/**/*.js", async (route) => {
    const response = await route.fetch();
    await ((await response.text()).includes("Fresh machine") ? route.abort() : route.fulfill({ response }));
  });
  await page.goto(LESSON);
  await expect(page.getByText("workbench could not be downloaded")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
  await bench.button("Try again").click();
  await expect(bench.code).toContainText("import amqp");
});

test("a browser without JSPI is told at once, and still runs JavaScript", async ({ page, context }) => {
  await page.addInitScript(() => delete (WebAssembly as any).Suspending);
  // No download may stand between the student and this message.
  await context.route("**/assets/python/**", () => {});
  const bench = new Workbench(page);
  await bench.open(LESSON, "python");
  await expect(page.getByRole("alert").filter({ hasText: "JSPI" })).toContainText("137");
  await bench.button("Switch to JavaScript").click();
  await expect(bench.tab("send.js")).toBeVisible();
  await bench.button("Run").click();
  await expect(bench.terminal(1)).toContainText("Sent Hello");
});
