import { dirname, resolve } from "pathe";
import type { HereDoc, Redirection } from "unbash";
import type { FileSystem } from "../kernel/file-system";
import type { Host } from "../kernel/host";
import type { NetworkStack } from "../kernel/network-stack";
import { writeText, type Sink } from "../kernel/streams";
import { encodeText } from "../bytes/text";
import { ToolError } from "./tool-error";
import { unsupported } from "./errors";
import type { Expander } from "./expander";
import { Input, type ShellStdio } from "./input";

const NOWHERE: Sink = { tty: false, write: () => {} };
const STREAMS = new Map<string, "stdout" | "stderr">([
  ["1", "stdout"],
  ["2", "stderr"],
]);

/** The streams that a command has after its redirections, which apply from left to right. */
export async function redirect(
  original: ShellStdio,
  redirections: readonly Redirection[],
  expander: Expander,
  { files, network }: Host,
): Promise<ShellStdio> {
  const stdio = { ...original };
  for (const redirection of redirections) {
    const { operator, descriptor } = redirection;
    const reads = operator.startsWith("<");
    const number = descriptor ? (descriptor.type === "FileDescriptor" ? descriptor.value : NaN) : Number(!reads);
    const stream = STREAMS.get(String(number));
    if (operator === "<>" || operator === "<&" || (reads ? number !== 0 : !stream)) {
      throw unsupported("file descriptors other than standard input, output and error");
    }
    if (redirection.type === "HereDoc") {
      if (!redirection.closing) {
        // A space after the closing word is enough to turn the rest of a script into text.
        const wanted = redirection.delimiter?.value;
        writeText(stdio.stderr, `bash: warning: here-document delimited by end-of-file (wanted \`${wanted}')\n`);
      }
      stdio.stdin = Input.of(encodeText(await hereDocument(redirection, expander)));
    } else if (redirection.type === "HereString") {
      stdio.stdin = Input.of(encodeText(`${await expander.text(redirection.target!)}\n`));
    } else {
      const [name, extra] = await expander.fields(redirection.target!);
      if (!name || extra !== undefined) throw new ToolError(`bash: ${redirection.target!.text}: ambiguous redirect`);
      const path = resolve(expander.scope.cwd, name);
      if (files.isFolder(path)) throw new ToolError(`bash: ${name}: Is a directory`);
      if (name.startsWith("/dev/tcp/")) {
        probe(network, name);
        Object.assign(stdio, stream ? { [stream]: NOWHERE } : { stdin: Input.of(new Uint8Array()) });
      } else if (!stream) stdio.stdin = openInput(files, name, path);
      else if (operator === ">&" && /^(\d+|-)$/.test(name)) stdio[stream] = duplicate(stdio, name);
      else {
        const sink = openOutput(stdio, files, name, path, operator.endsWith(">>"));
        if (operator.includes("&")) stdio.stdout = stdio.stderr = sink;
        else stdio[stream] = sink;
      }
    }
  }
  return stdio;
}

async function hereDocument({ body, delimiter, operator }: HereDoc, expander: Expander): Promise<string> {
  let text = body.text;
  if (body.parts) text = await expander.join(body.parts);
  else if (!delimiter?.quoted) text = text.replace(/\\(?:([\\$`])|\n)/g, "$1");
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

/** Scripts open `/dev/tcp/HOST/PORT` to learn whether a port is open. */
function probe(network: NetworkStack, name: string): void {
  const [host = "", port] = name.split("/").slice(3);
  const socket = network.connect(host, Number(port));
  if (typeof socket !== "string") return socket.close();
  throw new ToolError(`bash: ${name}: ${socket === "ENOTFOUND" ? "Name or service not known" : "Connection refused"}`);
}

function duplicate(stdio: ShellStdio, descriptor: string): Sink {
  if (descriptor === "-") return NOWHERE;
  const stream = STREAMS.get(descriptor);
  if (!stream) throw new ToolError(`bash: ${descriptor}: Bad file descriptor`);
  return stdio[stream];
}

function openInput(files: FileSystem, name: string, path: string): Input {
  const data = path === "/dev/null" ? new Uint8Array() : files.read(path);
  if (!data) throw new ToolError(`bash: ${name}: No such file or directory`);
  return Input.of(data.slice());
}

function openOutput(stdio: ShellStdio, files: FileSystem, name: string, path: string, append: boolean): Sink {
  if (path === "/dev/null") return NOWHERE;
  if (path === "/dev/stdout") return stdio.stdout;
  if (path === "/dev/stderr") return stdio.stderr;
  if (!files.isFolder(dirname(path))) throw new ToolError(`bash: ${name}: No such file or directory`);
  files.apply({ op: append ? "append" : "write", path, data: new Uint8Array() });
  return files.appender(files.find(path)!);
}
