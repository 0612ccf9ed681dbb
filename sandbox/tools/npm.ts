import { basename } from "pathe";
import { z } from "zod";
import { pastedTextHint } from "../text/pasted-text";
import { quote } from "../shell/syntax";
import type { Call } from "./call";
import { lines } from "../text/columns";
import { encodeText } from "../bytes/text";
import { ToolError } from "../shell/tool-error";

export const NODE_PACKAGES = new Map([
  ["amqplib", "2.4.4"],
  ["dotenv", "18.0.10"],
]);

const RUNNERS = /^(tsx|ts-node|nodemon|node)$/;
const NOT_NEEDED = /^(typescript|tsx|ts-node|nodemon|@types\/.+)$/;
const NO_NETWORK = `This machine runs in your browser, with no network. It has ${[...NODE_PACKAGES.keys()].join(" and ")}.`;

const texts = z.record(z.string(), z.string()).optional();
const manifestSchema = z.looseObject({
  name: z.string().optional(),
  version: z.string().optional(),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
});
type Manifest = z.infer<typeof manifestSchema>;

function failure(message: string): ToolError {
  return new ToolError(message.replace(/^/gm, "npm error "));
}

function readManifest(call: Call): Manifest | undefined {
  const text = call.readText("package.json");
  if (text === undefined) return undefined;
  try {
    const json: unknown = JSON.parse(text);
    manifestSchema.parse(json);
    // The parsed copy would have its keys in another order.
    return json as Manifest;
  } catch (error) {
    throw failure(
      `code EJSONPARSE\npackage.json: ${error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message + pastedTextHint(text)}`,
    );
  }
}

function writeManifest(call: Call, manifest: Manifest): string {
  const text = `${JSON.stringify(manifest, undefined, 2)}\n`;
  call.files.apply({ op: "write", path: call.path("package.json"), data: encodeText(text) });
  return text;
}

function withoutVersion(name: string): string {
  return name.replace(/(?<=.)@.*/, "");
}

function install(call: Call, args: string[]): void {
  const manifest = readManifest(call);
  const named = args.filter((arg) => !arg.startsWith("-")).map(withoutVersion);
  const wanted = named.length > 0 ? named : Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies });
  for (const name of wanted) {
    if (NODE_PACKAGES.has(name)) call.print(`${name}@${NODE_PACKAGES.get(name)} is installed already\n`);
    else if (NOT_NEEDED.test(name)) call.print(`${name} is not needed: here node runs TypeScript by itself\n`);
  }
  const missing = wanted.filter((name) => !NODE_PACKAGES.has(name) && !NOT_NEEDED.test(name));
  if (missing.length > 0) throw failure(`${missing.join(", ")} cannot be installed.\n${NO_NETWORK}`);

  // Saved, so that the project runs after `npm install` on the learner's own computer.
  const listed = { ...manifest?.dependencies, ...manifest?.devDependencies };
  const added = [...NODE_PACKAGES].filter(([name]) => named.includes(name) && !(name in listed));
  if (manifest && added.length > 0) {
    const versions = Object.fromEntries(added.map(([name, version]) => [name, `^${version}`]));
    writeManifest(call, { ...manifest, dependencies: { ...manifest.dependencies, ...versions } });
  }
  call.print("\nup to date\n");
}

function init(call: Call, args: string[]): void {
  if (args.some((arg) => !arg.startsWith("-"))) throw failure(NO_NETWORK);
  const usual = { name: basename(call.cwd), version: "1.0.0", main: "index.js", scripts: {}, license: "ISC" };
  call.print(`Wrote to ${call.path("package.json")}:\n\n${writeManifest(call, { ...usual, ...readManifest(call) })}`);
}

function runScript(call: Call, args: string[]): Promise<number> | void {
  const manifest = readManifest(call);
  if (!manifest) throw failure(`code ENOENT\nCould not read package.json in ${call.cwd}. Make one with: npm init -y`);
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const [name, ...extra] = [...args.slice(0, end).filter((arg) => !arg.startsWith("-")), ...args.slice(end + 1)];
  const scripts = new Map(Object.entries(manifest.scripts ?? {}));
  if (name === undefined) return call.print(lines([...scripts].map(([key, script]) => `  ${key}\n    ${script}`)));
  if (!scripts.has("start") && call.files.isFile(call.path("server.js"))) scripts.set("start", "node server.js");
  if (!scripts.has(name)) throw failure(`Missing script: "${name}"\n\nTo see a list of scripts, run:\n  npm run`);

  const silent = args.slice(0, end).some((arg) => arg === "-s" || arg === "--silent");
  const title = manifest.name && manifest.version ? `${manifest.name}@${manifest.version} ` : "";
  return call.shell.subshell({}, async (shell) => {
    for (const step of [`pre${name}`, name, `post${name}`].filter((key) => scripts.has(key))) {
      const line = [scripts.get(step), ...(step === name ? extra.map(quote) : [])].join(" ");
      if (!silent) call.print(`\n> ${title}${step}\n> ${line}\n\n`);
      const status = await shell.execute(["sh", "-c", line]);
      if (status !== 0) return status;
    }
    return 0;
  });
}

export function npm(call: Call): Promise<number> | void {
  const [command = "", ...args] = call.args;
  if (/^(install|i|add|ci)$/.test(command)) return install(call, args);
  if (/^run(-script)?$/.test(command)) return runScript(call, args);
  if (/^(start|test|stop)$/.test(command)) return runScript(call, call.args);
  if (command === "init") return init(call, args);
  if (/^(list|ls)$/.test(command)) return call.print(lines([...NODE_PACKAGES].map((entry) => entry.join("@"))));
  if (/^(-v|--version)$/.test(command)) return call.print("10.9.4\n");
  throw failure("npm is simulated here, and has the commands install, init, run, start, test and list.");
}

export function npx(call: Call): Promise<number> {
  const [name = "", ...args] = call.options("y,yes", { stopAtOperand: true }).operands;
  if (RUNNERS.test(withoutVersion(name))) return call.shell.execute([withoutVersion(name), ...args]);
  if (name === "tsc") return call.shell.execute([name]);
  throw failure(`npx runs only tsx, ts-node and nodemon here.\n${NO_NETWORK}`);
}
