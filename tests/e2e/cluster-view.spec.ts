import { expect, expectAccessible, test } from "./fixtures";
import { Workbench } from "./workbench";

const PUBLISHER = `import amqp from "amqplib";
const ch = await (await amqp.connect("amqp://localhost")).createConfirmChannel();
await ch.assertQueue("orders", { arguments: { "x-queue-type": "quorum" } });
await ch.assertQueue("mail");
for (;;) {
  ch.sendToQueue("orders", Buffer.from("order"));
  await ch.waitForConfirms();
  await new Promise((resolve) => setTimeout(resolve, 500));
}`;

test("a leader that is cut off confirms nothing, the view says why, and the timeline goes back", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await page.getByRole("combobox", { name: /nodes/i }).selectOption("3");
  await bench.enter("send.js", PUBLISHER);
  await bench.button("Run").click();
  await bench.tab("Cluster").click();
  const cells = page.locator('[data-placed="orders"] td');
  await expect(cells).toHaveText(["leader", "member", "member"]);
  await expect(page.locator('[data-placed="mail"] td')).toHaveText(["home", "", ""]);

  await bench.button("Isolate node1").click();
  await expect(cells.first()).toContainText("not confirmed: 1 of 3 members can be reached");
  await expect(page.locator('[data-node="node1"]')).toContainText("in a minority");
  await expect(page.locator('[data-note="no-majority"]')).toBeVisible();
  await cells.first().getByRole("button").first().click();
  await expect(page.getByRole("region", { name: "Inspector" })).toContainText("Not confirmed: 1 of 3 members");
  await expectAccessible(page);

  await bench.button("Mend the network around node1").click();
  await expect(cells.first()).not.toContainText("not confirmed");
  await expect(page.locator('[data-note="no-majority"]')).toHaveCount(0);
  await bench.button("Kill node3").click();
  await expect(cells.last()).toHaveText("member, down");
  await expect(async () => {
    await page.getByRole("slider").first().press("PageDown");
    await expect(page.locator('[data-node="node3"]')).toContainText("running", { timeout: 1000 });
  }).toPass();

  await page.setViewportSize({ width: 360, height: 740 });
  await bench.button("Picture").click();
  for (const part of [
    page.locator('[data-node="node3"]'),
    bench.tab("Picture"),
    page.getByRole("tab", { name: "Coach" }),
  ])
    await expect(part).toBeInViewport({ ratio: 0.99 });
});
