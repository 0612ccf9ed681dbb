import { rabbitmqadmin as runAdmin, type AdminSurroundings } from "../admin/rabbitmqadmin/rabbitmqadmin";
import { decodeText, encodeText } from "../bytes/text";
import { ConnectionReset, readerOf } from "../containers/http/connection";
import { encodeMessage, HttpError, HttpReader, type Header } from "../containers/http/message";
import { writeText } from "../kernel/streams";
import type { Call } from "./call";

function sender(call: Call): AdminSurroundings["send"] {
  return async (host, port, { method, path, body = "", authorization = "" }) => {
    const socket = call.shell.context.host.network.connect(host, port, { label: call.name });
    if (typeof socket === "string") return undefined;
    const next = readerOf(socket);
    const reader = new HttpReader(() => call.task.wait(next()));
    const bytes = typeof body === "string" ? encodeText(body) : body;
    const headers: Header[] = [
      ["Authorization", authorization],
      ["Content-Type", "application/json"],
      ["Content-Length", String(bytes.length)],
      ["Connection", "close"],
    ];
    try {
      socket.write(encodeMessage({ startLine: `${method} ${path} HTTP/1.1`, headers }, bytes));
      const head = await reader.head();
      return head && { status: Number(head.startLine.split(" ")[1]), body: decodeText(await reader.wholeBody(head)) };
    } catch (error) {
      if (error instanceof ConnectionReset || error instanceof HttpError) return undefined;
      throw error;
    } finally {
      socket.close();
    }
  };
}

export async function rabbitmqadmin(call: Call): Promise<number> {
  const { stdout, stderr, exitCode } = await runAdmin(call.args, {
    env: call.env,
    send: sender(call),
    read: (name) => call.bytes(name),
    write: (name, text) => call.files.apply({ op: "write", path: call.path(name), data: encodeText(text) }),
  });
  call.print(stdout);
  writeText(call.stdio.stderr, stderr);
  return exitCode;
}
