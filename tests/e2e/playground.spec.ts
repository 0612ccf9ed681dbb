import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

const SHARED = 'require("fs").writeFileSync("ran.txt", "yes");';

test("a link shares code, topology and nodes, runs nothing, and leaves the reader's own work alone", async ({
  page,
  browser,
}) => {
  const author = new Workbench(page);
  await author.open("playground/");
  await author.enter("send.js", SHARED);
  await author.button("New queue").click();
  await author.dialog.getByLabel("Name", { exact: true }).fill("by-hand");
  await author.button("Add queue").click();
  await expect(author.count("by-hand", "ready")).toHaveText("0");
  await page.getByLabel("Nodes").selectOption("3");
  await expect(author.tab("Cluster")).toBeVisible();
  await expect(author.count("by-hand", "ready")).toHaveText("0");
  await page.reload();
  await expect(page.getByLabel("Nodes")).toHaveValue("3");
  await expect(author.count("by-hand", "ready")).toHaveText("0");
  await author.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const reader = new Workbench(await browser.newPage());
  await reader.open(page.url());
  await reader.enter("send.js", "// the reader's own");
  await reader.page.goto(link);
  await expect(reader.code).toContainText(SHARED);
  await expect(reader.count("by-hand", "ready")).toHaveText("0");
  await reader.ready();
  await reader.type(2, "ls");
  await expect(reader.page.getByLabel("Nodes")).toHaveValue("3");
  await expect(reader.tab("Cluster")).toBeVisible();
  await expect(reader.terminal(2)).toContainText("send.js");
  await expect(reader.terminal(2)).not.toContainText("ran.txt");
  await reader.button("Run").click();
  await expect(reader.tab("ran.txt")).toBeVisible();

  await reader.button("Back to mine").click();
  await expect(reader.code).toContainText("// the reader's own");
  await expect(reader.count("by-hand", "ready")).toBeHidden();
  await expect(reader.page.getByLabel("Nodes")).toHaveValue("1");
  await expect(reader.tab("Cluster")).toBeHidden();

  await reader.page.goto(link.slice(0, -20));
  await expect(reader.page.getByRole("alert").filter({ hasText: "cut short" })).toBeVisible();
  await expect(reader.code).toContainText("// the reader's own");
  await reader.page.close();
});

test("Reset empties the broker, and Undo brings the topology back", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.button("Run").click();
  await expect(bench.count("hello", "ready")).toHaveText("1");
  await bench.button("Reset").click();
  await expect(bench.count("hello", "ready")).toBeHidden();
  await bench.button("Undo").click();
  await expect(bench.count("hello", "ready")).toHaveText("0");
});

test("Run opens a terminal when all are busy, and Stop ends even a stubborn program", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter(
    "send.js",
    'process.on("SIGINT", () => console.log("no")); setInterval(() => {}, 99); console.log("up");',
  );
  for (const number of [1, 2, 3]) {
    await bench.button("Run").click();
    await expect(bench.terminal(number)).toContainText("up");
  }
  await bench.button("Stop terminal 3").click();
  await expect(bench.terminal(3)).toContainText("^Cno");
  await bench.button("Force stop terminal 3").click();
  await expect(bench.tab("Terminal 3")).toBeVisible();
});

test("a program that is edited while it runs offers to restart", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.tab("receive.js").click();
  await bench.button("Run").click();
  await expect(bench.terminal(1)).toContainText("Waiting");
  await bench.enter("send.js", "// another program");
  await expect(bench.button("Restart terminal 1")).toBeHidden();
  await bench.enter("receive.js", 'console.log("the new code");');
  await bench.button("Restart terminal 1").click();
  await expect(bench.terminal(1)).toContainText("the new code");
});

test("the coach's note is marked at both lines that disagree until each is changed or a run shows no mistake", async ({
  page,
}) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  const program = `import amqp from "amqplib";
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("q", { durable: true });
await channel.assertQueue("q", { durable: false });
`;
  await bench.enter("send.js", program);
  await bench.button("Run").click();
  await expect(page.locator(".line-mark")).toHaveCount(2);

  await bench.enter("send.js", program.replace("false", "true "));
  await expect(page.locator(".line-mark")).toHaveCount(1);
  await bench.button("Run").click();
  await expect(page.locator(".line-mark")).toHaveCount(0);
});

test("a new run takes away the note and the mark of a mistake that was mended on another line", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  const program = `import amqp from "amqplib";
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
// declare
await channel.consume("jobs", () => {});
`;
  await bench.enter("send.js", program);
  await bench.button("Run").click();
  await expect(page.locator('[data-note="missing-queue"]')).toBeVisible();
  await expect(page.locator(".line-mark")).toHaveCount(1);
  await expect(bench.terminal(1)).toContainText("Node.js v");

  await bench.enter("send.js", program.replace("// declare", 'await channel.assertQueue("jobs");'));
  await bench.button("Run").click();
  await expect(page.locator('[data-consumer="send.js"]')).toBeVisible();
  await expect(page.locator("[data-note], .line-mark")).toHaveCount(0);
});

test("an error that its stack trace has pushed out of the terminal stays in view", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter("send.js", "const dig = (n) => (n ? dig(n - 1) : JSON.parse(null).rock);\ndig(20);");
  await bench.button("Run").click();
  const pinned = page.getByRole("button", { name: /^TypeError: Cannot read properties of null \(reading 'rock'\)$/ });
  await pinned.click();
  await expect(bench.terminal(1)).toContainText("TypeError");
  await expect(pinned).toBeHidden();

  await page.keyboard.type("echo");
  await expect(pinned).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(pinned).toBeHidden();
});

test("the editor completes and explains amqplib", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter("send.js", "const c = await connection.createChannel();\n");
  await page.keyboard.type("c.pref");
  await expect(page.locator(".suggest-widget")).toContainText("prefetch(count)");
  await page.keyboard.press("Tab");
  await expect(bench.code).toContainText("c.prefetch");
  await bench.code.getByText("createChannel").hover();
  await expect(page.getByRole("tooltip").filter({ hasText: "Opens a channel" })).toBeVisible();
});
