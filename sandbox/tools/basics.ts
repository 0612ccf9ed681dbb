import { CLEAR_SCREEN } from "../shell/terminal/display";
import { padNumber } from "../shell/braces";
import { SHELL_LIMITS } from "../shell/limits";
import type { Call, Tools } from "./call";
import { test } from "./test";
import { printf } from "./printf";
import { interpretEscapes } from "../text/escapes";
import { lines } from "../text/columns";
import { formatTime } from "../time/format-time";
import { ToolError } from "../shell/tool-error";

const CLEAR_SCROLLBACK = "\x1b[3J";
const UNIT_MS: Record<string, number> = { "": 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function durationMs(call: Call, text: string | undefined): number {
  if (text === undefined) throw new ToolError(`${call.name}: missing operand`);
  if (/^inf(inity)?$/.test(text)) return Infinity;
  const match = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(text);
  if (!match) throw new ToolError(`${call.name}: invalid time interval '${text}'`);
  return Number(match[1]) * UNIT_MS[match[2]!]!;
}

function echo(call: Call): void {
  const firstWord = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = call.args.slice(0, firstWord < 0 ? undefined : firstWord).join("");
  const text = firstWord < 0 ? "" : call.args.slice(firstWord).join(" ");
  call.print((/e[^E]*$/.test(flags) ? interpretEscapes(text) : text) + (flags.includes("n") ? "" : "\n"));
}

function seq(call: Call): void {
  // A negative number is no option.
  const firstNumber = call.args.findIndex((arg) => /^-\d/.test(arg));
  const options = call
    .as("seq", firstNumber < 0 ? call.args : call.args.toSpliced(firstNumber, 0, "--"))
    .options("w s=");
  const { operands } = options;
  if (operands.length < 1 || operands.length > 3 || operands.some((text) => !/^-?\d*\.?\d+$/.test(text))) {
    throw new ToolError("Usage: seq [FIRST [INCREMENT]] LAST");
  }
  const leading = operands.slice(0, -1);
  const [first = 1, step = 1] = leading.map(Number);
  const last = Number(operands.at(-1));
  if (step === 0) throw new ToolError("seq: invalid Zero increment value: '0'");
  const length = Math.floor((last - first) / step + 1e-9) + 1;
  if (length > SHELL_LIMITS.sequence) throw new ToolError(`seq: counts at most ${SHELL_LIMITS.sequence} numbers`);
  const places = Math.min(20, Math.max(0, ...leading.map((text) => text.split(".")[1]?.length ?? 0)));
  const width = options.has("w") ? Math.max(first.toFixed(places).length, last.toFixed(places).length) : 0;
  const numbers = Array.from({ length }, (_, index) => padNumber((first + index * step).toFixed(places), width));
  if (length > 0) call.print(`${numbers.join(options.value("s") ?? "\n")}\n`);
}

function date(call: Call): void {
  const [format = "+%a %b %e %T %Z %Y"] = call.options("u,utc").operands;
  call.print(`${formatTime(format.replace(/^\+/, ""), call.machine.clock.now())}\n`);
}

function printenv(call: Call): number {
  const env = new Map(Object.entries(call.env));
  if (call.args.length === 0) call.print(lines([...env].map(([name, value]) => `${name}=${value}`)));
  call.print(lines(call.args.flatMap((name) => env.get(name) ?? [])));
  return Number(!call.args.every((name) => env.has(name)));
}

async function yes(call: Call): Promise<void> {
  const batch = `${call.args.join(" ") || "y"}\n`.repeat(20);
  for (;;) {
    call.print(batch);
    await call.task.pace();
  }
}

export const BASICS: Tools = {
  echo,
  seq,
  date,
  printenv,
  yes,
  test,
  "[": test,
  ":": () => 0,
  true: () => 0,
  false: () => 1,
  whoami: (call) => call.print("student\n"),
  clear: (call) => call.print(CLEAR_SCREEN + CLEAR_SCROLLBACK),
  sleep: (call) =>
    call.task.sleep(
      call.args.slice(1).reduce((sum, text) => sum + durationMs(call, text), durationMs(call, call.args[0])),
    ),
  printf(call) {
    const [format, ...args] = call.args.slice(call.args[0] === "--" ? 1 : 0);
    if (format === undefined) throw new ToolError("printf: usage: printf format [arguments]", 2);
    call.print(printf(format, args));
  },
};
