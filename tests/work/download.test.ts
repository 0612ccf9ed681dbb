import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { standaloneProject } from "../../app/workbench/download/project-files";
import manifest from "../../package.json";

const pack = (language: "python" | "javascript", files: Record<string, string>) =>
  standaloneProject({ title: "Hello", language, files, programs: [] });

test("a downloaded project pins the libraries that the sandbox runs", () => {
  const pins = readFileSync("sandbox/runtimes/python/requirements.txt", "utf8").match(/^\S+==\S+/gm)!;
  const requirements = pack("python", {})["requirements.txt"] as string;
  expect(requirements.match(/^\S+==[\w.]+/gm)).toEqual(pins);
  // The pinned version does not install on Python 3.9.
  expect(requirements).toMatch(
    /^python-dotenv==.*; python_version >= "3.10"\npython-dotenv; python_version < "3.10"$/m,
  );
  const { amqplib, dotenv } = manifest.devDependencies;
  expect(JSON.parse(pack("javascript", {})["package.json"] as string).dependencies).toEqual({ amqplib, dotenv });
});

test("it replaces none of the student's files, and adds no second compose file", () => {
  const mine = { "docker-compose.yml": "mine", "README.md": "mine", "requirements.txt": "mine", "a b.py": "" };
  const { "RUNNING.md": instructions, ...rest } = pack("python", mine);
  expect(rest).toEqual(mine);
  expect(instructions).toContain("python 'a b.py'");
});

test("its package is of ES modules only if every script is one", () => {
  const typeOf = (files: Record<string, string>) =>
    JSON.parse(pack("javascript", files)["package.json"] as string).type;
  const module = 'import amqp from "amqplib";';
  expect(typeOf({ "a.js": module, "b.cjs": 'require("amqplib");' })).toBe("module");
  expect(typeOf({ "a.js": module, "b.js": 'require("amqplib");' })).toBeUndefined();
});
