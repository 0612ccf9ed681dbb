import { unzipSync, zipSync } from "fflate";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { Interpreter, type Libraries } from "../../sandbox/runtimes/python/interpreter";
import { PYTHON_ASSETS } from "../../sandbox/runtimes/python/loader";
import { takeSnapshot, toggleImage } from "../../sandbox/runtimes/python/snapshot";
import { bytecodeOf, pyodideFile, standardLibrary } from "./python-library";
import { pinnedWheels, WheelsUnavailable } from "./python-wheels";
import { ASSETS, bundleForBrowser, ROOT, type BuildStep } from "./step";

const SOURCE = "sandbox/runtimes/python";
const output = path.join(ASSETS, "python");

/** Not in the snapshot, and too slow to compile on each run. */
const OFTEN_USED = new RegExp(
  "^(email/(_encoded_words|_parseaddr|_policybase|base64mime|charset|encoders|errors|feedparser|header|iterators|message|parser|quoprimime|utils)" +
    "|(email|http|html)/__init__|http/(client|server)|html/entities|urllib/(request|response|error)" +
    "|logging/(config|handlers)|compression/.*" +
    "|bz2|configparser|gzip|lzma|mimetypes|pickle|_compat_pickle|quopri|sched|shutil|socketserver|tempfile)\\.py$",
);

/** Starts Python once, here, so that no browser has to: importing pika and the usual modules takes seconds. */
async function makeSnapshot(bytes: Buffer<ArrayBuffer>, libraries: Required<Libraries>): Promise<Uint8Array> {
  const code = await WebAssembly.compile(bytes);
  const interpreter = await Interpreter.load(code, libraries);
  const { FS } = interpreter.module;
  const folder = path.join(ROOT, SOURCE, "_warren");
  FS.mkdirTree("/boot/_warren");
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".py"))) {
    FS.writeFile(`/boot/_warren/${name}`, readFileSync(path.join(folder, name)));
  }
  interpreter.prepare(`import sys
startup_modules = set(sys.modules)
sys.path.append("/boot")
from _warren.prepare import prepare
prepare(startup_modules)`);
  const snapshot = takeSnapshot(interpreter.module);
  await toggleImage(snapshot.buffer, code);
  return snapshot;
}

async function buildAssets(
  library: Record<string, Uint8Array>,
  wheels: Uint8Array[],
): Promise<Record<keyof typeof PYTHON_ASSETS, Uint8Array>> {
  const code = pyodideFile("pyodide.asm.wasm");
  const stdlib = zipSync(
    { ...library, ...(await bytecodeOf(library, (name) => OFTEN_USED.test(name))) },
    { level: 9, mtime: "2000-01-01" },
  );
  const files = Object.fromEntries(wheels.flatMap((wheel) => Object.entries(unzipSync(wheel))));
  const packages = zipSync(files, { mtime: "2000-01-01" });
  return { code, stdlib, packages, snapshot: gzipSync(await makeSnapshot(code, { stdlib, packages }), { level: 9 }) };
}

function emptyOutput(): void {
  rmSync(output, { recursive: true, force: true });
  mkdirSync(output, { recursive: true });
}

export const step: BuildStep = {
  reads: [`${SOURCE}/_warren`, `${SOURCE}/stdlib`, `${SOURCE}/requirements.txt`],
  output,
  async run() {
    let wheels: Uint8Array[];
    try {
      wheels = pinnedWheels();
    } catch (error) {
      if (!(error instanceof WheelsUnavailable)) throw error;
      emptyOutput();
      writeFileSync(path.join(output, "unavailable.txt"), `${error.message}\n`);
      return error.message;
    }

    const assets = await buildAssets(standardLibrary(), wheels);
    emptyOutput();
    for (const [name, file] of Object.entries(PYTHON_ASSETS)) {
      writeFileSync(path.join(output, file), assets[name as keyof typeof PYTHON_ASSETS]);
    }
    await bundleForBrowser({
      entryPoints: [`${SOURCE}/worker.ts`],
      outfile: path.join(output, "worker.js"),
      // Pyodide asks where it was loaded from, and mentions modules that it needs only under Node.
      define: { "import.meta.url": '"https://python.invalid/"' },
      external: ["node:*", "ws"],
      logOverride: { "direct-eval": "silent" },
    });
    return undefined;
  },
};
