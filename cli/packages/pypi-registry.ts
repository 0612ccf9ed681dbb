import { unzipSync } from "fflate";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { idOf } from "../../sandbox/packages/package";
import { applies, normalName, pypi, type PythonRequirement } from "../../sandbox/packages/pypi";
import { UserError } from "../user-error";
import { inScratchFolder } from "./installer";
import { wheelNotices } from "./notice";
import { runPip, WASM_PLATFORMS } from "./pip";
import { bundleWheel, PYTHON_BUNDLE_FORMAT } from "./python-bundle";
import { PackageError, type Bundled, type Pin, type Refused, type Registry, type ResolveOptions } from "./registry";

/** An entry of pip's installation report. */
interface Chosen {
  metadata: { name: string; version: string; requires_dist?: string[] };
  download_info: { archive_info: { hash?: string; hashes?: { sha256?: string } } };
}

const TIME_ZONES = "tzdata";

export const isWheelPath = (text: string): boolean => /\.whl$/i.test(text) && !/^\w{2,}:/.test(text);

export function nameOfWheel(file: string): string {
  return normalName(path.basename(file).split("-")[0]!);
}

export function wheelHash(bytes: Uint8Array): string {
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}

function explain(stderr: string): PackageError {
  const errors = stderr.split("\n").filter((line) => /^ERROR:(?! Ignored| ResolutionImpossible)/.test(line));
  const said = `pip said:\n${(errors.length > 0 ? errors : stderr.split("\n")).slice(-4).join("\n").slice(0, 1200)}`;
  if (/Retrying \(|NewConnectionError|ProxyError/.test(stderr)) {
    return new PackageError(`pip could not reach PyPI. Check the connection. ${said}`);
  }
  const unfit = /(\S+\.whl) is not a supported wheel/.exec(stderr)?.[1];
  if (unfit) {
    return new PackageError(`${unfit} is for another Python. Give a pure wheel, or one for ${WASM_PLATFORMS[0]}`);
  }
  const missing = /No matching distribution found for (.+)/.exec(stderr)?.[1]?.trim();
  if (!missing) return new PackageError(`the packages could not be resolved. ${said}`);
  return new PackageError(
    `PyPI has no wheel for ${missing} that the sandbox's Python can use. Check its name and version. ` +
      "If it is published only as source, which Warren never runs, make a wheel with `pip wheel` and give that file's path",
    pypi.parse(missing)?.name,
  );
}

/** What each package needs, by name, given the extras that anything asks of it. */
function needsOf(chosen: Map<string, Chosen>, asked: PythonRequirement[]): Map<string, Set<string>> {
  const needs = new Map([...chosen.keys()].map((name) => [name, new Set<string>()]));
  const wishesOf = ({ name, extras }: PythonRequirement): string[] =>
    ["", ...extras].map((extra) => `${name} ${extra}`);
  const wishes = new Set([...[...chosen.keys()].map((name) => `${name} `), ...asked.flatMap(wishesOf)]);
  for (const wish of wishes) {
    const [name = "", extra] = wish.split(" ");
    for (const line of chosen.get(name)?.metadata.requires_dist ?? []) {
      const needed = pypi.parse(line);
      if (!needed || !chosen.has(needed.name) || !applies(needed, extra)) continue;
      if (needed.name !== name) needs.get(name)!.add(needed.name);
      for (const further of wishesOf(needed)) wishes.add(further);
    }
  }
  return needs;
}

function pinsOf(report: Chosen[], requirements: string[]): Pin[] {
  const chosen = new Map(report.map((each) => [normalName(each.metadata.name), each]));
  const needs = needsOf(
    chosen,
    requirements.flatMap((text) => pypi.parse(text) ?? []),
  );
  const idNamed = (name: string): string => idOf({ name, version: chosen.get(name)!.metadata.version });
  return [...chosen.keys()].toSorted().map((name) => {
    const { metadata, download_info } = chosen.get(name)!;
    const { hash, hashes } = download_info.archive_info;
    const requires = [...needs.get(name)!].toSorted().map(idNamed);
    return {
      name,
      version: metadata.version,
      hash: hashes?.sha256 ? `sha256:${hashes.sha256}` : hash!.replace("=", ":"),
      path: requirements.find((text) => isWheelPath(text) && nameOfWheel(text) === name),
      requires: requires.length > 0 ? requires : undefined,
    };
  });
}

function choose(requirements: string[], { dir, keep }: ResolveOptions): Promise<Chosen[]> {
  const lines = requirements.map((text) => {
    if (!isWheelPath(text)) return text;
    if (!existsSync(path.resolve(dir, text))) throw new PackageError(`${text} is missing`, nameOfWheel(text));
    return pathToFileURL(path.resolve(dir, text)).href;
  });
  return inScratchFolder(async (folder) => {
    const report = path.join(folder, "report.json");
    const args = [
      "install",
      "--dry-run",
      "--ignore-installed",
      "--target=unused",
      "--report",
      report,
      "-r",
      "wanted.txt",
    ];
    writeFileSync(path.join(folder, "wanted.txt"), lines.join("\n"));
    writeFileSync(path.join(folder, "kept.txt"), keep.map(({ name, version }) => `${name}==${version}\n`).join(""));
    let outcome = await runPip([...args, "-c", "kept.txt"], folder);
    if (/ResolutionImpossible/.test(outcome.stderr)) outcome = await runPip(args, folder);
    if (!outcome.ok) throw explain(outcome.stderr);
    return (JSON.parse(readFileSync(report, "utf8")) as { install: Chosen[] }).install;
  });
}

/** Like Windows, the sandbox has no time zone files, so it needs the package that stands in for them there. */
function needsTimeZones({ metadata }: Chosen): boolean {
  return (metadata.requires_dist ?? []).some(
    (line) => pypi.parse(line)?.name === TIME_ZONES && !/\bextra\b/.test(line),
  );
}

async function resolve(requirements: string[], options: ResolveOptions): Promise<Pin[]> {
  const chosen = await choose(requirements, options);
  const hasTimeZones = chosen.some(({ metadata }) => metadata.name === TIME_ZONES);
  if (!hasTimeZones && chosen.some(needsTimeZones)) chosen.push(...(await choose([TIME_ZONES], options)));
  return pinsOf(chosen, requirements);
}

/** The wheels' files, by hash. */
async function download(pins: Pin[], dir: string, folder: string): Promise<Map<string, string>> {
  const wheels = path.join(folder, "wheels");
  mkdirSync(wheels);
  const lines = pins.flatMap((pin) => (pin.path ? [] : `${pin.name}==${pin.version} --hash=${pin.hash}`));
  if (lines.length > 0) {
    writeFileSync(path.join(folder, "pinned.txt"), lines.join("\n"));
    const args = ["download", "--no-deps", "--require-hashes", "--dest", wheels, "-r", "pinned.txt"];
    const { ok, stderr } = await runPip(args, folder);
    if (!ok) throw explain(stderr);
  }
  const files = [
    ...readdirSync(wheels).map((name) => path.join(wheels, name)),
    ...pins.flatMap((pin) => (pin.path ? path.resolve(dir, pin.path) : [])),
  ];
  return new Map(files.map((file) => [wheelHash(readFileSync(file)), file]));
}

async function bundleFile(file: string): Promise<Bundled | Refused> {
  const wheel = readFileSync(file);
  try {
    const [notice] = wheelNotices(unzipSync(wheel, { filter: ({ name }) => name.includes(".dist-info/") }));
    return { ...(await bundleWheel(wheel)), notice: notice! };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { refusal: error.message };
  }
}

export const pypiRegistry: Registry = {
  ...pypi,
  parse: (text) => (isWheelPath(text) ? { text, name: nameOfWheel(text), range: text } : pypi.parse(text)),
  format: PYTHON_BUNDLE_FORMAT,
  resolve,
  bundle: (pins, dir) =>
    inScratchFolder(async (folder) => {
      const files = await download(pins, dir, folder);
      const results: (Bundled | Refused)[] = [];
      for (const pin of pins) {
        const file = files.get(pin.hash);
        if (!file) throw new PackageError(`the wheel of ${pin.name} ${pin.version} does not have its locked hash`);
        results.push(await bundleFile(file));
      }
      return results;
    }),
};
