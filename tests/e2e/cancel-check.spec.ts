import { expect, test } from "./fixtures";
import { Workbench } from "./workbench";

test("a Check of an endless loop is cancelled, and the next one runs", async ({ page }) => {
  const view = new Workbench(page);
  await view.open("lessons/hello-queue/");
  await view.ready();
  await view.enter("send.js", "for (;;);");
  await view.check("Checking…");
  await view.button("Cancel").click();
  await expect(view.results.getByRole("status")).toHaveText("Nothing was marked Check was cancelled.");

  await view.enter("send.js", "process.exit(3);");
  await view.check("0 of 10 points");
  await expect(view.results).toContainText("exited with code 3");
});
