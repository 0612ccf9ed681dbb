import { beforeAll, expect, test } from "vitest";
import { openCourse } from "../../cli/course/course";
import { coursePackages } from "../../cli/packages/course-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import type { Files } from "../../sandbox/lesson/files";
import type { Package } from "../../sandbox/packages/package";
import { useSandbox } from "../support/sandbox";

const sandbox = useSandbox();
const course = openCourse(BUNDLED_COURSE_DIR);
course.config.packages.pypi = [];
let packages: Package[];
beforeAll(async () => void (packages = await coursePackages(course)));

function run(files: Files, commands: string[], offered = packages) {
  const request = { files, commands, packages: offered, untilSeconds: 30, seed: 1 };
  return sandbox.page.evaluate((each) => window.sandbox.run(each), request);
}

const undownloadable = () =>
  packages.map((each) => (each.bundle ? { ...each, bundle: `packages/no-${each.name}.zip` } : each));

test("a program that imports no package needs no bundle", async () => {
  const { terminals } = await run(
    { "a.js": 'require("amqplib"); console.log("express", "debug")' },
    ["node a.js"],
    undownloadable(),
  );
  expect(terminals[0]).toMatchObject({ stdout: "express debug\n", exitCode: 0 });
});

test("a failed download is explained", async () => {
  const { terminals } = await run(
    { "a.js": 'require("./b")', "b.js": 'require("express")' },
    ["node a.js"],
    undownloadable(),
  );
  expect(terminals[0]).toMatchObject({
    stderr: expect.stringContaining("Could not download packages/"),
    exitCode: 127,
  });
});

test("Express publishes through amqp-connection-manager, which outlives a restart of the broker", async () => {
  const app = `import express from "express";
    import manager from "amqp-connection-manager";
    const channel = manager.connect("amqp://localhost").createChannel({ json: true, setup: (raw) => raw.assertQueue("signups") });
    express().use(express.json()).post("/signups/:plan", async (request, response) => {
      await channel.sendToQueue("signups", request.body, { persistent: true });
      response.status(202).json({ ...request.body, ...request.params });
    }).listen(3000);`;
  const post = (body: string) =>
    `curl -s -o reply -w '%{http_code} ' -H 'content-type: application/json' -d '${body}' localhost:3000/signups/free`;
  const script = [
    post("{oops"),
    post("{}"),
    "rabbitmqctl -q stop_app",
    "rabbitmqctl -q start_app",
    post('{"name":"Zoë"}'),
    "cat reply",
  ];
  const { terminals, queues } = await run({ "app.js": app }, ["node app.js", script.join("; ")]);
  expect(terminals[1]!.stdout).toMatch(/^400 202 [^]*202 {"name":"Zoë","plan":"free"}$/);
  expect(queues).toEqual([{ name: "signups", ready: 2, unacked: 0 }]);
});

test("tsc writes what node can run", async () => {
  const files = {
    "tsconfig.json":
      '{ /* as tsc --init writes it */ "compilerOptions": { "module": "commonjs", "outDir": "dist", }, }',
    "src/main.ts": 'import { Level } from "./level"; console.log(Level.High as number, typeof require);',
    "src/level.ts": "export enum Level { Low, High }",
  };
  expect((await run(files, ["npx tsc && rm -r src && node dist/main"])).terminals[0]!.stdout).toBe("1 function\n");
});

test("TypeScript's imports follow baseUrl and paths, also to a file that needs a package", async () => {
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "baseUrl": "./", "paths": { "@lib/*": ["src/lib/*"] } } }',
    "src/main.ts": 'import { kind } from "src/a"; console.log(kind);',
    "src/a.ts": 'export { kind } from "@lib/b";',
    "src/lib/b.ts": 'import express from "express"; export const kind: string = typeof express;',
  };
  expect((await run(files, ["node src/main.ts"])).terminals[0]!.stdout).toBe("function\n");
});
