// Builds dist/. `npm run build -- python node` builds only the steps named.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle, bundled, ROOT, type BuildStep } from "./build/step";

const STEPS = [
  "cli",
  "types",
  "sandbox",
  "node",
  "python",
  "python-stdlib",
  "packages",
  "webcontainer",
  "editor",
  "class",
  "shell",
];
const STAMPS = path.join(ROOT, ".cache/build");

interface Stamp {
  inputs: string[];
  fingerprint: string;
}

function filesIn(input: string): string[] {
  const stats = statSync(path.join(ROOT, input), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [input] : [];
  return readdirSync(path.join(ROOT, input)).flatMap((name) => filesIn(`${input}/${name}`));
}

function fingerprint(inputs: string[]): string {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(path.join(ROOT, file)));
  return hash.digest("hex");
}

function isFresh(stampFile: string): boolean {
  if (!existsSync(stampFile)) return false;
  const stamp = JSON.parse(readFileSync(stampFile, "utf8")) as Stamp;
  return stamp.fingerprint === fingerprint(stamp.inputs);
}

/** Call when the step has run. The lock file stands for all of node_modules. */
async function inputsOf(name: string, { reads = [], compiles = [] }: BuildStep): Promise<string[]> {
  await bundle({
    entryPoints: [`scripts/build/${name}.ts`, ...compiles],
    packages: "external",
    platform: "node",
    format: "esm",
    loader: { ".css": "empty", ".module.css": "empty" },
    outdir: STAMPS,
    write: false,
    logLevel: "error",
  });
  return ["package-lock.json", ...reads, ...[...bundled].filter((file) => !file.includes("node_modules/"))];
}

async function buildIfStale(name: string): Promise<void> {
  const { step } = (await import(`./build/${name}.ts`)) as { step: BuildStep };
  const stampFile = path.join(STAMPS, `${name}.json`);
  if (existsSync(step.output) && isFresh(stampFile)) return;

  console.error(`Building ${name}…`);
  rmSync(stampFile, { force: true });
  bundled.clear();
  const warning = await step.run();
  if (warning) return console.error(warning);
  const inputs = await inputsOf(name, step);
  writeFileSync(stampFile, JSON.stringify({ inputs, fingerprint: fingerprint(inputs) } satisfies Stamp));
}

mkdirSync(STAMPS, { recursive: true });
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : STEPS) await buildIfStale(name);
