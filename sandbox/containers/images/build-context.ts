import { join, normalize, relative, resolve } from "pathe";
import type { FileSystem } from "../../kernel/file-system";
import { matcherOf } from "../../shell/patterns";
import { readText } from "../read-text";

interface Rule {
  segments: ("**" | { test(name: string): boolean })[];
  /** It began with `!`. */
  keeps: boolean;
}

function ruleOf(line: string): Rule {
  const pattern = normalize(`/${line.replace(/^!\s*/, "")}`);
  const names: string[] = pattern.split("/").filter(Boolean);
  return { segments: names.map((name) => (name === "**" ? "**" : matcherOf(name))), keeps: line.startsWith("!") };
}

/** Whether the pattern matches the path or a folder above it. */
function covers({ segments }: Rule, names: string[]): boolean {
  let reached = [0];
  for (const segment of segments) {
    const first = reached[0];
    if (first === undefined) return false;
    reached =
      segment === "**"
        ? Array.from({ length: names.length - first + 1 }, (_, index) => first + index)
        : reached.filter((at) => at < names.length && segment.test(names[at]!)).map((at) => at + 1);
  }
  return segments.length > 0 && reached.length > 0;
}

/** A folder as `COPY` sees it: nothing above it, and nothing that its `.dockerignore` names. */
export class BuildContext {
  constructor(
    readonly files: FileSystem,
    private readonly root: string,
    private readonly rules: Rule[] = [],
  ) {}

  static ofProject(files: FileSystem, root: string): BuildContext {
    const lines = (readText(files, join(root, ".dockerignore")) ?? "").split("\n").map((line) => line.trim());
    return new BuildContext(files, root, lines.filter((line) => line && !line.startsWith("#")).map(ruleOf));
  }

  /** The absolute paths that a source of `COPY` stands for. */
  find(pattern: string): string[] {
    let paths = [this.root];
    for (const segment of resolve("/", pattern).split("/").filter(Boolean)) {
      const matcher = matcherOf(segment);
      const matches = (name: string): boolean => name === segment || matcher.test(name);
      paths = paths.flatMap((folder) =>
        this.files
          .list(folder)
          .filter(matches)
          .map((name) => join(folder, name)),
      );
    }
    return paths.filter((path) => this.shows(path) || this.below(path).length > 0);
  }

  /** The files and folders at any depth below a folder, each folder before what it holds. */
  below(folder: string): string[] {
    if (this.files.find(folder, false)?.kind !== "folder") return [];
    return this.files.list(folder).flatMap((name) => {
      const path = join(folder, name);
      return this.shows(path) ? [path, ...this.below(path)] : this.below(path);
    });
  }

  private shows(path: string): boolean {
    const names = relative(this.root, path).split("/").filter(Boolean);
    return names.length === 0 || (this.rules.findLast((rule) => covers(rule, names))?.keeps ?? true);
  }
}
