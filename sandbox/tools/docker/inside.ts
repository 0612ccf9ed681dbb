// The commands of a container or a build. They are the machine's own, less those that the image lacks.

import { basename, join } from "pathe";
import { ENTRY_SCRIPT } from "../../containers/first-process";
import type { Guest } from "../../containers/guest";
import { RABBITMQ_COMMANDS } from "../../containers/rabbitmq/image";
import { writeText } from "../../kernel/streams";
import { descriptorOf, LANGUAGES } from "../../languages/languages";
import { unsupported } from "../../shell/errors";
import { ToolError } from "../../shell/tool-error";
import type { Call, Tool } from "../call";
import { MISSING_BUILTINS } from "../help";
import { runFile } from "../scripts";

const LANGUAGE_IMAGES = LANGUAGES.map((language) => descriptorOf(language).image);
/** Only some images have these. */
const OPTIONAL = new Set([
  ...LANGUAGE_IMAGES.flatMap(({ commands }) => commands),
  ...RABBITMQ_COMMANDS,
  ..."apk apt apt-get bash curl docker docker-compose openssl py rabbitmq-server rabbitmqadmin sudo systemctl wget".split(
    " ",
  ),
]);
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/rabbitmq)?\/s?bin\/[^/]+$/;
/** They set up users, certificates and libraries, none of which a program here can miss. */
const SKIPPED =
  /^(user(add|mod)|group(add|mod)|add(user|group)|ch(own|grp)|update-ca-certificates|ldconfig|locale-gen|dpkg-reconfigure|dos2unix|corepack)$/;
/** A real image has them, or gets them from a package that people often install. */
const NOT_SIMULATED =
  /^(awk|base64|cron|crond|dig|dockerize|envsubst|find|g\+\+|gcc|git|gzip|ip|jq|make|netstat|pipenv|pm2(-runtime)?|pnpm|poetry|ss|supervisord|tar|unzip|uv)$/;

function installSystemPackages(call: Call, guest: Guest): void {
  const [action, ...names] = call.args.filter((arg) => !arg.startsWith("-")).map((arg) => arg.replace(/[=~].*/, ""));
  if (action !== "install" && action !== "add") return;
  for (const name of names) {
    guest.commands.add(name.replace(/^(netcat.*|ncat|nmap-ncat)$/, "nc"));
    const language = LANGUAGE_IMAGES.find(({ systemPackage }) => systemPackage.test(name));
    for (const command of language?.commands ?? []) guest.commands.add(command);
  }
  guest.notify(`${call.name} ${action} is skipped, since system packages are not simulated: ${names.join(" ")}`);
}

/** `docker exec -it NAME sh`. The terminal edits each line. */
function interactiveShell(call: Call): Promise<number> {
  return call.shell.subshell({}, async (shell) => {
    const inner = call.in(shell);
    const { scope } = shell.context;
    const prompt = (): void => writeText(call.stdio.stderr, `root@${scope.get("HOSTNAME")}:${scope.cwd}# `);
    prompt();
    for (;;) {
      const next = inner.lines("-");
      const { value: line, done } = await next.next();
      await next.return(undefined);
      if (done) return scope.status;
      if (/^\s*exit\b/.test(line)) return shell.script(line);
      scope.status = await shell.subshell({ scope }, (each) => each.script(line));
      prompt();
    }
  });
}

function entryScript(call: Call, guest: Guest): Promise<number> {
  const objection = guest.image.base.kind.objection?.(call.env);
  if (objection) throw new ToolError(objection.trimEnd());
  return call.shell.execute(["exec", ...call.args]);
}

/** `yarn start`, `yarn add x` and a bare `yarn` mean what they do for npm. */
function yarn(call: Call): Promise<number> {
  const [command = "install", ...args] = call.args.filter(
    (arg) => !/^--(frozen-lockfile|immutable|non-interactive|pure-lockfile)$/.test(arg),
  );
  if (command === "global") return call.shell.execute(["npm", "install", "-g", ...args.slice(1)]);
  if (command.startsWith("-")) return call.shell.execute(["npm", "install", command, ...args]);
  return call.shell.execute(["npm", ...(/^(install|add|run|cache)$/.test(command) ? [] : ["run"]), command, ...args]);
}

/** Whether the command is one that this call's image does not have. */
export function lacks(call: Call, name: string): boolean {
  return OPTIONAL.has(name) && call.machine.docker.guests.get(call.shell.context.host)?.commands.has(name) === false;
}

function missing(call: Call, guest: Guest, name: string): never {
  const { kind, tag } = guest.image.base;
  throw new ToolError(
    `sh: ${call.name}: not found\nThe image ${kind.name}:${tag} has no ${name}, here as on Docker.`,
    127,
  );
}

function ownTool(guest: Guest, name: string, call: Call): Tool | undefined {
  const container = call.machine.docker.containerAt(guest.host);
  if (container && Object.hasOwn(guest.image.base.kind.servers ?? {}, name)) {
    return ({ args, env, stdio, task }) => task.supervise(container.serve(name, { args, env, stdio }));
  }
  if (lacks(call, name)) return () => missing(call, guest, name);
  if (/^(apk|apt|apt-get)$/.test(name)) return () => installSystemPackages(call, guest);
  if (SKIPPED.test(name)) return () => guest.notify(`${name} is skipped, since it changes nothing here.`);
  if (name === ENTRY_SCRIPT) return () => entryScript(call, guest);
  if (name === "yarn") return yarn;
  if (name === "whoami") return () => call.print("root\n");
  if (name === "id") return () => call.print(call.args.length > 0 ? "0\n" : "uid=0(root) gid=0(root) groups=0(root)\n");
  if (/^(tini|dumb-init|gosu|su-exec)$/.test(name)) {
    const start = /^(tini|dumb-init)$/.test(name) ? call.args.findIndex((arg) => !arg.startsWith("-")) : 1;
    return () => call.shell.execute(call.args.slice(start));
  }
  if (/^(ba|a|da)?sh$/.test(name) && call.args.length === 0 && call.stdio.stdin.tty) return interactiveShell;
  if (/^(a|da)sh$/.test(name)) return () => call.shell.execute(["sh", ...call.args]);
  if (name === "nc" && !guest.commands.has(name))
    guest.notify("nc works here, but on Docker this image has none until you install it.");
  return undefined;
}

/** `usual` finds the command on the learner's own computer. */
export async function runInside(
  call: Call,
  guest: Guest,
  usual: (name: string) => Tool | undefined,
): Promise<number | void> {
  const container = call.machine.docker.containerAt(guest.host);
  if (container?.state === "paused")
    await call.task.wait(call.machine.docker.until(() => container.state !== "paused"));

  const isFile = call.name.includes("/") && call.files.isFile(call.path(call.name));
  const name = !isFile && SYSTEM_FOLDER.test(call.name) ? basename(call.name) : call.name;
  const folders = name.includes("/") ? [] : (call.scope.get("PATH") ?? "").split(":");
  const script = folders.map((folder) => call.path(join(folder, name))).find((path) => call.files.isFile(path));
  if (script) return runFile(call.as(script, call.args));
  const named = call.as(name, call.args);
  const tool = ownTool(guest, name, named) ?? usual(name);
  if (tool) return tool(named);
  if (MISSING_BUILTINS.test(name)) throw unsupported(name);
  const isReal = NOT_SIMULATED.test(name) || guest.commands.has(name);
  if (isReal) guest.lack(`the command ${name}`);
  throw new ToolError(
    `sh: ${name}: not found${isReal ? "\nThe simulated containers do not have that command." : ""}`,
    127,
  );
}
