// Records the README's pictures from the lesson page: `npm run build && npx tsx scripts/record-demo.ts`.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { chromium, expect as baseExpect } from "@playwright/test";
import { browserLaunchOptions } from "../cli/find-browser";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { Workbench } from "../tests/e2e/workbench";
import { publishCourse } from "../tests/support/site";
import { ROOT } from "./build/step";
import { encodeGif, type Still } from "./demo/encode-gif";

const IMAGES = path.join(ROOT, "docs/images");
const LESSON = "work-queues";
const MAX_GIF_BYTES = 1_500_000;
const FRAME_MS = 50;
const TASKS = ["Resize........", "Encode...............", "Email.."];
const expect = baseExpect.configure({ timeout: 60_000 });

async function startWorkers(bench: Workbench, siteUrl: string): Promise<void> {
  await bench.page.goto(`${siteUrl}lessons/${LESSON}/`);
  await bench.code.waitFor();
  for (const file of ["new_task.py", "worker.py"]) {
    await bench.enter(file, readFileSync(path.join(BUNDLED_COURSE_DIR, LESSON, "python/solution", file), "utf8"));
  }
  await bench.page.keyboard.press("ControlOrMeta+Home");
  await bench.ready();
  for (const [index, name] of ["worker.py", "worker.py (2)"].entries()) {
    await bench.type(index + 1, "python worker.py");
    await bench.page.locator(`[data-consumer="${name}"]`).waitFor();
  }
  await bench.button("New terminal").last().click();
}

/** Two workers share the tasks. One is killed halfway through its own, which the other then does. */
async function playScene(bench: Workbench): Promise<void> {
  const { page } = bench;
  await bench.type(3, TASKS.map((task) => `python new_task.py ${task}`).join("; "));
  await page.locator('[data-queue] [data-message="3"]').waitFor();
  await expect(page.locator("[data-flight]")).toHaveCount(0);
  await page.screenshot({ path: path.join(IMAGES, "lesson.png") });
  await bench.button("Kill worker.py (2)").press("Enter");
  await expect(bench.terminal(1)).toContainText("Done Encode");
  for (const count of ["ready", "unacked"] as const) await expect(bench.count("task_queue", count)).toHaveText("0");
  await expect(page.locator("[data-flight]")).toHaveCount(0);
}

/** Plays the timeline from `position`, a frame at a time, so that the film is smooth on a slow machine too. */
async function film(bench: Workbench, position: string): Promise<Still[]> {
  const { page } = bench;
  const pane = page.getByRole("region", { name: "Broker", exact: true });
  const clip = (await pane.boundingBox())!;
  await page.getByRole("slider", { name: "Timeline" }).fill(position);
  await page.mouse.move(0, 0);
  await expect.poll(() => pane.evaluate((element) => element.getAnimations({ subtree: true }).length)).toBe(0);
  const waiting = await page.evaluateHandle(() => {
    const callbacks: FrameRequestCallback[] = [];
    Object.assign(window, { requestAnimationFrame: callbacks.push.bind(callbacks) });
    return callbacks;
  });
  await bench.button("Play").dispatchEvent("click");
  await page.getByRole("slider", { name: "Timeline" }).blur();

  const stills: Still[] = [];
  for (let atMs = 0; !(await bench.button("Live").isVisible()); atMs += FRAME_MS) {
    await waiting.evaluate(
      async (callbacks, [nowMs, stepMs]) => {
        for (const callback of callbacks.splice(0)) callback(nowMs);
        await new Promise((resolve) => setTimeout(resolve));
        for (const animation of document.getAnimations()) {
          const timeMs = animation.playState === "paused" ? Number(animation.currentTime) + stepMs : 0;
          animation.pause();
          animation.currentTime = timeMs;
        }
      },
      [atMs, FRAME_MS] as const,
    );
    const png = await page.screenshot({ clip, caret: "initial" });
    if (!stills.at(-1)?.png.equals(png)) stills.push({ png, atMs });
  }
  return stills;
}

mkdirSync(IMAGES, { recursive: true });
using site = await publishCourse(BUNDLED_COURSE_DIR);
const browser = await chromium.launch(browserLaunchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: "block" });
  // As a browser that has promised to keep the work, so that no reminder stands in the header.
  await page.addInitScript("StorageManager.prototype.persist = StorageManager.prototype.persisted = async () => true");
  const bench = new Workbench(page);
  await startWorkers(bench, site.url);
  const start = await page.getByRole("slider", { name: "Timeline" }).inputValue();
  await playScene(bench);
  const gif = encodeGif(await film(bench, start));
  if (gif.length > MAX_GIF_BYTES)
    throw new Error(`The animation has ${gif.length} bytes; the limit is ${MAX_GIF_BYTES}.`);
  writeFileSync(path.join(IMAGES, "demo.gif"), gif);
} finally {
  await browser.close();
}
