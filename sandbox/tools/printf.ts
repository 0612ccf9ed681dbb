import { interpretEscapes } from "../text/escapes";
import { padNumber } from "../shell/braces";
import { SHELL_LIMITS } from "../shell/limits";
import { quote } from "../shell/syntax";
import { ToolError } from "../shell/tool-error";

const RADIXES: Record<string, number> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };
const DIRECTIVE = /%([-+ 0]*)(\d*)(?:\.(\d*))?(.?)|[^%]+/gs;

/** The format is used again until the arguments run out. */
export function printf(format: string, args: readonly string[]): string {
  let output = "";
  let used = 0;
  do {
    for (const [text, flags = "", width, precision, conversion] of format.matchAll(DIRECTIVE)) {
      if (conversion === undefined) output += interpretEscapes(text);
      else if (conversion === "%") output += "%";
      else {
        if (output.length + Number(width) > SHELL_LIMITS.textLength) throw new ToolError("printf: too much output");
        const digits = precision === undefined ? undefined : Number(precision);
        output += pad(convert(conversion, args[used++] ?? "", digits, flags), Number(width), flags);
      }
    }
  } while (used > 0 && used < args.length);
  return output;
}

function convert(conversion: string, arg: string, precision: number | undefined, flags: string): string {
  if (conversion === "s") return arg.slice(0, precision);
  if (conversion === "b") return interpretEscapes(arg);
  if (conversion === "c") return arg.slice(0, 1);
  if (conversion === "q") return quote(arg);
  const radix = RADIXES[conversion];
  if (!radix && conversion !== "f") throw new ToolError(`printf: '%${conversion}': invalid format character`);
  if (radix ? !/^([-+]?\d+)?$/.test(arg.trim()) : Number.isNaN(Number(arg))) {
    throw new ToolError(`printf: ${arg}: invalid number`);
  }
  const places = Math.min(precision ?? (radix ? 0 : 6), 100);
  const digits = radix ? padNumber(BigInt(arg).toString(radix), places) : Number(arg).toFixed(places);
  const sign = flags.includes("+") && Number(arg) >= 0 ? "+" : "";
  return sign + (conversion === "X" ? digits.toUpperCase() : digits);
}

function pad(text: string, width: number, flags: string): string {
  if (flags.includes("-")) return text.padEnd(width);
  return flags.includes("0") ? padNumber(text, width) : text.padStart(width);
}
