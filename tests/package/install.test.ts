// An instructor installs Warren outside this checkout, and uses every command. This needs the npm registry.

import { exec, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../cli/paths";
import { Scratch } from "../support/site";

/** Only `warren class` may need a compiler. */
const env = { ...process.env, CC: "false", CXX: "false" };

async function shell(command: string, cwd: string) {
  return (await promisify(exec)(command, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** Starts a server, and gives the page at the address that it prints. */
async function pageOf(args: string[], cwd: string) {
  const server = spawn(process.execPath, ["node_modules/.bin/warren", ...args], { cwd });
  let printed = "";
  server.stdout.on("data", (text) => (printed += text));
  try {
    await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/http:\S+\n/);
    return await (await fetch(/http:\S+/.exec(printed)![0])).text();
  } finally {
    server.kill();
    await once(server, "close");
  }
}

const SOURCES = {
  "a tarball": (folder: Scratch) => {
    execFileSync("npm", ["pack", "--silent", "--pack-destination", folder.dir], { cwd: PACKAGE_DIR });
    return `./${readdirSync(folder.dir).find((name) => name.endsWith(".tgz"))}`;
  },
  "a git URL": () => `git+${pathToFileURL(PACKAGE_DIR).href}`,
};

test.for(Object.entries(SOURCES))("installed from %s", { timeout: 900_000 }, async ([, source]) => {
  using folder = new Scratch().write({ "package.json": "{}" });
  await shell(`npm install ${source(folder)}`, folder.dir);
  expect(existsSync(folder.path("node_modules/next"))).toBe(false);

  await shell("npx warren new course", folder.dir);
  // What a workflow's runner gets is the course alone.
  const wanted = JSON.parse(folder.read("course/package.json")).devDependencies["warren-lab"];
  expect(wanted.startsWith("git+") || readdirSync(folder.path("course")).includes(wanted.slice("file:".length))).toBe(
    true,
  );
  expect(await shell("npx warren check course", folder.dir)).toMatch(/^\d+ passed, 0 failed$/m);
  await shell("npx warren build course --out site --base-path /class", folder.dir);
  expect(folder.read("site/lessons/first-lesson/index.html")).toContain("/class/_next/");

  for (const kind of ["solution", "starter"]) {
    cpSync(folder.path(`course/first-lesson/python/${kind}`), folder.path(`class/${kind}`), { recursive: true });
  }
  const grade = "npx warren grade class --course course --lesson first-lesson --format json --state state";
  const [solution, starter] = JSON.parse(await shell(grade, folder.dir)).submissions;
  expect([solution.status, starter.status]).toEqual(["graded", "graded"]);
  expect(solution.score).toBeGreaterThan(starter.score);

  expect(await pageOf(["serve", "course", "--port", "0"], folder.dir)).toContain("/_next/");
  expect(await pageOf(["broker", "--port", "0", "--ui-port", "0"], folder.dir)).toContain("/_next/");
});
