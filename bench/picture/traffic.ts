import type { Page } from "playwright-core";

/** Runs the page's `traffic.js`, and returns the rate that it prints. */
export async function sendTraffic(page: Page, ...args: number[]): Promise<number> {
  const output = await page.evaluate((command) => picture.run(command), `node traffic.js ${args.join(" ")}`);
  const rate = /rate (\d+) end/.exec(output.replaceAll(/\p{Cc}\[\d*m/gu, ""))?.[1];
  if (!rate) throw new Error(`The traffic program failed:\n${output}`);
  return Number(rate);
}

// Strings, since tsx adds a helper of its own to named functions, which the page lacks.
export const WATCH_FRAMES = `
  globalThis.watched = { frames: 0, longestMs: 0, startMs: performance.now() };
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) watched.longestMs = Math.max(watched.longestMs, task.duration);
  }).observe({ type: "longtask" });
  requestAnimationFrame(function count() {
    watched.frames++;
    if (!watched.isOver) requestAnimationFrame(count);
  });`;
export const READ_FRAMES = `(watched.isOver = true, [watched.frames / ((performance.now() - watched.startMs) / 1000), watched.longestMs])`;
