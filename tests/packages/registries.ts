// Registries of a test's own, for the real pip and npm: a folder of wheels, and a server on this computer.

import { strToU8, zipSync } from "fflate";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { listen } from "../../cli/site/listen";
import { Scratch } from "../support/site";

interface WheelOptions {
  tag?: string;
  metadata?: string[];
  files?: Record<string, string>;
}

/** The wheel's file name, and its bytes. Its module has `VERSION`. */
export function wheel(
  name: string,
  version: string,
  { tag = "py3-none-any", metadata = [], files }: WheelOptions = {},
) {
  const info = `${name}-${version}.dist-info`;
  const contents = {
    ...(files ?? { [`${name}.py`]: `VERSION = "${version}"\n` }),
    [`${info}/METADATA`]: ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`, ...metadata, ""].join("\n"),
    [`${info}/WHEEL`]: `Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: ${tag}\n`,
    [`${info}/LICENSE`]: `The terms of ${name}.`,
    [`${info}/RECORD`]: "",
  };
  const bytes = zipSync(Object.fromEntries(Object.entries(contents).map(([file, text]) => [file, strToU8(text)])));
  return [`${name}-${version}-${tag}.whl`, bytes] as const;
}

export interface NpmPackage {
  manifest: { name: string; version: string; [key: string]: unknown };
  files?: Record<string, string>;
}

function tarballOf({ manifest, files }: NpmPackage): Buffer {
  const contents = {
    "package.json": JSON.stringify(manifest),
    "index.js": `module.exports = "${manifest.version}";`,
    ...files,
  };
  using folder = new Scratch().write(
    Object.fromEntries(Object.entries(contents).map(([name, text]) => [`package/${name}`, text])),
  );
  execFileSync("tar", ["czf", "package.tgz", "package"], { cwd: folder.dir });
  return readFileSync(folder.path("package.tgz"));
}

/** Gives the environment that points pip, npm and Warren's cache at them. */
export async function startRegistries(wheels: (readonly [string, Uint8Array])[], packages: NpmPackage[]) {
  const scratch = new Scratch().write(Object.fromEntries(wheels.map(([name, bytes]) => [`wheels/${name}`, bytes])));
  const tarballs = packages.map(tarballOf);
  const server = createServer((request, response) => {
    const name = request.url!.slice(1);
    if (name.endsWith(".tgz")) return void response.end(tarballs[parseInt(name)]);
    const versions = packages.flatMap(({ manifest }, index) => {
      const integrity = `sha512-${createHash("sha512").update(tarballs[index]!).digest("base64")}`;
      return manifest.name === name
        ? [[manifest.version, { ...manifest, dist: { integrity, tarball: `${href}${index}.tgz` } }]]
        : [];
    });
    response
      .writeHead(versions.length > 0 ? 200 : 404)
      .end(JSON.stringify({ name, versions: Object.fromEntries(versions) }));
  });
  const { href } = await listen(server, { host: "127.0.0.1", port: 0 });
  const env = {
    PIP_NO_INDEX: "1",
    PIP_FIND_LINKS: scratch.path("wheels"),
    npm_config_registry: href,
    npm_config_noproxy: "127.0.0.1",
    npm_config_cache: scratch.path("npm"),
    WARREN_CACHE: scratch.path("warren"),
  };
  return {
    env,
    scratch,
    close() {
      server.close().closeAllConnections();
      scratch[Symbol.dispose]();
    },
  };
}
