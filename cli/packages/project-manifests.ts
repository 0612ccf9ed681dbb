// What a folder's own files ask to have installed.

import { basename, dirname, join } from "pathe";
import { asPlainText } from "../../sandbox/bytes/text";
import { bytesOf, type Files } from "../../sandbox/lesson/files";
import { manifestSchema, STOOD_IN_FOR, type Manifest } from "../../sandbox/packages/npm";
import { applies, INSTALLERS, pypi, readRequirements, UnreadableRequirements } from "../../sandbox/packages/pypi";
import type { Request } from "./lock-file";

export interface ProjectRequest extends Request {
  /** The file that asks. */
  file: string;
  projectLock?: string;
}

const REQUIREMENTS_FILE = /(^|\/)(requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/i;
const DOCKERFILE = /^(Dockerfile|Containerfile)(\..+)?$|\.dockerfile$/i;
const INSTALL = /\b(?:(pip3?) install|npm (?:install|i|add))\b([^&;|\n]*)/g;
const OPTION_WITH_VALUE =
  /^(-[rceift]|--(requirement|constraint|editable|(extra-)?index-url|find-links|target|prefix|registry|trusted-host|(default-)?timeout|omit|only))$/;
/** People often list these among what their program needs. */
const LINTER = /^(@typescript-eslint\/|eslint|prettier)/;
/** A program's own code, as against the settings of a linter or a test runner. */
const PROGRAM_SOURCE = /(^|\/)(?!\.|.*\.config\.)[^/]*\.[cm]?[jt]s$/;

/** Reads the manifests among a project's files, and tells `warn` of those that it cannot. */
export class ProjectManifests {
  constructor(
    private readonly files: Files,
    private readonly commands: string[],
    private readonly warn: (message: string) => void,
  ) {}

  /** Those nearest the top come first. */
  requests(): ProjectRequest[] {
    const depthOf = (file: string): number =>
      file.split("/").length + Number(!/^(requirements\.txt|package\.json)$/.test(basename(file))) / 2;
    return Object.keys(this.files)
      .toSorted((a, b) => depthOf(a) - depthOf(b))
      .flatMap((file) => {
        if (REQUIREMENTS_FILE.test(file)) return this.fromRequirements(file);
        if (basename(file) === "package.json") return this.fromManifest(file);
        return DOCKERFILE.test(basename(file)) ? this.fromDockerfile(file) : [];
      });
  }

  private bytesAt(file: string): Uint8Array | undefined {
    return Object.hasOwn(this.files, file) ? bytesOf(this.files[file]!) : undefined;
  }

  private textAt(file: string): string | undefined {
    const bytes = this.bytesAt(file);
    return bytes && asPlainText(bytes);
  }

  private fromRequirements(file: string): ProjectRequest[] {
    try {
      const lines = readRequirements(file, (name) => this.bytesAt(name));
      return [{ file, registry: "pypi", requirements: lines.filter(isForPython) }];
    } catch (error) {
      if (!(error instanceof UnreadableRequirements)) throw error;
      this.warn(`${file}: ${error.message}.`);
      return [];
    }
  }

  private fromManifest(file: string): ProjectRequest[] {
    let manifest: Manifest;
    try {
      const text = this.textAt(file);
      if (text === undefined) throw new Error("it is not UTF-8 text");
      manifest = manifestSchema.parse(JSON.parse(text));
    } catch (error) {
      this.warn(`${file} cannot be read, so nothing that it names is installed: ${(error as Error).message}`);
      return [];
    }
    const { dependencies = {}, devDependencies = {} } = manifest;
    const isUsed = this.usageIn(dirname(file), manifest);
    const requirements = Object.entries({ ...devDependencies, ...dependencies })
      .filter(([name]) =>
        STOOD_IN_FOR.test(name) || LINTER.test(name) || !(name in dependencies) ? isUsed(name) : true,
      )
      .map(([name, range]) => `${name}@${range}`);
    return [
      { file, registry: "npm", requirements, projectLock: this.textAt(join(dirname(file), "package-lock.json")) },
    ];
  }

  /** Linters and bundlers are most of a project's download, so a development tool is installed only if the run uses it. */
  private usageIn(folder: string, { scripts = {} }: Manifest): (name: string) => boolean {
    const sources = Object.keys(this.files)
      .filter((file) => PROGRAM_SOURCE.test(file) && (folder === "." || file.startsWith(`${folder}/`)))
      .map((file) => this.textAt(file) ?? "");
    const words = new Set(this.commands.flatMap((command) => command.split(/[\s;&|'"]+/)));
    for (const word of words) {
      for (const part of Object.hasOwn(scripts, word) ? scripts[word]!.split(/[\s;&|'"]+/) : []) words.add(part);
    }
    return (name) => {
      // Only the compiler itself knows what decorators make of types.
      if (name === "typescript") return sources.some((source) => /^\s*@[A-Z]\w*\(/m.test(source));
      const isImported = (source: string): boolean => [`"${name}`, `'${name}`].some((start) => source.includes(start));
      const isTyped = [...words].some((word) => word === name || word.startsWith(`${name}/`));
      return !STOOD_IN_FOR.test(name) && (isTyped || sources.some(isImported));
    };
  }

  private fromDockerfile(file: string): ProjectRequest[] {
    const text = (this.textAt(file) ?? "").replaceAll(/^\s*#.*\n/gm, "").replaceAll(/\\[ \t]*\n/g, " ");
    // The form with a list has the same words.
    const lines = text
      .replaceAll(/",\s*"/g, '" "')
      .replaceAll(/"(pip3?|npm|install)"/g, "$1")
      .replaceAll(/"\s*\]/g, '"');
    return [...lines.matchAll(INSTALL)].map(([, pip, rest = ""]) => {
      const words = (rest.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
      const named = words.filter((word, at) => !/^[-.$]/.test(word) && !OPTION_WITH_VALUE.test(words[at - 1] ?? ""));
      return pip
        ? { file, registry: "pypi", requirements: named.filter(isForPython) }
        : {
            file,
            registry: "npm",
            requirements: named.filter((word) => !STOOD_IN_FOR.test(word.replace(/(?<=.)@.*/, ""))),
          };
    });
  }
}

function isForPython(line: string): boolean {
  const requirement = pypi.parse(line);
  return !requirement || (applies(requirement) && !INSTALLERS.includes(requirement.name));
}
