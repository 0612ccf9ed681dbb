// From the command to Express's first answer, on the wall clock and with a warm spare, beside the same program natively.

import { execFile, execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openCourse } from "../cli/course/course";
import { HeadlessBrowser } from "../cli/headless";
import { coursePackages } from "../cli/packages/course-packages";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import type { Package } from "../sandbox/packages/package";
import { Scratch } from "../tests/support/site";
import { medianOf, millisecondsFor, type Figure } from "./figure";
import { timeToAnswer } from "./first-answer";

const ROUNDS = 7;
/** Long enough for the pool to have a spare worker again. */
const PAUSE_MS = 700;

const PROGRAM = `const express = require("express");
const app = express().use(express.json());
app.post("/orders/:id", (request, response) => response.json({ ...request.body, ...request.params }));
const server = app.listen(0, () => {
  const options = { port: server.address().port, method: "POST", path: "/orders/1", headers: { "content-type": "application/json" } };
  require("http").request(options, (response) => {
    console.log("answered", response.statusCode);
    process.exit();
  }).end("{}");
});`;

async function measureNative({ version }: Package): Promise<number> {
  using project = new Scratch().write({ "app.js": PROGRAM, "package.json": "{}" });
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", `express@${version}`], { cwd: project.dir });
  return await medianOf(ROUNDS, () =>
    millisecondsFor(() => promisify(execFile)(process.execPath, [project.path("app.js")])),
  );
}

export async function measure(): Promise<Figure[]> {
  const course = openCourse(BUNDLED_COURSE_DIR);
  course.config.packages.pypi = [];
  const packages = await coursePackages(course);
  const native = await measureNative(packages.find(({ name }) => name === "express")!);
  const figure = (work: string, value: number): Figure => ({
    work: `Express answers a first request, ${work}`,
    value,
    unit: "ms",
    baseline: { name: "native", value: native },
    target: { text: "at most native", met: value <= native },
  });

  const browser = await HeadlessBrowser.launch();
  try {
    const sandbox = await browser.openSandbox();
    async function round(prepare?: () => Promise<void>): Promise<number> {
      await prepare?.();
      await sandbox.page.evaluate(() => window.sandbox.warm("node"));
      await sleep(PAUSE_MS);
      return timeToAnswer(sandbox.page, "node app.js", { files: { "app.js": PROGRAM }, packages });
    }
    const first = await round();
    return [
      { work: "Express answers a first request, with its download from this computer", value: first, unit: "ms" },
      figure(
        "in a new spare",
        await medianOf(ROUNDS, () => round(() => sleep(PAUSE_MS).then(() => sandbox.forgetLearner()))),
      ),
      figure("in a spare that has run it before", await medianOf(ROUNDS, round)),
    ];
  } finally {
    await browser.close();
  }
}
