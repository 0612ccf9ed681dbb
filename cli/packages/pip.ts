// Runs the author's pip as if it ran in the sandbox.

import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { MARKER_ENVIRONMENT } from "../../sandbox/packages/pypi";
import { runInstaller, type Outcome } from "./installer";
import { PackageError } from "./registry";

const PYTHONS = ["python3", "python", "py"];
const PYTHON_VERSION = MARKER_ENVIRONMENT["python_version"]!;
const ABI = `cp${PYTHON_VERSION.replace(".", "")}`;

/** The platform tags of wheels that are compiled for the sandbox's Python. */
export const WASM_PLATFORMS = ["pyemscripten_2026_0_wasm32", "pyodide_2026_0_wasm32"];

const countDown = (from: number, to: number): number[] =>
  Array.from({ length: from - to + 1 }, (_, step) => from - step);

/** The best first. A Linux wheel comes last, for a package such as MarkupSafe whose compiled part is optional. */
function wheelTags(): string[] {
  const minors = countDown(Number(ABI.slice(3)), 2);
  const stable = minors.map((minor) => `cp3${minor}-abi3`);
  const pure = [`${ABI}-none`, "py3-none", ...minors.map((minor) => `py3${minor}-none`)];
  const native = minors.map((minor) => `cp3${minor}-cp3${minor}${minor < 8 ? "m" : ""}`);
  const linux = [...countDown(39, 5).map((minor) => `_2_${minor}`), "2014", "2010", "1"];
  const on = (platforms: string[], kinds: string[]): string[] =>
    kinds.flatMap((kind) => platforms.map((platform) => `${kind}-${platform}`));
  return [
    ...on(WASM_PLATFORMS, [`${ABI}-${ABI}`, ...stable, ...pure]),
    ...on(["any"], pure),
    ...on(
      linux.map((glibc) => `manylinux${glibc}_x86_64`),
      [...native, ...stable, "py3-none"],
    ),
  ];
}

// pip has no options for these: it holds markers against the Python that runs it, before 24.1 also Requires-Python,
// and it ranks pure wheels last.
const DRIVER = `import json, sys
from pip._vendor.packaging import markers, tags
from pip._internal.models import target_python
from pip._internal.resolution.resolvelib.candidates import RequiresPythonCandidate as Python
from pip._internal.cli.main import main
with open("sandbox.json") as file:
    sandbox = json.load(file)
markers.default_environment = lambda: dict(sandbox["markers"])
target_python.get_supported = lambda **_: [tags.Tag(*tag.split("-")) for tag in sandbox["tags"]]
version, init = tuple(map(int, sandbox["markers"]["python_full_version"].split("."))), Python.__init__
Python.__init__ = lambda self, *_, **__: init(self, version)
sys.exit(main(sys.argv[1:]))`;

/** Only wheels are taken, since making one from source runs the package's own code. */
const OPTIONS = [
  "--only-binary=:all:",
  `--python-version=${MARKER_ENVIRONMENT["python_full_version"]}`,
  "--no-input",
  "--disable-pip-version-check",
];

let python: Promise<string> | undefined;

async function findPython(): Promise<string> {
  // 22.2 brought `--dry-run` and `--report`.
  const probe = "import pip; assert [int(part) for part in pip.__version__.split('.')[:2]] >= [22, 2]";
  for (const command of PYTHONS) if ((await runInstaller([command, "-c", probe], tmpdir())).ok) return command;
  python = undefined;
  throw new PackageError("PyPI packages need Python 3 with pip 22.2 or later, and none was found on the PATH");
}

/** `folder` is a scratch folder. */
export async function runPip(args: string[], folder: string): Promise<Outcome> {
  await writeFile(
    path.join(folder, "sandbox.json"),
    JSON.stringify({ markers: MARKER_ENVIRONMENT, tags: wheelTags() }),
  );
  return runInstaller([await (python ??= findPython()), "-c", DRIVER, ...args, ...OPTIONS], folder);
}
