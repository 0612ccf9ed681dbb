import { existsSync, readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startRegistries, wheel } from "../packages/registries";
import { COMPONENTS_COURSE, Scratch, warren } from "../support/site";

const WHEELS = [
  wheel("web", "1.0", {
    metadata: [
      'Requires-Dist: modern; python_version >= "3.14"',
      'Requires-Dist: absent; python_version < "3.14" or sys_platform == "win32"',
    ],
  }),
  wheel("modern", "1.0"),
  wheel("modern", "2.0", { metadata: ["Requires-Python: >=3.14"] }),
  wheel("modern", "3.0", { metadata: ["Requires-Python: >=3.15"] }),
  wheel("other", "1.0"),
];

const SCRIPT = "node -e \"require('fs').writeFileSync(process.env.WARREN_CACHE + '-script-ran', '')\"";
const NPM = [
  {
    manifest: {
      name: "app",
      version: "1.0.0",
      bin: "cli.js",
      dependencies: { leaf: "1" },
      scripts: { postinstall: SCRIPT },
    },
    files: { "cli.js": 'console.log("app has leaf", require("leaf"))', LICENSE: "The terms of app." },
  },
  { manifest: { name: "leaf", version: "1.0.0" } },
  { manifest: { name: "leaf", version: "2.0.0" } },
  { manifest: { name: "addon", version: "1.0.0" }, files: { "binding.gyp": "{}" } },
  { manifest: { name: "amqplib", version: "0.10.9" } },
];

let registries: Awaited<ReturnType<typeof startRegistries>>;
beforeAll(async () => void (registries = await startRegistries(WHEELS, NPM)));
afterAll(() => registries.close());

const NO_INSTALLERS = { PATH: "" };

function courseWith(packages: string) {
  return new Scratch().copy(COMPONENTS_COURSE).edit("course.yaml", "chapters:", `packages: ${packages}\nchapters:`);
}

function build(course: Scratch, env = {}) {
  return warren(["build", course.dir, "--out", course.path("out")], undefined, { ...registries.env, ...env });
}

describe("a course's packages", { timeout: 300_000 }, () => {
  test("are resolved for the sandbox, locked, and shipped with their licences", async () => {
    using course = courseWith("{ pypi: [web], npm: [app] }");
    const [file, bytes] = wheel("mine", "0.1");
    course
      .write({ [`showcase/${file}`]: bytes })
      .edit("showcase/lesson.mdx", "title:", `packages: { pypi: [${file}] }\ntitle:`);
    expect(await build(course)).toMatchObject({ code: 0 });

    const lock = course.read("packages.lock");
    expect(lock).toMatch(/name: modern\n +version: "2.0"\n +hash: sha256:\w{64}\n/);
    expect(lock).toContain(`path: showcase/${file}`);
    expect(lock).not.toMatch(/absent|127\.0\.0\.1|\/tmp/);
    expect(existsSync(`${registries.env.WARREN_CACHE}-script-ran`)).toBe(false);
    const shipped = readdirSync(course.path("out/assets/packages"));
    expect(shipped.map((name) => name.split("-")[0])).toEqual(["app", "leaf", "mine", "modern", "web"]);
    expect(course.read("out/third-party-notices.txt")).toMatch(/The terms of app\.[^]*The terms of modern\./);
    const { onFirstUse } = JSON.parse(/= (.*);\n/.exec(course.read("out/service-worker.js"))![1]!);
    expect(shipped.filter((name) => !onFirstUse.includes(`/assets/packages/${name}`))).toEqual([
      expect.stringMatching(/^mine/),
    ]);

    expect(await build(course, NO_INSTALLERS)).toMatchObject({ code: 0, stderr: "" });
  });

  test("keep their versions when another is added, and must match their hashes", async () => {
    using course = courseWith('{ pypi: ["modern<2"], npm: [leaf@1] }');
    await build(course);
    course.edit("course.yaml", '"modern<2"], npm: [leaf@1]', "modern, other], npm: [leaf, app]");
    expect(await build(course)).toMatchObject({ code: 0 });
    expect(course.read("packages.lock").match(/version: .*/g)).toEqual(
      ["1.0.0", "1.0.0", '"1.0"', '"1.0"'].map((each) => `version: ${each}`),
    );

    course.write({ "packages.lock": course.read("packages.lock").replace(/(sha256:|sha512-)\w{3}/g, "$1000") });
    expect(await build(course)).toMatchObject({ code: 1, stderr: expect.stringMatching(/HASHES|integrity/i) });
  });

  test.each([
    ["{ npm: [addon] }", /course.yaml:\d+: addon 1.0.0 cannot run in the sandbox: it holds native code/],
    ["{ npm: [nothing] }", /npm's registry has no nothing/],
    ["{ pypi: [nothing] }", /PyPI has no wheel for nothing/],
    ['{ pypi: ["--index-url=x"] }', /names no package/],
    ["{ npm: [user/repository] }", /names no package/],
  ])("%s is refused, and not locked", async (packages, message) => {
    using course = courseWith(packages);
    expect(await build(course)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(existsSync(course.path("packages.lock"))).toBe(false);
  });
});

test("warren run installs what its folder names, and goes on without the rest", { timeout: 300_000 }, async () => {
  using project = new Scratch().write({
    "package.json": JSON.stringify({
      dependencies: { app: "*", leaf: "^2", addon: "1", amqplib: "^0.10" },
      devDependencies: { linter: "1" },
    }),
    "requirements.txt": "nothing\n",
    "worker/Dockerfile": "FROM python:3\nRUN pip install --no-cache-dir \\\n  'web>=1' && echo done\n",
  });
  const command = `npx app; node -p 'require("leaf") + " " + require("amqplib")'; pip freeze`;
  const { stdout, stderr } = await warren(["run", "--dir", project.dir, "--json", command], undefined, registries.env);
  expect(JSON.parse(stdout).terminals[0].stdout).toBe(
    "app has leaf 1.0.0\n2.0.0 0.10.9\nmodern==2.0\npika==1.4.4\npython-dotenv==1.2.5\nweb==1.0\n",
  );
  expect(stderr).toMatch(/package.json: addon 1.0.0 cannot run[^]*requirements.txt: PyPI has no wheel for nothing/);
});
