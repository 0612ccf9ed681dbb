// Many compose projects carry the script wait-for-it.sh, which needs more of bash than this shell has.

import { decodeText } from "../../bytes/text";
import type { Guest } from "../../containers/guest";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import type { Call } from "../call";
import { dial } from "../network";

const SIGNATURE = "Use this script to test if a given TCP host/port are available";
const USUAL_SECONDS = 15;
const TIMED_OUT = 124;

/** Whether this call of a shell is one of that script. */
export function isWaitForIt(call: Call): boolean {
  const script = call.files.read(call.path(call.args[0] ?? ""));
  return script !== undefined && decodeText(script.subarray(0, 200)).includes(SIGNATURE);
}

export async function waitForIt(call: Call, guest: Guest): Promise<number> {
  guest.notify("A built-in command that does the same runs in place of wait-for-it.sh.");
  const end = call.args.includes("--") ? call.args.indexOf("--") : call.args.length;
  const options = call
    .as("wait-for-it.sh", call.args.slice(1, end))
    .options("h,host= p,port= t,timeout= s,strict q,quiet");
  const [host, port = options.value("p")] = splitOnce(options.operands[0] ?? options.value("h") ?? "", ":");
  if (!host || !port) throw new ToolError("Error: you need to provide a host and port to test.");
  const say = (text: string): void => (options.has("q") ? undefined : call.warn(`wait-for-it.sh: ${text}`));
  const limit = options.number("t") ?? USUAL_SECONDS;
  const address = `${host}:${port}`;
  say(limit > 0 ? `waiting ${limit} seconds for ${address}` : `waiting for ${address} without a timeout`);

  const answers = async (): Promise<boolean> => {
    const socket = await dial(call, host, Number(port), 1000);
    if (typeof socket !== "string") socket.close();
    return typeof socket !== "string";
  };
  let seconds = 0;
  for (; seconds < (limit || Infinity) && !(await answers()); seconds++) await call.task.sleep(1000);
  const status = seconds < (limit || Infinity) ? 0 : TIMED_OUT;
  say(
    status
      ? `timeout occurred after waiting ${limit} seconds for ${address}`
      : `${address} is available after ${seconds} seconds`,
  );
  const command = call.args.slice(end + 1);
  if (command.length === 0 || (status && options.has("s"))) return status;
  return call.shell.subshell({}, (shell) => shell.execute(["exec", ...command]));
}
