import { basename } from "pathe";
import type { Commands } from "../shell/context";
import { BASICS } from "./basics";
import { BUILTINS } from "./builtins";
import { Call, type Computer, type Tool } from "./call";
import { compose } from "./docker/compose";
import { docker } from "./docker/docker";
import { FILE_TOOLS } from "./files";
import { FILTERS } from "./filters";
import { lines } from "../text/columns";
import { grep } from "./grep";
import { help, notFound } from "./help";
import { curl } from "./http/curl";
import { npm, npx } from "./npm";
import { pip, python, virtualEnvironment } from "./pip";
import { PROCESS_TOOLS } from "./processes";
import { RABBITMQ_TOOLS } from "./rabbitmq";
import { bash, runFile } from "./scripts";
import { runWithNode, spawn } from "./spawn";

/** Where people expect programs to be, a virtual environment's folder included. */
const PROGRAM_FOLDER = /(^|\/)\.?s?bin\/[^/]+$/;

const TOOLS = new Map<string, Tool>(
  Object.entries({
    ...BUILTINS,
    ...BASICS,
    ...FILE_TOOLS,
    ...FILTERS,
    ...PROCESS_TOOLS,
    ...RABBITMQ_TOOLS,
    docker,
    "docker-compose": compose,
    curl,
    pip,
    pip3: pip,
    virtualenv: virtualEnvironment,
    deactivate: virtualEnvironment,
    npm,
    npx,
    grep,
    help,
    bash,
    sh: bash,
    python,
    python3: python,
    py: python,
    node: (call: Call) => spawn(call, "node", call.args),
    tsx: runWithNode,
    "ts-node": runWithNode,
    nodemon: runWithNode,
    which,
    command: (call: Call) =>
      call.args[0] === "-v" ? which(call.as("which", call.args.slice(1))) : call.shell.nested().execute(call.args),
  }),
);

function which(call: Call): number {
  const found = call.args.filter((name) => TOOLS.has(name));
  call.print(lines(found.map((name) => `/usr/bin/${name}`)));
  return Number(found.length === 0 || found.length < call.args.length);
}

function runPath(call: Call): ReturnType<Tool> {
  const name = basename(call.name);
  const tool = PROGRAM_FOLDER.test(call.name) && !call.files.isFile(call.path(call.name)) && TOOLS.get(name);
  return tool ? tool(call.as(name, call.args)) : runFile(call);
}

function toolNamed(name: string): Tool {
  return name.includes("/") ? runPath : (TOOLS.get(name.replace(/^python3\.\d+$/, "python")) ?? notFound);
}

export function commandsOf(computer: Computer): Commands {
  return {
    names: () => [...TOOLS.keys()],
    run: async (shell, name, args) => (await toolNamed(name)(new Call(computer, shell, name, args))) ?? 0,
  };
}
