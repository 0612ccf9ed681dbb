import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeText } from "../../sandbox/bytes/text";
import type { Files } from "../../sandbox/lesson/files";
import { neededPackages } from "../../sandbox/packages/imported";
import { Installation } from "../../sandbox/packages/installation";
import type { Package } from "../../sandbox/packages/package";
import { applies, pypi, readRequirements } from "../../sandbox/packages/pypi";
import { SEED } from "../support/seeds";
import { testShell } from "../support/shell";

const bundle = "packages/any.zip";
const PACKAGES: Package[] = [
  {
    runtime: "python",
    name: "flask",
    version: "3.1.3",
    bundle,
    requires: ["click@8.3.0"],
    commands: { flask: "flask.cli:main" },
  },
  { runtime: "python", name: "click", version: "8.3.0", bundle },
  { runtime: "python", name: "flask", version: "2.0.1", bundle, requires: ["click@7.1.2"] },
  { runtime: "python", name: "click", version: "7.1.2", bundle },
  { runtime: "node", name: "express", version: "5.1.0", bundle, requires: ["debug@4.4.3", "send@1.2.0"] },
  { runtime: "node", name: "send", version: "1.2.0", bundle, requires: ["debug@2.6.9"] },
  { runtime: "node", name: "debug", version: "4.4.3", bundle },
  { runtime: "node", name: "mocha", version: "11.0.0", bundle, commands: { mocha: "bin/mocha.js" } },
  { runtime: "node", name: "debug", version: "2.6.9", bundle },
];

const shellWith = (files: Files = {}) => testShell(files, "running", PACKAGES);

describe("pip", () => {
  test("lists and shows what programs can import", async () => {
    const { run } = shellWith();
    expect((await run("pip freeze")).stdout).toBe("click==8.3.0\nflask==3.1.3\npika==1.4.4\npython-dotenv==1.2.5\n");
    expect((await run("pip list")).stdout).toMatch(/^Package +Version\n-{13} -{7}\nclick +8.3.0\n/);
    expect((await run("pip show Click")).stdout).toContain("Requires: \nRequired-by: flask\n");
    expect((await run("pip install 'Flask>=3'")).stdout).toMatch(
      /^Requirement already satisfied: flask .*\(3.1.3\)\n$/,
    );
  });

  test("changes to another version that the machine has, and warns of one that it lacks", async () => {
    const { run } = shellWith();
    expect((await run("pip install 'flask<3'")).stdout).toBe("Successfully installed click-7.1.2 flask-2.0.1\n");
    expect((await run("pip install flask==1.0")).stderr).toContain(
      "flask==1.0 was asked for, but this machine has only 2.0.1",
    );
    expect((await run("pip uninstall -y flask && pip freeze")).stdout).not.toContain("flask==");
  });

  test("skips a requirement for another system, and fails for a package that is not there", async () => {
    const { run } = shellWith({ "requirements.txt": "pywin32 ; sys_platform == 'win32'\nflask\n" });
    expect(await run("pip install -r requirements.txt")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Ignoring pywin32"),
    });
    expect(await run("pip install redis")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("redis cannot be installed"),
    });
  });

  test.each([
    ['python_version < "3.8"', false],
    ['python_version >= "3.10" and sys_platform != "win32"', true],
    ['(os_name == "nt" or platform_system == "Linux") and implementation_name != "pypy"', true],
    ['os_name == "nt" and (python_version > "3" or os_name == "posix")', false],
    ['"arm" in platform_machine or extra == "async"', false],
  ])("the marker %s is %s", (marker, holds) => {
    expect(applies(pypi.parse(`name; ${marker}`)!)).toBe(holds);
  });

  test("reads the same requirements however a file was saved", () => {
    const text = "# The web part\nFlask==3.1.3 \\\n  --hash=sha256:ab\n\n--index-url x\n-r more/base.txt # shared\n";
    const saved = fc.record({
      end: fc.constantFrom("\n", "\r\n"),
      encoding: fc.constantFrom("utf8", "utf8-mark", "utf16le"),
    });
    fc.assert(
      fc.property(saved, ({ end, encoding }) => {
        const marked = (encoding === "utf8" ? "" : "\ufeff") + text.replaceAll("\n", end);
        const bytes = Buffer.from(marked, encoding === "utf16le" ? encoding : "utf8");
        const read = (file: string) => (file === "more/base.txt" ? encodeText("pika\n-r ../requirements.txt") : bytes);
        expect(readRequirements("requirements.txt", read)).toEqual(["Flask==3.1.3", "pika"]);
      }),
      { seed: SEED, numRuns: 30 },
    );
  });
});

describe("npm", () => {
  test("lists the packages that nothing else needs, and saves what is installed", async () => {
    const { run } = shellWith({ "package.json": '{ "devDependencies": { "eslint": "^9", "typescript": "^5" } }' });
    expect((await run("npm list")).stdout).toBe("amqplib@2.4.4\ndotenv@18.0.10\nexpress@5.1.0\nmocha@11.0.0\n");
    expect(await run("npm install")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("eslint cannot be installed"),
    });
    expect((await run("npm i express@4")).stderr).toContain("this machine has only 5.1.0");
    expect(JSON.parse((await run("cat package.json")).stdout).dependencies).toEqual({ express: "^5.1.0" });
    expect(await run("npm i koa")).toMatchObject({ status: 1, stderr: expect.stringContaining("no network") });
  });
});

test.each([
  ["flask run", "python /usr/local/bin/flask run"],
  [".venv/bin/flask", "python /usr/local/bin/flask"],
  ["npx mocha a.js", "node /usr/local/bin/mocha a.js"],
  ["./node_modules/.bin/mocha", "node /usr/local/bin/mocha"],
])("the console script in %s starts %s", async (line, expected) => {
  const { run, machine } = shellWith();
  const started: string[] = [];
  machine.subscribe(
    (event) => event.type === "process.started" && started.push([event.runtime, ...event.args].join(" ")),
  );
  await run(line);
  expect(started).toEqual([expected]);
});

test("a fresh image has nothing, and a launch names the nested versions after the installed ones", () => {
  const complete = Installation.complete(PACKAGES);
  expect(complete.emptied().forLaunch("node")).toEqual([]);
  const versions = complete.forLaunch("node").flatMap(({ name, version }) => (name === "debug" ? version : []));
  expect(versions).toEqual(["4.4.3", "2.6.9"]);
});

test("a downloaded project needs the built-in packages and those that it imports", () => {
  const sources = ["from flask import Flask  # not click\nimport json"];
  expect(neededPackages(PACKAGES, "python", sources)).toEqual({
    flask: "3.1.3",
    pika: "1.4.4",
    "python-dotenv": "1.2.5",
  });
});
