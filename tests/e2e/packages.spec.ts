import { buildSite, hostFolder, Scratch } from "../support/site";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

test.use({ baseURL: undefined, serviceWorkers: "allow" });

const USE_EXPRESS = `node -p '"express is a " + typeof require("express")'`;

test("a package is downloaded only when it is used, and then works offline", async ({ page, context }) => {
  using root = new Scratch();
  await buildSite(BUNDLED_COURSE_DIR, root.dir);
  const bench = new Workbench(page);
  const bundles: string[] = [];
  page.on("request", (request) => request.url().includes("/assets/packages/") && bundles.push(request.url()));
  {
    using host = await hostFolder(root.dir);
    await bench.open(`${host.url}playground/`);
    await bench.ready();
    await bench.type(1, `node -p '"amqplib is an " + typeof require("amqplib")'`);
    await expect(bench.terminal(1)).toContainText("amqplib is an object");
    expect(bundles).toEqual([]);

    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    await bench.type(1, USE_EXPRESS);
    await expect(bench.terminal(1)).toContainText("express is a function");
  }
  // Only the service worker may have kept it.
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await bench.ready();
  await bench.type(1, USE_EXPRESS);
  await expect(bench.terminal(1)).toContainText("express is a function");
});
