// Puppeteer drives the Firefox on the PATH, as Mozilla ships it. Playwright needs a patched build.

import { execFileSync } from "node:child_process";
import { launch } from "puppeteer-core";
import { testLessonIn } from "../support/other-browsers";

testLessonIn(async () => {
  const executablePath = execFileSync("which", ["firefox"], { encoding: "utf8" }).trim();
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1366, height: 768 } });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    click: (xpath) => page.locator(`xpath/${xpath}`).click(),
    type: (text) => page.keyboard.type(text),
    async selectAll() {
      await page.keyboard.down("Control");
      await page.keyboard.press("a");
      await page.keyboard.up("Control");
    },
    close: () => browser.close(),
  };
}, "runs");
