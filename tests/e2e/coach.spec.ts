import { expect, expectAccessible, test } from "./fixtures";
import { Workbench } from "./workbench";

const program = (body: string) =>
  `import amqp from "amqplib"; const ch = await (await amqp.connect("amqp://localhost")).createChannel();\n${body}`;
const sender = (queue: string) =>
  program(`await ch.assertQueue("${queue}");
for (const body of "ab") ch.sendToQueue("${queue}", Buffer.from(body));
await ch.close(); process.exit();`);

test("a slip in the sender marks both programs, the inspector says why, and the note goes with its cause", async ({
  page,
}) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter(
    "receive.js",
    program('await ch.assertQueue("orders");\nawait ch.prefetch(1);\nawait ch.consume("orders", () => {});'),
  );
  await bench.enter("send.js", sender("order"));
  await bench.type(1, "node receive.js & node send.js");

  const note = page.locator('[data-note="queue-name-mismatch"]');
  await expect(note.getByRole("button", { name: "send.js, line 3" })).toBeVisible();
  await expect(note.getByRole("button", { name: "receive.js, line 4" })).toBeVisible();
  const why = page.getByRole("region", { name: "Inspector" }).locator("[data-cause]");
  await bench.button("Inspect queue orders").press("Enter");
  await expect(why).toContainText("while messages wait in order with no consumer");
  await expectAccessible(page);

  await bench.enter("send.js", sender("orders"));
  await bench.type(1, "node send.js");
  await expect(note).toHaveCount(0);
  await expect(why).toContainText("holds 1 unacknowledged message, which is its prefetch limit");
  await page.getByRole("region", { name: "Inspector" }).getByRole("button", { name: "#4" }).press("Enter");
  await expect(why).toContainText("This message is next in line.");
});

test("a dismissed note leaves the Coach tab and the editor", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter("send.js", program('ch.sendToQueue("absent", Buffer.from("x"));'));
  await bench.button("Run").click();
  const mark = page.getByRole("region", { name: "Editor" }).locator(".squiggly-warning");
  await expect(mark).toHaveCount(1);
  await page.getByRole("tab", { name: /^Coach/ }).click();
  await page.locator('[data-note="no-such-queue"]').getByRole("button", { name: "Dismiss" }).click();
  await expect(page.locator('[data-note="no-such-queue"]')).toHaveCount(0);
  await expect(mark).toHaveCount(0);
});
