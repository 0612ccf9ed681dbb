import type { Call } from "./call";
import { lines, table } from "../text/columns";
import { spawn } from "./spawn";
import { ToolError } from "../shell/tool-error";

export const PYTHON_PACKAGES = new Map([
  ["pika", "1.4.4"],
  ["python-dotenv", "1.2.5"],
]);

export const NO_VIRTUAL_ENVIRONMENT = `No virtual environment is needed here: ${[...PYTHON_PACKAGES.keys()].join(" and ")} are installed already.`;

const SITE_PACKAGES = "/usr/lib/python3/site-packages";
const INSTALLERS = ["pip", "setuptools", "wheel", "virtualenv"];

function requirementsOf(call: Call, file: string): string[] {
  const text = call.readText(file);
  if (text === undefined)
    throw new ToolError(`ERROR: Could not open requirements file: [Errno 2] No such file or directory: '${file}'`);
  return text
    .split("\n")
    .map((line) => line.replace(/(^|\s)(#|--).*|\\$/, "").trim())
    .filter(Boolean);
}

function install(call: Call): number {
  const options = call.options(
    "r,requirement= U,upgrade user q,quiet no-cache-dir break-system-packages force-reinstall pre",
  );
  const requirements = [...options.operands, ...options.values("r").flatMap((file) => requirementsOf(call, file))];
  if (requirements.length === 0 && !options.has("r"))
    throw new ToolError('ERROR: You must give at least one requirement to install (see "pip help install")');
  let status = 0;
  for (const requirement of requirements) {
    const name = /^[\w.-]*/
      .exec(requirement)![0]
      .toLowerCase()
      .replace(/[_.]/g, "-")
      .replace(/^dotenv$/, "python-dotenv");
    const version = PYTHON_PACKAGES.get(name);
    if (version || INSTALLERS.includes(name)) {
      const pinned = /==\s*([\d.]+)/.exec(requirement)?.[1];
      if (!options.has("q"))
        call.print(`Requirement already satisfied: ${name} in ${SITE_PACKAGES}${version ? ` (${version})` : ""}\n`);
      if (version && pinned && pinned !== version)
        call.warn(`WARNING: ${requirement} was asked for, but this machine has only ${version}.`);
    } else {
      status = 1;
      call.warn(
        `ERROR: ${requirement} cannot be installed. This machine runs in your browser, with no network.\nIt has Python's standard library, ${[...PYTHON_PACKAGES.keys()].join(" and ")}.`,
      );
    }
  }
  return status;
}

export function pip(call: Call): number | void {
  const [command, ...args] = call.args;
  const packages = [...PYTHON_PACKAGES];
  switch (command) {
    case "install":
      return install(call.as("pip install", args));
    case "freeze":
      return call.print(lines(packages.map((entry) => entry.join("=="))));
    case "list":
      return call.print(table([["Package", "Version"], ["-------------", "-------"], ...packages], 1));
    case "show": {
      const shown = packages.filter(([name]) => args.includes(name));
      if (shown.length === 0) throw new ToolError(`WARNING: Package(s) not found: ${args.join(", ")}`);
      return call.print(
        shown
          .map(([name, version]) => `Name: ${name}\nVersion: ${version}\nLocation: ${SITE_PACKAGES}\n`)
          .join("---\n"),
      );
    }
    case "--version":
    case "-V":
      return call.print(`pip 25.3 from ${SITE_PACKAGES}/pip (simulated)\n`);
    default:
      throw new ToolError("pip is simulated here, and has the commands install, list, freeze and show.");
  }
}

export function virtualEnvironment(call: Call): void {
  call.warn(NO_VIRTUAL_ENVIRONMENT);
}

export function python(call: Call): number | void | Promise<number> {
  const [flag, module, ...args] = call.args;
  if (flag === "-m" && module === "pip") return pip(call.as("pip", args));
  if (flag === "-m" && /^(venv|virtualenv|ensurepip)$/.test(module ?? "")) return virtualEnvironment(call);
  return spawn(call, "python", call.args);
}
