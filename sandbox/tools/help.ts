import { interpreterOf, languageOfFile } from "../languages/languages";
import { unsupported } from "../shell/errors";
import type { Call } from "./call";
import { table } from "../text/columns";
import { ToolError } from "../shell/tool-error";

const TOPICS = [
  ["Programs", "python  node  npx tsx  pip  npm  bash  source"],
  ["RabbitMQ", "rabbitmqctl  rabbitmq-plugins  rabbitmqadmin  curl  nc"],
  ["", "docker  docker compose  openssl  (simulated)"],
  ["Files", "ls  cd  pwd  cat  cp  mv  rm  mkdir  touch"],
  ["Text", "echo  printf  grep  head  tail -f  wc  sort"],
  ["", "uniq  cut  sed  tr  tee  seq  xargs"],
  ["Control", "sleep  timeout  watch  ps  kill  jobs  wait"],
  ["", "export  env  read  test  trap  history  clear"],
  ["Syntax", "'quotes'  $VAR  VAR=x cmd  $(cmd)  $((1+2))"],
  ["", "{1..9}  *.py  >  >>  <  <<  2>&1  |  &&  ||  ;  &"],
  ["", "if  for  while  case  functions  arrays"],
  ["Keys", "Ctrl+C stops   Ctrl+D ends input   Ctrl+L clears"],
  ["", "Tab completes   Up recalls"],
];

const HINTS: [names: RegExp, hint: string][] = [
  [/^[$%>]$/, "Leave it out: in a tutorial, that sign stands for the prompt."],
  [/^(nano|vim?|emacs|code|notepad)$/, "Use the editor on this page. It shows the same files as this terminal."],
  [/^(apt|apt-get|brew|choco|dnf|yum)$/, "Nothing needs installing: Python, Node and RabbitMQ are here already."],
  [/^(ruby|gem|php|composer|javac?|mvn|gradle|go|dotnet|cargo)$/, "This machine runs only Python and JavaScript."],
  [/^(poetry|pipenv|uv|conda)$/, "No package manager is needed. Run a program with: python FILE"],
  [/^(yarn|pnpm|bun)$/, "Use npm and node."],
  [/^rabbitmq.*\.bat$/, "That is its name on Windows. Leave out the .bat."],
  [/^http$/, "Use curl."],
  [/^(jq|awk)$/, "Use grep, sed, cut or tr, or a line of python -c or node -e."],
  [/^(dir|cls|del|copy)$/, "That is a Windows command. Here there are ls, clear, rm and cp."],
  [/^(import|from|const|let|print)$/, "That looks like a program. Put it in a file, and run it with python or node."],
];

export const MISSING_BUILTINS = /^(alias|bg|disown|getopts|popd|pushd|shopt|ulimit)$/;

export function help(call: Call): void {
  call.print(`This is a small bash on a simulated machine in your browser.\n\n${table(TOPICS, 2)}`);
}

function hintFor(call: Call): string {
  const { name, args } = call;
  if (call.files.isFile(call.path(name))) {
    const language = languageOfFile(name);
    return `To run that file, type: ${language ? interpreterOf(language) : "bash"} ${name}`;
  }
  if (name.includes("\u00a0")) return "That holds a no-break space, as text from a web page does. Type it again.";
  if (args[0]?.startsWith("=")) return "To set a variable, put no spaces around the = sign.";
  return HINTS.find(([names]) => names.test(name))?.[1] ?? 'Type "help" to see the commands of this machine.';
}

export function notFound(call: Call): never {
  if (MISSING_BUILTINS.test(call.name)) throw unsupported(call.name);
  throw new ToolError(`bash: ${call.name}: command not found\n${hintFor(call)}`, 127);
}
