import { expect, expectAccessible, test } from "./fixtures";
import { Workbench } from "./workbench";

const WORKER = `require("amqplib").connect("amqp://mq").then(async (c) => { const ch = await c.createChannel(); await ch.assertQueue("jobs"); await ch.consume("jobs", () => {}); console.log("waiting for jobs"); });`;
const COMPOSE = `services: { mq: { image: "rabbitmq:4.2", ports: ["5672:5672"] }, worker: { image: "node:22", command: node /app/send.js, volumes: [".:/app"], restart: on-failure, scale: 2 } }`;

test("the picture groups a service's replicas, and the Containers view shows and ends them", async ({ page }) => {
  const bench = new Workbench(page);
  await bench.open("playground/");
  await bench.enter("send.js", WORKER);
  await bench.ready();
  await bench.type(1, `npm init -y > /dev/null; echo '${COMPOSE}' > compose.yaml; docker compose up -d`);
  await expect(page.locator("[data-replicas=worker]")).toHaveText("×2", { timeout: 60_000 });
  await expect(page.locator("[data-consumer=worker-2]")).toBeVisible();

  await page.getByRole("tab", { name: "Containers" }).click();
  const row = page.locator("[data-container=worker-2]");
  await expect(row).toContainText(/running, \d+ restarts?/);
  await row.getByRole("button").first().click();
  await expect(page.getByRole("region", { name: "Log of worker-2" })).toContainText(/ECONNREFUSED[^]*waiting for jobs/);
  await expectAccessible(page);
  await bench.button("Pause worker-2").click();
  await expect(row).toContainText("paused");
  await bench.button("Kill worker-2").click();
  await expect(row).toContainText("exited (137)");
  await bench.button("Stop mq").click();
  await expect(page.locator("[data-container=mq]")).toContainText("exited (0)");
});
