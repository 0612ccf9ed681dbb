// What must work in the engines that Playwright cannot drive as their makers ship them.

import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { publishCourse, type RunningSite } from "./site";

export interface Tab {
  goto(url: string): Promise<unknown>;
  evaluate(expression: string): Promise<unknown>;
  click(xpath: string): Promise<unknown>;
  /** Into whatever has the focus. A line end is Enter. */
  type(text: string): Promise<unknown>;
  selectAll(): Promise<unknown>;
  close(): Promise<unknown>;
}

const PATIENCE = { timeout: 90_000, interval: 200 };
const lessonFile = (name: string) => readFileSync(path.join(BUNDLED_COURSE_DIR, "hello-queue", name), "utf8");

const MISTAKES = `import amqp from "amqplib";
await amqp.connect("amqp://nobody:wrong@localhost").catch((error) => console.error(error));
try { null.x; } catch (error) { console.error(error); }
const channel = await (await amqp.connect("amqp://localhost")).createChannel();
channel.on("error", () => {});
await channel.checkQueue("missing").catch((error) => console.error(error));
throw new Error("my words");
`;

/** A student's hands, on a tab that may not be open yet. */
function studentAt(tab: () => Tab) {
  const element = (css: string) => `document.querySelector(${JSON.stringify(css)})`;
  const textOf = async (css: string) =>
    String(await tab().evaluate(`${element(css)}?.textContent`)).replaceAll(/\s+/g, " ");
  const sees = (text: string | RegExp, css = "body") => expect.poll(() => textOf(css), PATIENCE).toMatch(text);
  const focus = (css: string) =>
    expect
      .poll(() => tab().evaluate(`(${element(css)}?.focus(), ${element(css)} === document.activeElement)`), PATIENCE)
      .toBe(true);
  const press = (name: string, role = "self::button or @role='tab' or self::label") =>
    tab().click(`//*[${role}][normalize-space(.)="${name}" or @aria-label="${name}"]`);
  return {
    textOf,
    sees,
    press,
    runs: async (terminal: number, line: string) => {
      await focus(`[data-terminal="${terminal}"] textarea`);
      await tab().type(`${line}\n`);
    },
    /** Pastes, since typing would indent each line again. */
    enters: async (file: string, text: string) => {
      await press(file, "@role='tab'");
      await focus(`[aria-label^="Code of ${file}"]`);
      await tab().selectAll();
      await tab().evaluate(`(() => {
        const clipboardData = { types: ["text/plain"], files: [], items: [], getData: (type) => (type === "text/plain" ? ${JSON.stringify(text)} : "") };
        const paste = new Event("paste", { bubbles: true, cancelable: true });
        document.activeElement.dispatchEvent(Object.assign(paste, { clipboardData }));
      })()`);
    },
  };
}

/** The tests follow one student through one lesson, so each starts where the last ended. */
export function testLessonIn(open: () => Promise<Tab>, python: "runs" | "is refused") {
  let tab: Tab;
  let site: RunningSite;
  const { textOf, sees, press, runs, enters } = studentAt(() => tab);
  const visit = async () => {
    await tab.goto(`${site.url}lessons/hello-queue/`);
    await sees("Hello, queue", "h1");
  };
  const READY = '[data-queue="hello"] [data-count="ready"]';

  beforeAll(async () => {
    [tab, site] = await Promise.all([open(), publishCourse(BUNDLED_COURSE_DIR)]);
  });

  afterAll(async () => {
    await tab?.close();
    site?.[Symbol.dispose]();
  });

  test(`Python ${python}`, async () => {
    await visit();
    if (python === "is refused") return sees("This browser cannot run Python");
    await sees("Python is ready");
    await press("Run");
    await sees(/^1$/, READY);
    await runs(2, "python receive.py");
    await sees("Received Hello, world", '[data-terminal="2"]');
    await press("Check");
    await sees("4 of 4 checks failed");
  });

  test("an error shows its message and its line, and so does the coach's note", async () => {
    await press("JavaScript", "self::label");
    await visit();
    await sees("Node.js is ready");
    await enters("send.js", MISTAKES);
    await runs(
      1,
      "node send.js 2> errors.txt; grep -c blob: errors.txt; grep -oE 'ACCESS.REFUSED|TypeError|NOT.FOUND|^Error: my words|send.js:[37]' errors.txt | sort -u | tr '\\n' ,",
    );
    await sees(
      /0 ?ACCESS.REFUSED,.*Error: my words,NOT.FOUND,.*TypeError,send.js:3,send.js:7/,
      '[data-terminal="1"] .xterm-rows',
    );
    await tab.click("//*[@role='tab'][starts-with(normalize-space(.), 'Coach')]");
    await sees(/send\.js\D+6/, '[aria-label="Broker"]');
    await press("Picture", "@role='tab'");
    await press("Check");
    await sees("send.js, line 7");
    await sees("4 of 4 checks failed");
  });

  test("the lesson is solved, run and checked in JavaScript", async () => {
    for (const file of ["receive.js", "send.js"])
      await enters(file, `// Mine\n${lessonFile(`javascript/solution/${file}`)}`);
    await runs(1, "node send.js one two");
    await sees(/^1$/, READY);
    await runs(2, "node receive.js");
    await sees("Received one two", '[data-terminal="2"]');
    await press("Check");
    await sees("10 of 10 points");
  });

  test("the work is there on the next visit", async () => {
    await visit();
    await sees("// Mine", ".view-lines");
    await sees("10 of 10 points");
  });

  test("the lesson runs and is checked with the server gone", async () => {
    await tab.goto(site.url);
    await sees("Ready for offline use");
    site[Symbol.dispose]();
    await visit();
    await sees("Node.js is ready");
    await enters("send.js", 'console.log("off" + "line");');
    await press("Run");
    await sees("offline", '[data-terminal="1"]');
    await press("Check");
    await sees(/[0-4] of 10 points/);
    expect(await textOf("body")).not.toContain("Could not download");
  });
}
