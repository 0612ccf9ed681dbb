import { satisfies, validRange } from "@renovatebot/pep440";
import { dirname, join } from "pathe";
import { asPlainText, encodeText } from "../bytes/text";
import type { Naming, Requirement } from "./requirement";

/** What markers such as `sys_platform == "win32"` are held against. */
export const MARKER_ENVIRONMENT: Record<string, string> = {
  implementation_name: "cpython",
  implementation_version: "3.14.2",
  os_name: "posix",
  platform_machine: "wasm32",
  platform_python_implementation: "CPython",
  platform_release: "6.0.0",
  platform_system: "Linux",
  platform_version: "",
  python_full_version: "3.14.2",
  python_version: "3.14",
  sys_platform: "linux",
};

/** They install and serve nothing here, so asking for one is no fault. */
export const INSTALLERS = ["pip", "setuptools", "wheel", "virtualenv"];

const REQUIREMENT = /^([a-z\d][\w.-]*)\s*(?:\[([\w\s,.-]*)\])?\s*\(?([<>=!~][^;@()]*)?\)?\s*(?:;(.*))?$/i;
const COMPARISON = /(\w+|"[^"]*"|'[^']*')\s*([<>=!~]=+|[<>]|\bnot\s+in\b|\bin\b)\s*(\w+|"[^"]*"|'[^']*')/g;

export interface PythonRequirement extends Requirement {
  extras: string[];
  marker?: string;
}

export function normalName(name: string): string {
  return name.toLowerCase().replaceAll(/[-_.]+/g, "-");
}

function parse(text: string): PythonRequirement | undefined {
  const [, name, extras = "", specifiers = "", marker] = REQUIREMENT.exec(text.trim()) ?? [];
  const range = specifiers.replaceAll(/\s/g, "");
  if (!name || /\.(whl|zip|tar\.gz)$/i.test(name) || (range && !validRange(range))) return undefined;
  return { text: text.trim(), name: normalName(name), range, extras: extras.match(/[\w.-]+/g) ?? [], marker };
}

export const pypi = {
  runtime: "python",
  parse,
  satisfies: (version, range) => range === "" || satisfies(version, range, { prereleases: true }),
} satisfies Naming;

function compare(left: string, operator: string, right: string): boolean {
  if (operator.endsWith("in")) return right.includes(left) === (operator === "in");
  if (/^\d/.test(left) && validRange(operator + right)) return pypi.satisfies(left, operator + right);
  return (left === right) === (operator !== "!=");
}

/** Whether a requirement's marker holds in the sandbox, for a package that was asked for with that extra. */
export function applies({ marker }: PythonRequirement, extra = ""): boolean {
  if (!marker) return true;
  const valueOf = (word: string): string =>
    /^["']/.test(word) ? word.slice(1, -1) : word === "extra" ? extra : (MARKER_ENVIRONMENT[word] ?? "");
  const judge = (terms: string): string =>
    terms.split(/\bor\b/).some((alternative) => !alternative.includes("0")) ? " 1 " : " 0 ";
  let terms = marker.replaceAll(COMPARISON, (_, left: string, operator: string, right: string) =>
    compare(valueOf(left), operator, valueOf(right)) ? " 1 " : " 0 ",
  );
  while (/\([^()]*\)/.test(terms)) terms = terms.replaceAll(/\(([^()]*)\)/g, (_, inner: string) => judge(inner));
  return judge(terms) === " 1 ";
}

/** pip also reads the UTF-16 that PowerShell makes of `pip freeze > requirements.txt`. */
function decode(bytes: Uint8Array): string | undefined {
  const utf16 = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return asPlainText(utf16 ? encodeText(new TextDecoder(utf16).decode(bytes)) : bytes);
}

export class UnreadableRequirements extends Error {}

/** The requirements of a file and of those that it includes, without comments, hashes and pip's own options. */
export function readRequirements(
  file: string,
  read: (file: string) => Uint8Array | undefined,
  seen = new Set<string>(),
): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const bytes = read(file);
  const text = bytes && decode(bytes);
  if (text === undefined) {
    const cause = bytes
      ? `${file} is not UTF-8 text. Save it as UTF-8`
      : `[Errno 2] No such file or directory: '${file}'`;
    throw new UnreadableRequirements(`Could not open requirements file: ${cause}`);
  }
  return text
    .replaceAll(/(^|\s)#.*/gm, "$1")
    .replaceAll("\\\n", " ")
    .split("\n")
    .flatMap((line) => {
      const included = /^\s*(?:-r|--requirement)[\s=]*(\S+)/.exec(line)?.[1];
      if (included) return readRequirements(join(dirname(file), included), read, seen);
      return line.replace(/(^|\s)(--(?!editable)|-[cfi]\s).*/, "").trim() || [];
    });
}
