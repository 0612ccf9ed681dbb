import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

const LESSON = "lessons/hello-queue/";
const MINE = 'console.log("my own work");';

test("a second press does no more harm than the first, and the keyboard keeps its place", async ({ page }) => {
  const bench = new Workbench(page);
  const editor = page.getByRole("textbox", { name: "Code of send.js" });
  await bench.open(LESSON);
  await bench.enter("send.js", MINE);
  await bench.button("Reset").click();
  await bench.button("Reset").click();
  await bench.button("Undo").press("Enter");
  await expect(bench.code).toContainText(MINE);
  await expect(editor).toBeFocused();

  await bench.button("Delete file").dblclick();
  await expect(bench.tab("send.js")).toBeHidden();
  await expect(bench.tab("receive.js")).toBeVisible();
  await bench.button("Delete file").click();
  await bench.button("Undo").click();
  await bench.button("Undo").click();
  await expect(bench.code).toContainText(MINE);

  await bench.menu("Earlier versions");
  const versions = bench.dialog.getByRole("radio");
  await expect(versions).toHaveCount(3);
  await bench.button("Delete this version").dblclick();
  await expect(versions).toHaveCount(2);
  await bench.button("Undo").click();
  await expect(versions).toHaveCount(3);
  await page.keyboard.press("Escape");
  await expect(bench.button("More actions")).toBeFocused();
});

test("three programs are all in view, Run works after cd, and the text is three keys away", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("lessons/work-queues/");
  await bench.type(1, "cd /tmp");
  await expect(bench.terminal(1)).toContainText("/tmp $");
  const tries = page.getByRole("button", { name: "Try in terminal" });
  for (const index of [0, 1, 2]) await tries.nth(index).click();
  for (const number of [1, 2]) await expect(bench.terminal(number)).toContainText("Working on");
  for (const number of [1, 2, 3]) await expect(bench.terminal(number)).toBeInViewport();

  for (const key of ["Escape", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(tries.nth(2)).toBeFocused();
});

test("what programs write in two tabs pushes out nothing that was typed", async ({ page, context }) => {
  const [first, second] = [new Workbench(page), new Workbench(await context.newPage())];
  await first.open(LESSON);
  await second.page.goto(LESSON);
  await first.enter("send.js", MINE);
  await first.button("Reset").click();
  const program = `import fs from "fs";
fs.writeFileSync("log.txt", "x".repeat(199_990));
let left = 8;
const timer = setInterval(() => left-- ? fs.writeFileSync("state.txt", process.argv[2] + left) : clearInterval(timer), 250);`;
  await first.enter("send.js", program);
  await expect(second.code).toContainText("let left");
  await first.type(1, "node send.js a; echo end''ed");
  await second.type(1, "node send.js b; echo end''ed");
  for (const bench of [first, second]) await expect(bench.terminal(1)).toContainText("ended");
  await second.page.close();
  await first.menu("Earlier versions");
  await expect(first.dialog.getByRole("radio")).toHaveCount(1);
  await page.keyboard.press("Escape");

  await first.enter("receive.js", "These notes are longer than the room that the log has left.");
  await first.type(1, "mv receive.js report.txt");
  await first.tab("report.txt").click();
  await page.reload();
  await expect(first.code).toContainText("These notes");
});

test("a queue or binding that is deleted in one playground tab stays deleted", async ({ page, context }) => {
  const [first, second] = [new Workbench(page), new Workbench(await context.newPage())];
  await first.open("playground/");
  await second.page.goto("playground/");
  const run = async (bench: Workbench, code: string) => {
    const connect = 'import amqp from "amqplib"; const c = await amqp.connect(), ch = await c.createChannel();';
    await bench.enter("send.js", `${connect} ${code}; await c.close();`);
    await bench.button("Run").click();
  };
  await run(
    first,
    'await ch.assertQueue("old"); await ch.assertQueue("kept"); await ch.bindQueue("kept", "amq.topic", "a.#")',
  );
  await expect(second.count("old", "ready")).toBeVisible();
  await run(first, 'await ch.unbindQueue("kept", "amq.topic", "a.#"); await ch.deleteQueue("old")');
  await expect(second.count("old", "ready")).toBeHidden();
  await run(second, 'await ch.assertQueue("new")');
  await expect(first.count("new", "ready")).toBeVisible();

  await page.reload();
  for (const queue of ["new", "kept"]) await expect(first.count(queue, "ready")).toBeVisible();
  await expect(first.count("old", "ready")).toBeHidden();
  await first.type(1, "echo bindings: $(grep -c amq.topic .topology.json)");
  await expect(first.terminal(1)).toContainText("bindings: 0");
});
